import { setTimeout as sleep } from 'node:timers/promises';
import type { WindowState } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import type { Rect } from '../contract/geometry.js';
import { kernel32 } from './api/processes.tables.js';
import { HWND, SC, SW, SWP, user32, WM } from './api/windows.tables.js';
import { creatorOf, existing, windowRect, type Hwnd } from './hwnd.js';
import { sendEmptyInput } from './input.js';
import { answers, post } from './messages.js';
import { inputObstacle } from './obstacles.js';
import { refusal } from './system-error.js';
import { frameBounds } from './windows.js';

type SettableState = Exclude<WindowState, 'elsewhere'>;

const POLL_MS = 5;
const FOCUS_ATTEMPT_MS = 400;
const STATE_CHANGE_MS = 1500;
const RAISE_ONLY = SWP.NOMOVE | SWP.NOSIZE | SWP.NOACTIVATE | SWP.ASYNCWINDOWPOS;

async function comesTrue(condition: () => boolean, withinMs: number): Promise<boolean> {
  const end = performance.now() + withinMs;
  while (!condition()) {
    if (performance.now() > end) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** Sharing the foreground thread's input state lends its right to choose the next foreground window. */
async function raiseAsForegroundThread(hwnd: Hwnd): Promise<void> {
  const foreground = user32.GetForegroundWindow();
  // Attached to a hung thread, this one would hang too.
  const responsive = await Promise.all([hwnd, foreground].map((one) => answers(one, FOCUS_ATTEMPT_MS)));
  if (responsive.includes(false)) return;
  const threads = [kernel32.GetCurrentThreadId(), creatorOf(foreground).thread] as const;
  if (!user32.AttachThreadInput(...threads, 1)) return;
  user32.SetForegroundWindow(hwnd);
  user32.AttachThreadInput(...threads, 0);
}

/** A window that has only just opened or been activated may take the foreground back, once. */
export async function focusWindow(hwnd: Hwnd): Promise<boolean> {
  return (await tryFocus(hwnd)) || (!user32.IsHungAppWindow(hwnd) && tryFocus(hwnd));
}

async function tryFocus(hwnd: Hwnd): Promise<boolean> {
  if (user32.IsIconic(hwnd)) await show(hwnd, SW.RESTORE, () => !user32.IsIconic(hwnd));
  const inFront = (): boolean => user32.GetForegroundWindow() === hwnd;
  if (!inFront() && !user32.SetForegroundWindow(hwnd)) {
    // Windows lets the process that sent the last input choose.
    sendEmptyInput();
    user32.SetForegroundWindow(hwnd);
  }
  if (!(await comesTrue(inFront, FOCUS_ATTEMPT_MS))) await raiseAsForegroundThread(hwnd);
  if (inFront()) user32.SetWindowPos(hwnd, HWND.TOP, 0, 0, 0, 0, RAISE_ONLY);
  // The app's own thread moves the keyboard focus, and has done so by the time it answers.
  return (await comesTrue(inFront, FOCUS_ATTEMPT_MS)) && (await answers(hwnd)) && inFront();
}

/** The plain ShowWindow would wait for a hung app. */
async function show(hwnd: Hwnd, command: number, done: () => boolean): Promise<void> {
  if (!user32.ShowWindowAsync(hwnd, command)) {
    const obstacle = inputObstacle(existing(String(hwnd)));
    throw new DesktopError('denied', obstacle ?? "Windows refused to change that window's state.");
  }
  // The state is set first. The window has taken its new place by the time its app answers.
  if (await comesTrue(done, STATE_CHANGE_MS)) await answers(hwnd);
}

export async function setWindowState(hwnd: Hwnd, state: SettableState): Promise<void> {
  const minimized = (): boolean => user32.IsIconic(hwnd) !== 0;
  const maximized = (): boolean => !minimized() && user32.IsZoomed(hwnd) !== 0;
  if (state === 'minimized') return show(hwnd, SW.MINIMIZE, minimized);
  if (state === 'maximized') return show(hwnd, SW.MAXIMIZE, maximized);
  // A window that was minimized while maximized comes back maximized.
  if (minimized()) await show(hwnd, SW.RESTORE, () => !minimized());
  if (maximized()) await show(hwnd, SW.RESTORE, () => !maximized());
}

export async function setWindowBounds(hwnd: Hwnd, bounds: Rect): Promise<void> {
  await setWindowState(hwnd, 'normal');
  const [outer, frame] = [windowRect(hwnd), frameBounds(hwnd)];
  const position = [bounds.x + outer.x - frame.x, bounds.y + outer.y - frame.y] as const;
  const size = [bounds.width + outer.width - frame.width, bounds.height + outer.height - frame.height] as const;
  const flags = SWP.NOZORDER | SWP.NOACTIVATE | SWP.ASYNCWINDOWPOS;
  if (!user32.SetWindowPos(hwnd, 0, ...position, ...size, flags)) throw refusal('move that window');
}

export function closeWindow(hwnd: Hwnd): void {
  // The message would get through where the close button does not, and pull the window from under its dialog.
  if (!user32.IsWindowEnabled(hwnd)) {
    throw new DesktopError('busy', 'A dialog of that window is waiting for an answer. Close the dialog first.');
  }
  post(hwnd, WM.SYSCOMMAND, SC.CLOSE);
}
