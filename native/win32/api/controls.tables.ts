import { Tables } from '../ffi/tables.js';

const tables = new Tables({ mingw: ['commctrl.h'] });

/** These cross into the app's memory, so they are declared for 64-bit and for 32-bit apps. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the tables are the type
function itemLayouts(pointerBytes: 4 | 8) {
  const text = { pszText: 'word', cchTextMax: 'i32' } as const;
  return {
    tab: tables.struct(
      'TCITEMW',
      { mask: 'u32', _state: { bytes: 8 }, ...text, _image: 'i32', _data: 'word' },
      pointerBytes,
    ),
    listItem: tables.struct(
      'LVITEMW',
      {
        mask: 'u32',
        iItem: 'i32',
        iSubItem: 'i32',
        state: 'u32',
        stateMask: 'u32',
        ...text,
        _image: 'i32',
        _data: 'word',
        _group: { bytes: 12 },
        _columns: 'word',
        _formats: 'word',
        _groupIndex: 'i32',
      },
      pointerBytes,
    ),
    treeItem: tables.struct(
      'TVITEMW',
      {
        mask: 'u32',
        hItem: 'word',
        state: 'u32',
        stateMask: 'u32',
        ...text,
        _images: { bytes: 8 },
        cChildren: 'i32',
        _data: 'word',
      },
      pointerBytes,
    ),
    header: tables.struct(
      'HDITEMW',
      {
        mask: 'u32',
        _width: 'i32',
        pszText: 'word',
        _bitmap: 'word',
        cchTextMax: 'i32',
        _format: 'i32',
        _data: 'word',
        _order: { bytes: 12 },
        _filter: 'word',
        _state: 'u32',
      },
      pointerBytes,
    ),
    toolButton: tables.struct(
      'TBBUTTON',
      { _bitmap: 'i32', idCommand: 'i32', fsState: 'u8', fsStyle: 'u8', _data: 'word', _text: 'word' },
      pointerBytes,
    ),
  };
}
export const ITEM_LAYOUTS = { 32: itemLayouts(4), 64: itemLayouts(8) };

export const MENUITEMINFOW = tables.struct('MENUITEMINFOW', {
  cbSize: 'u32',
  fMask: 'u32',
  fType: 'u32',
  fState: 'u32',
  wID: 'u32',
  hSubMenu: 'word',
  _bitmapsAndData: { bytes: 24 },
  dwTypeData: 'pointer',
  cch: 'u32',
  _bitmap: 'word',
});

export const user32 = tables.library('user32.dll', {
  RealGetWindowClassW: ['u32', 'word', 'pointer', 'u32'],
  GetMenu: ['word', 'word'],
  GetMenuItemCount: ['i32', 'word'],
  GetMenuItemInfoW: ['i32', 'word', 'u32', 'i32', 'pointer'],
  GetMenuItemRect: ['i32', 'word', 'word', 'u32', 'pointer'],
});

// prettier-ignore
export const MENU = tables.constants('*', {
  MN_GETHMENU: 0x1e1, MIIM_STATE: 0x1, MIIM_ID: 0x2, MIIM_SUBMENU: 0x4, MIIM_STRING: 0x40, MIIM_FTYPE: 0x100,
  MFT_SEPARATOR: 0x800, MFS_DISABLED: 0x3, MFS_CHECKED: 0x8, MFS_HILITE: 0x80,
});
// prettier-ignore
export const BS = tables.constants('BS_*', {
  TYPEMASK: 0xf, DEFPUSHBUTTON: 1, CHECKBOX: 2, AUTOCHECKBOX: 3, RADIOBUTTON: 4, '3STATE': 5, AUTO3STATE: 6,
  GROUPBOX: 7, AUTORADIOBUTTON: 9,
});
// prettier-ignore
export const BUTTON = tables.constants('*', {
  BM_GETCHECK: 0xf0, BM_CLICK: 0xf5, BN_CLICKED: 0, BST_CHECKED: 1, BST_INDETERMINATE: 2,
});
// prettier-ignore
export const SS = tables.constants('SS_*', {
  TYPEMASK: 0x1f, RIGHT: 0x2, ICON: 0x3, SIMPLE: 0xb, LEFTNOWORDWRAP: 0xc, OWNERDRAW: 0xd, BITMAP: 0xe, NOPREFIX: 0x80,
});
export const ES = tables.constants('ES_*', { MULTILINE: 0x4, PASSWORD: 0x20, READONLY: 0x800 });
export const EM = tables.constants('EM_*', {
  GETSEL: 0xb0,
  SETSEL: 0xb1,
  SCROLLCARET: 0xb7,
  REPLACESEL: 0xc2,
  GETPASSWORDCHAR: 0xd2,
});
// prettier-ignore
export const CB = tables.constants('CB*', {
  _SETCURSEL: 0x14e, _SHOWDROPDOWN: 0x14f, _GETDROPPEDSTATE: 0x157, _FINDSTRINGEXACT: 0x158,
  S_OWNERDRAWFIXED: 0x10, S_OWNERDRAWVARIABLE: 0x20, S_HASSTRINGS: 0x200, N_SELCHANGE: 1, N_SELENDOK: 9,
});
// prettier-ignore
export const LB = tables.constants('LB*', {
  _SETSEL: 0x185, _SETCURSEL: 0x186, _GETSEL: 0x187, _GETTEXT: 0x189, _GETTEXTLEN: 0x18a, _GETCOUNT: 0x18b,
  _GETTOPINDEX: 0x18e, _GETITEMRECT: 0x198, _FINDSTRINGEXACT: 0x1a2, N_SELCHANGE: 1, S_NOTIFY: 0x1, S_NOSEL: 0x4000,
  S_MULTIPLESEL: 0x8, S_OWNERDRAWFIXED: 0x10, S_OWNERDRAWVARIABLE: 0x20, S_HASSTRINGS: 0x40, S_EXTENDEDSEL: 0x800,
});
// prettier-ignore
export const TC = tables.constants('TC*', {
  M_GETITEMCOUNT: 0x1304, M_GETITEMRECT: 0x130a, M_GETCURSEL: 0x130b, M_SETCURFOCUS: 0x1330, M_GETITEMW: 0x133c,
  IF_TEXT: 0x1, S_BUTTONS: 0x100,
});
// prettier-ignore
export const LV = tables.constants('LV*', {
  M_GETITEMCOUNT: 0x1004, M_GETITEMRECT: 0x100e, M_ENSUREVISIBLE: 0x1013, M_GETHEADER: 0x101f, M_GETTOPINDEX: 0x1027,
  M_SETITEMSTATE: 0x102b, M_GETITEMSTATE: 0x102c, M_GETSUBITEMRECT: 0x1038, M_GETITEMW: 0x104b,
  M_ISGROUPVIEWENABLED: 0x10af, IF_TEXT: 0x1, IS_FOCUSED: 0x1, IS_SELECTED: 0x2, IR_LABEL: 2, S_REPORT: 0x1, S_TYPEMASK: 0x3,
});
// prettier-ignore
export const HD = tables.constants('HD*', {
  M_GETITEMCOUNT: 0x1200, M_GETITEMRECT: 0x1207, M_GETITEMW: 0x120b, I_TEXT: 0x2,
});
// prettier-ignore
export const TV = tables.constants('TV*', {
  M_EXPAND: 0x1102, M_GETITEMRECT: 0x1104, M_GETNEXTITEM: 0x110a, M_SELECTITEM: 0x110b, M_GETITEMW: 0x113e,
  GN_FIRSTVISIBLE: 0x5, GN_NEXTVISIBLE: 0x6, GN_CARET: 0x9, E_COLLAPSE: 0x1, E_EXPAND: 0x2,
  IF_TEXT: 0x1, IF_STATE: 0x8, IF_CHILDREN: 0x40, IS_SELECTED: 0x2, IS_EXPANDED: 0x20,
});
// prettier-ignore
export const TB = tables.constants('TB*', {
  _GETBUTTON: 0x417, _BUTTONCOUNT: 0x418, _GETITEMRECT: 0x41d, _GETBUTTONTEXTW: 0x44b,
  STATE_CHECKED: 0x1, STATE_ENABLED: 0x4, STATE_HIDDEN: 0x8, STYLE_SEP: 0x1,
});
// prettier-ignore
export const SB = tables.constants('SB*', {
  _GETPARTS: 0x406, _GETRECT: 0x40a, _GETTEXTLENGTHW: 0x40c, _GETTEXTW: 0x40d, T_OWNERDRAW: 0x1000,
});
// prettier-ignore
export const SLIDER = tables.constants('TB*', {
  M_GETPOS: 0x400, M_GETRANGEMIN: 0x401, M_GETRANGEMAX: 0x402, M_SETPOS: 0x405, S_VERT: 0x2,
  _THUMBPOSITION: 4, _THUMBTRACK: 5, _ENDTRACK: 8,
});
export const PBM = tables.constants('PBM_*', { GETRANGE: 0x407, GETPOS: 0x408 });
