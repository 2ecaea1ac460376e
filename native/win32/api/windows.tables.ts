import { Tables } from '../ffi/tables.js';

const tables = new Tables({ mingw: ['dwmapi.h', 'shellscalingapi.h'] });

export const POINT = tables.struct('POINT', { x: 'i32', y: 'i32' });
export const RECT = tables.struct('RECT', { left: 'i32', top: 'i32', right: 'i32', bottom: 'i32' });
export const MONITORINFOEXW = tables.struct('MONITORINFOEXW', {
  cbSize: 'u32',
  rcMonitor: RECT,
  rcWork: RECT,
  dwFlags: 'u32',
  szDevice: { chars: 32 },
});
export const WINDOWPLACEMENT = tables.struct('WINDOWPLACEMENT', {
  length: 'u32',
  flags: 'u32',
  showCmd: 'u32',
  ptMinPosition: POINT,
  ptMaxPosition: POINT,
  rcNormalPosition: RECT,
});
export const GUITHREADINFO = tables.struct('GUITHREADINFO', {
  cbSize: 'u32',
  flags: 'u32',
  hwndActive: 'word',
  hwndFocus: 'word',
  hwndCapture: 'word',
  hwndMenuOwner: 'word',
  hwndMoveSize: 'word',
  hwndCaret: 'word',
  rcCaret: RECT,
});

export const user32 = tables.library('user32.dll', {
  EnumWindows: ['i32', 'pointer', 'word'],
  EnumChildWindows: ['i32', 'word', 'pointer', 'word'],
  FindWindowExW: ['word', 'word', 'word', 'text', 'text'],
  GetWindow: ['word', 'word', 'u32'],
  GetAncestor: ['word', 'word', 'u32'],
  GetWindowLongW: ['i32', 'word', 'i32'],
  GetWindowRect: ['i32', 'word', 'pointer'],
  GetWindowPlacement: ['i32', 'word', 'pointer'],
  GetWindowTextW: ['i32', 'word', 'pointer', 'i32'],
  GetClassNameW: ['i32', 'word', 'pointer', 'i32'],
  GetWindowThreadProcessId: ['u32', 'word', 'pointer'],
  GetLayeredWindowAttributes: ['i32', 'word', 'pointer', 'pointer', 'pointer'],
  GetGUIThreadInfo: ['i32', 'u32', 'pointer'],
  SetPropW: ['i32', 'word', 'text', 'word'],
  GetDlgCtrlID: ['i32', 'word'],
  IsWindow: ['i32', 'word'],
  IsWindowVisible: ['i32', 'word'],
  IsWindowEnabled: ['i32', 'word'],
  IsIconic: ['i32', 'word'],
  IsZoomed: ['i32', 'word'],
  IsHungAppWindow: ['i32', 'word'],
  WindowFromPoint: ['word', 'i64'],
  ClientToScreen: ['i32', 'word', 'pointer'],
  GetForegroundWindow: ['word'],
  SetForegroundWindow: ['i32', 'word'],
  AttachThreadInput: ['i32', 'u32', 'u32', 'i32'],
  ShowWindowAsync: ['i32', 'word', 'i32'],
  SetWindowPos: ['i32', 'word', 'word', 'i32', 'i32', 'i32', 'i32', 'u32'],
  // prettier-ignore
  CreateWindowExW: ['word', 'u32', 'text', 'text', 'u32', 'i32', 'i32', 'i32', 'i32', 'word', 'word', 'word', 'pointer'],
  DestroyWindow: ['i32', 'word'],
  PostMessageW: ['i32', 'word', 'u32', 'word', 'word'],
  SendMessageTimeoutW: ['word', 'word', 'u32', 'word', 'word', 'u32', 'u32', 'pointer'],
  EnumDisplayMonitors: ['i32', 'word', 'pointer', 'pointer', 'word'],
  GetMonitorInfoW: ['i32', 'word', 'pointer'],
  MonitorFromWindow: ['word', 'word', 'u32'],
  GetSystemMetrics: ['i32', 'i32'],
  GetDpiForWindow: ['u32', 'word'],
  SetProcessDpiAwarenessContext: ['i32', 'word'],
  SetThreadDpiAwarenessContext: ['word', 'word'],
  GetThreadDpiAwarenessContext: ['word'],
  GetAwarenessFromDpiAwarenessContext: ['i32', 'word'],
  AreDpiAwarenessContextsEqual: ['i32', 'word', 'word'],
});
export const dwmapi = tables.library('dwmapi.dll', { DwmGetWindowAttribute: ['i32', 'word', 'u32', 'pointer', 'u32'] });
export const shcore = tables.library('shcore.dll', { GetDpiForMonitor: ['i32', 'word', 'i32', 'pointer', 'pointer'] });

export const GW = tables.constants('GW_*', { OWNER: 4 });
export const GA = tables.constants('GA_*', { PARENT: 1, ROOT: 2 });
export const GWL = tables.constants('GWL_*', { STYLE: -16, EXSTYLE: -20 });
export const WS = tables.constants('WS_*', {
  CAPTION: 0xc00000,
  SYSMENU: 0x80000,
  TABSTOP: 0x10000,
  EX_TOPMOST: 0x8,
  EX_TRANSPARENT: 0x20,
  EX_TOOLWINDOW: 0x80,
  EX_LAYERED: 0x80000,
  EX_LAYOUTRTL: 0x400000,
  EX_NOACTIVATE: 0x8000000,
});
export const LWA = tables.constants('LWA_*', { ALPHA: 2 });
export const SW = tables.constants('SW_*', { MAXIMIZE: 3, MINIMIZE: 6, RESTORE: 9 });
export const SWP = tables.constants('SWP_*', {
  NOSIZE: 0x1,
  NOMOVE: 0x2,
  NOZORDER: 0x4,
  NOACTIVATE: 0x10,
  ASYNCWINDOWPOS: 0x4000,
});
export const HWND = tables.constants('HWND_*', { TOP: 0, MESSAGE: -3 });
export const WM = tables.constants('WM_*', {
  NULL: 0,
  GETTEXT: 0xd,
  GETTEXTLENGTH: 0xe,
  NEXTDLGCTL: 0x28,
  GETOBJECT: 0x3d,
  INPUT: 0xff,
  COMMAND: 0x111,
  SYSCOMMAND: 0x112,
  HSCROLL: 0x114,
  VSCROLL: 0x115,
});
export const SC = tables.constants('SC_*', { CLOSE: 0xf060 });
export const SMTO = tables.constants('SMTO_*', { ABORTIFHUNG: 0x2 });
export const SM = tables.constants('SM_*', {
  SWAPBUTTON: 23,
  XVIRTUALSCREEN: 76,
  YVIRTUALSCREEN: 77,
  CXVIRTUALSCREEN: 78,
  CYVIRTUALSCREEN: 79,
});
export const DWMWA = tables.constants('DWMWA_*', { EXTENDED_FRAME_BOUNDS: 9, CLOAKED: 14 });
export const MONITOR = tables.constants('*', {
  MONITORINFOF_PRIMARY: 1,
  MONITOR_DEFAULTTONEAREST: 2,
  MDT_EFFECTIVE_DPI: 0,
  USER_DEFAULT_SCREEN_DPI: 96,
});
export const DPI_AWARENESS = tables.constants('DPI_AWARENESS_*', {
  PER_MONITOR_AWARE: 2,
  CONTEXT_PER_MONITOR_AWARE_V2: -4,
});
