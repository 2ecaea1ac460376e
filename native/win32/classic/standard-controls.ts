import type { Span } from '../../contract/accessibility.js';
import { DesktopError } from '../../contract/errors.js';
import { overlaps } from '../../contract/geometry.js';
import { BS, BUTTON, CB, EM, ES, LB, SS } from '../api/controls.tables.js';
import { RECT } from '../api/windows.tables.js';
import { noSuchOption } from '../branch.js';
import { fromWide, wide } from '../ffi/memory.js';
import { classOf, descendantsOf, styleOf, windowRect, type Hwnd } from '../hwnd.js';
import { NOTEPAD_TEXT_CLASS } from '../window-kind.js';
import { post, send } from '../messages.js';
import { editSelection, selectInEdit } from './edit-selection.js';
import { controlText, indices, notifyParent, onScreen, withoutAccessKey, type Item, type Part } from './part.js';

const CHECKBOX_TYPES: number[] = [BS.CHECKBOX, BS.AUTOCHECKBOX, BS['3STATE'], BS.AUTO3STATE];
const RADIO_TYPES: number[] = [BS.RADIOBUTTON, BS.AUTORADIOBUTTON];
const TEXT_TYPES: number[] = [SS.SIMPLE, SS.LEFTNOWORDWRAP, SS.OWNERDRAW];
const FROM_START = -1;
const UNDOABLE = 1;
/** LB_GETTEXT takes no length, and the item may have grown since it was measured. */
const SPARE_CHARS = 2 ** 12;

export async function readButton(hwnd: Hwnd): Promise<Part> {
  const name = withoutAccessKey(await controlText(hwnd));
  const type = styleOf(hwnd) & BS.TYPEMASK;
  if (type === BS.GROUPBOX) return { role: 'group', name };
  const radio = RADIO_TYPES.includes(type);
  if (!radio && !CHECKBOX_TYPES.includes(type)) {
    // BM_CLICK can be lost in a dialog that is not active.
    const invoke = (): void => notifyParent(hwnd, BUTTON.BN_CLICKED);
    return { role: 'button', name, states: { default: type === BS.DEFPUSHBUTTON }, does: { invoke } };
  }
  const check = await send(hwnd, BUTTON.BM_GETCHECK);
  const states = { checkable: true, checked: check === BUTTON.BST_CHECKED, mixed: check === BUTTON.BST_INDETERMINATE };
  const click = (): void => post(hwnd, BUTTON.BM_CLICK);
  const does = { invoke: click, [radio ? 'select' : 'toggle']: click };
  return { role: radio ? 'radio' : 'checkbox', name, states, does };
}

export async function readStatic(hwnd: Hwnd): Promise<Part> {
  const style = styleOf(hwnd);
  const type = style & SS.TYPEMASK;
  if (type === SS.ICON || type === SS.BITMAP) return { role: 'image' };
  if (type > SS.RIGHT && !TEXT_TYPES.includes(type)) return { role: 'separator' };
  const text = await controlText(hwnd);
  return { role: 'text', name: style & SS.NOPREFIX ? text : text.replace(/&(.)/g, '$1') };
}

export async function readLink(hwnd: Hwnd): Promise<Part> {
  return { role: 'link', name: (await controlText(hwnd)).replace(/<\/?a\b[^>]*>/gi, '') };
}

/** Unlike WM_SETTEXT, this marks the document as changed, can be undone, and keeps to the field's length limit. */
async function replaceText(hwnd: Hwnd, text = ''): Promise<void> {
  await send(hwnd, EM.SETSEL, 0, -1);
  await send(hwnd, EM.REPLACESEL, UNDOABLE, wide(text.replace(/\r?\n/g, '\r\n')));
}

export async function readEdit(hwnd: Hwnd): Promise<Part> {
  const style = styleOf(hwnd);
  const readonly = style & ES.READONLY;
  // A field can be given a password character without getting the style.
  const password = style & ES.PASSWORD || (await send(hwnd, EM.GETPASSWORDCHAR));
  const states = { password, multiline: style & ES.MULTILINE, readonly, editable: !readonly };
  // Notepad's text may be a restored tab, which typing guards.
  const does =
    readonly || classOf(hwnd) === NOTEPAD_TEXT_CLASS ? {} : { set_value: (text?: string) => replaceText(hwnd, text) };
  if (password) return { role: 'edit', states, does };
  const value = await controlText(hwnd);
  const selection = { read: () => editSelection(hwnd, value), set: (span: Span) => selectInEdit(hwnd, value, span) };
  return { role: 'edit', value, states, does, selection };
}

/** A list that its owner draws may hold only pointers, which the string messages would take for text. */
function holdsStrings(hwnd: Hwnd, styles: typeof CB | typeof LB): boolean {
  const style = styleOf(hwnd);
  return (style & (styles.S_OWNERDRAWFIXED | styles.S_OWNERDRAWVARIABLE)) === 0 || (style & styles.S_HASSTRINGS) !== 0;
}

async function findOption(hwnd: Hwnd, messages: typeof CB | typeof LB, value: string | undefined): Promise<number> {
  if (value === undefined) throw new DesktopError('invalid_argument', 'Say which option to select, in value.');
  const index = await send(hwnd, messages._FINDSTRINGEXACT, FROM_START, wide(value));
  if (index < 0) throw noSuchOption(value);
  return index;
}

export async function readComboBox(hwnd: Hwnd): Promise<Part> {
  const inner = descendantsOf(hwnd);
  const edit = inner.find((child) => /^edit$/i.test(classOf(child)));
  const field = edit === undefined ? undefined : await readEdit(edit);
  // An extended combo box wraps one that it draws itself.
  const strings = holdsStrings(hwnd, CB) && !inner.some((child) => /^combobox$/i.test(classOf(child)));
  const open = (await send(hwnd, CB._GETDROPPEDSTATE)) !== 0;
  const select = async (value?: string): Promise<void> => {
    await send(hwnd, CB._SETCURSEL, await findOption(hwnd, CB, value));
    for (const code of [CB.N_SELENDOK, CB.N_SELCHANGE]) notifyParent(hwnd, code);
  };
  return {
    ...(field ?? (strings && { value: await controlText(hwnd) })),
    role: 'combobox',
    states: { ...field?.states, expanded: open, collapsed: !open },
    does: {
      ...field?.does,
      ...(strings && { select }),
      expand: () => post(hwnd, CB._SHOWDROPDOWN, 1),
      collapse: () => post(hwnd, CB._SHOWDROPDOWN, 0),
    },
  };
}

async function listBoxText(hwnd: Hwnd, index: number): Promise<string> {
  const length = await send(hwnd, LB._GETTEXTLEN, index);
  if (length <= 0) return '';
  const text = Buffer.alloc((length + SPARE_CHARS) * 2);
  await send(hwnd, LB._GETTEXT, index, text);
  return fromWide(text);
}

async function selectInListBox(hwnd: Hwnd, index: number): Promise<void> {
  const style = styleOf(hwnd);
  if (style & (LB.S_MULTIPLESEL | LB.S_EXTENDEDSEL)) await send(hwnd, LB._SETSEL, 1, index);
  else await send(hwnd, LB._SETCURSEL, index);
  if (style & LB.S_NOTIFY) notifyParent(hwnd, LB.N_SELCHANGE);
}

export async function readListBox(hwnd: Hwnd): Promise<Part> {
  const strings = holdsStrings(hwnd, LB);
  // A combo box's list tells the combo box of a choice only through the pointer.
  const selects = classOf(hwnd) !== 'ComboLBox' && (styleOf(hwnd) & LB.S_NOSEL) === 0;
  const [top, view, rect] = [await send(hwnd, LB._GETTOPINDEX), windowRect(hwnd), RECT.create()];
  const items: Item[] = [];
  for (const index of indices((await send(hwnd, LB._GETCOUNT)) - top).map((offset) => top + offset)) {
    if ((await send(hwnd, LB._GETITEMRECT, index, rect)) < 0) break;
    const bounds = onScreen(hwnd, rect);
    if (!overlaps(bounds, view)) break;
    const name = strings ? await listBoxText(hwnd, index) : '';
    const states = { selected: (await send(hwnd, LB._GETSEL, index)) > 0 };
    const does = selects ? { select: () => selectInListBox(hwnd, index) } : {};
    items.push({ key: `${index} ${name}`, role: 'listitem', name, bounds, states, does });
  }
  const select = async (value?: string): Promise<void> => selectInListBox(hwnd, await findOption(hwnd, LB, value));
  return { role: 'list', items, does: strings && selects ? { select } : {} };
}
