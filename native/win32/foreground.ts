import { setTimeout as sleep } from 'node:timers/promises';
import type { NativeWindow } from '../contract/display.js';
import { GW, user32 } from './api/windows.tables.js';
import { rootOf, topLevelWindows, type Hwnd } from './hwnd.js';
import { focusWindow } from './window-control.js';

/** Chromium, Store apps, WinUI and WPF, which may raise themselves just after the call has returned. */
const RAISES_LATE = /^(Chrome_WidgetWin|ApplicationFrameWindow$|WinUIDesktop|HwndWrapper)/;
const LATE_MS = 150;
const POLL_MS = 5;

function shownOver(hwnd: Hwnd): number {
  const isOwned = (other: Hwnd): boolean => rootOf(user32.GetWindow(other, GW.OWNER)) === hwnd;
  return topLevelWindows().filter((other) => user32.IsWindowVisible(other) && isOwned(other)).length;
}

/**
 * Some apps take the foreground when a control is worked, whatever UI Automation is told. It is given back, unless the
 * act opened a menu or a dialog. Disabling the window meanwhile would stop that, but a crash would leave it disabled.
 */
export async function keepingForeground(window: NativeWindow, work: () => Promise<void>): Promise<void> {
  const [hwnd, former] = [Number(window.handle), user32.GetForegroundWindow()];
  if (!former || user32.GetWindow(former, GW.OWNER) === hwnd || former === hwnd) return work();
  const popups = shownOver(hwnd);
  await work();
  const end = performance.now() + (RAISES_LATE.test(window.className) ? LATE_MS : 0);
  while (user32.GetForegroundWindow() === former && performance.now() < end) await sleep(POLL_MS);
  const isRaised = user32.GetForegroundWindow() === hwnd && shownOver(hwnd) <= popups;
  if (isRaised && user32.IsWindowVisible(former) && !user32.IsIconic(former)) await focusWindow(former);
}
