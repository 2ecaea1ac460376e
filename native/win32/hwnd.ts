import type { WindowHandle } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import type { Point, Rect } from '../contract/geometry.js';
import { GA, GUITHREADINFO, GWL, POINT, RECT, user32, WS } from './api/windows.tables.js';
import { callback, type Callback } from './ffi/call.js';
import { fromWide } from './ffi/memory.js';
import type { Decoded } from './ffi/struct.js';

/** Zero is none. */
export type Hwnd = number;

const TEXT_CHARS = 1024;
const text = Buffer.alloc(TEXT_CHARS * 2);

export const closed = (): DesktopError => new DesktopError('stale', 'That window has closed.');

/** An app that closes to the tray only hides its window. */
export function existing(handle: WindowHandle): Hwnd {
  const hwnd = Number(handle);
  if (!Number.isSafeInteger(hwnd) || !user32.IsWindowVisible(hwnd)) throw closed();
  return hwnd;
}

export function toRect({ left, top, right, bottom }: Decoded<typeof RECT.fields>): Rect {
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** A POINT as it is passed by value. */
export function packPoint(point: Point): bigint {
  return POINT.create({ x: point.x, y: point.y }).readBigInt64LE();
}

/** With the invisible resize border. Empty once the window is gone. */
export function windowRect(hwnd: Hwnd): Rect {
  const rect = RECT.create();
  user32.GetWindowRect(hwnd, rect);
  return toRect(RECT.read(rect));
}

/** The client area's top left corner, or its top right one in a mirrored window. */
export function clientOrigin(hwnd: Hwnd): Point {
  const point = POINT.create();
  user32.ClientToScreen(hwnd, point);
  return POINT.read(point);
}

export function classOf(hwnd: Hwnd): string {
  return user32.GetClassNameW(hwnd, text, TEXT_CHARS) > 0 ? fromWide(text) : '';
}

/** Of another process's window, this is the caption that the system holds: the app is not asked. */
export function captionOf(hwnd: Hwnd): string {
  return user32.GetWindowTextW(hwnd, text, TEXT_CHARS) > 0 ? fromWide(text) : '';
}

export function creatorOf(hwnd: Hwnd): { pid: number; thread: number } {
  const pid = Buffer.alloc(4);
  const thread = user32.GetWindowThreadProcessId(hwnd, pid);
  return { pid: pid.readUInt32LE(), thread };
}

export const styleOf = (hwnd: Hwnd): number => user32.GetWindowLongW(hwnd, GWL.STYLE);
export const extendedStyleOf = (hwnd: Hwnd): number => user32.GetWindowLongW(hwnd, GWL.EXSTYLE);
/** Laid out from right to left, as for Arabic and Hebrew. */
export const isMirrored = (hwnd: Hwnd): boolean => (extendedStyleOf(hwnd) & WS.EX_LAYOUTRTL) !== 0;
export const rootOf = (hwnd: Hwnd): Hwnd => (hwnd ? user32.GetAncestor(hwnd, GA.ROOT) : 0);
export const parentOf = (hwnd: Hwnd): Hwnd => user32.GetAncestor(hwnd, GA.PARENT);

/** Focus, menu and activation as the window's thread sees them. */
export function threadState(hwnd: Hwnd): Decoded<typeof GUITHREADINFO.fields> {
  const info = GUITHREADINFO.create({ cbSize: GUITHREADINFO.size });
  const { thread } = creatorOf(hwnd);
  // A closed window's thread is zero, which would ask about the foreground one.
  if (thread) user32.GetGUIThreadInfo(thread, info);
  return GUITHREADINFO.read(info);
}

let collected: Hwnd[] = [];
let collector: Callback | undefined;

function enumerate(start: (visitor: bigint) => void): Hwnd[] {
  collector ??= callback(['i32', 'word', 'word'], (hwnd) => collected.push(hwnd));
  collected = [];
  start(collector.pointer);
  return collected;
}

/** Topmost first, hidden ones too. */
export const topLevelWindows = (): Hwnd[] => enumerate((visitor) => user32.EnumWindows(visitor, 0));

/** None for a part of the shell, which is not enumerated and lies above all that are. */
export function windowsAbove(hwnd: Hwnd): Hwnd[] {
  const stack = topLevelWindows();
  return stack.slice(0, Math.max(0, stack.indexOf(hwnd)));
}

/** Each before its own children, and siblings in z-order, which is a dialog's tab order. */
export const descendantsOf = (hwnd: Hwnd): Hwnd[] => enumerate((visitor) => user32.EnumChildWindows(hwnd, visitor, 0));
