import type { WindowKind } from '../contract/display.js';
import { WS } from './api/windows.tables.js';

export interface WindowTraits {
  className: string;
  style: number;
  extendedStyle: number;
  /** Whether a visible window owns it. */
  owned: boolean;
  foreground: boolean;
}

export const DIALOG_CLASS = '#32770';

const KIND_OF_CLASS: [RegExp, WindowKind][] = [
  [/^(#32768|ComboLBox|DropDown|Auto-Suggest Dropdown|Xaml_WindowedPopupClass|Net UI Tool Window)$/, 'menu'],
  [/PopupWindowSiteBridge$|^Qt\d+QWindowPopup/, 'menu'],
  [/tooltips_class32|^Qt\d+QWindowToolTip/i, 'tooltip'],
  [/^Shell_(Secondary)?TrayWnd$/, 'panel'],
  [/^(Progman|WorkerW)$/, 'desktop'],
];

/** Windows has no window types, so they are told from class and style. */
export function kindOf({ className, style, extendedStyle, owned, foreground }: WindowTraits): WindowKind {
  const known = KIND_OF_CLASS.find(([pattern]) => pattern.test(className));
  if (known) return known[1];
  const framed = (style & WS.CAPTION) === WS.CAPTION || (style & WS.SYSMENU) !== 0;
  if (!framed && !foreground && extendedStyle & (WS.EX_TOOLWINDOW | WS.EX_NOACTIVATE)) {
    if (extendedStyle & WS.EX_TRANSPARENT) return 'tooltip';
    // Chromium, WPF and WinForms draw their menus in such windows.
    if (owned) return 'menu';
    if (extendedStyle & WS.EX_TOPMOST) return 'notification';
  }
  return owned || className === DIALOG_CLASS ? 'dialog' : 'normal';
}
