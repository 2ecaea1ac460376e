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
export const NOTEPAD_TEXT_CLASS = 'RichEditD2DPT';

const XAML_POPUP = /^Xaml_WindowedPopupClass$|PopupWindowSiteBridge$/;

export const isXamlPopup = (className: string): boolean => XAML_POPUP.test(className);

const KIND_OF_CLASS: [RegExp, WindowKind][] = [
  [/^(#32768|ComboLBox|DropDown|Auto-Suggest Dropdown|Net UI Tool Window)$|^Qt\d+QWindowPopup/, 'menu'],
  [XAML_POPUP, 'menu'],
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
