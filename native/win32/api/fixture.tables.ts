import { Tables } from '../ffi/tables.js';

const tables = new Tables({ mingw: ['winuser.h', 'wingdi.h'] });

export const WNDCLASSW = tables.struct('WNDCLASSW', {
  style: 'u32',
  lpfnWndProc: 'pointer',
  _extra: { bytes: 8 },
  hInstance: 'word',
  hIcon: 'word',
  hCursor: 'word',
  hbrBackground: 'word',
  lpszMenuName: 'pointer',
  lpszClassName: 'pointer',
});

export const user32 = tables.library('user32.dll', {
  RegisterClassW: ['u16', 'pointer'],
  DefWindowProcW: ['word', 'word', 'u32', 'word', 'word'],
  TranslateMessage: ['i32', 'pointer'],
  MsgWaitForMultipleObjects: ['u32', 'u32', 'pointer', 'i32', 'u32', 'u32'],
  AdjustWindowRect: ['i32', 'pointer', 'u32', 'i32'],
  SetWindowTextW: ['i32', 'word', 'text'],
  FillRect: ['i32', 'word', 'pointer', 'word'],
});
export const gdi32 = tables.library('gdi32.dll', { CreateSolidBrush: ['word', 'u32'] });

export const WM = tables.constants('WM_*', {
  DESTROY: 0x2,
  SIZE: 0x5,
  ACTIVATE: 0x6,
  ERASEBKGND: 0x14,
  COMMAND: 0x111,
  LBUTTONDOWN: 0x201,
  MOUSEWHEEL: 0x20a,
});
export const WIN = tables.constants('*', {
  WS_OVERLAPPEDWINDOW: 0xcf0000,
  WS_CHILD: 0x40000000,
  WS_VISIBLE: 0x10000000,
  WS_BORDER: 0x800000,
  ES_AUTOHSCROLL: 0x80,
  EN_CHANGE: 0x300,
  COLOR_BTNFACE: 15,
  SIZE_MINIMIZED: 1,
  QS_ALLINPUT: 0x1cff,
});
