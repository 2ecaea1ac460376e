import type { Monitor } from '../contract/display.js';
import type { Point, Rect } from '../contract/geometry.js';
import { MONITOR, MONITORINFOEXW, shcore, SM, user32 } from './api/windows.tables.js';
import { callback, type Callback } from './ffi/call.js';
import { toRect, type Hwnd } from './hwnd.js';

let handles: number[] = [];
let collector: Callback | undefined;

function scaleOfMonitor(monitor: number): number {
  const dpi = Buffer.alloc(8);
  const result = shcore.GetDpiForMonitor(monitor, MONITOR.MDT_EFFECTIVE_DPI, dpi, dpi.subarray(4));
  return result < 0 ? 1 : dpi.readUInt32LE() / MONITOR.USER_DEFAULT_SCREEN_DPI;
}

function describe(monitor: number): Monitor | undefined {
  const bytes = MONITORINFOEXW.create({ cbSize: MONITORINFOEXW.size });
  if (!user32.GetMonitorInfoW(monitor, bytes)) return undefined;
  const info = MONITORINFOEXW.read(bytes);
  return {
    name: info.szDevice.replace(/^\\\\\.\\/, ''),
    bounds: toRect(info.rcMonitor),
    workArea: toRect(info.rcWork),
    scale: scaleOfMonitor(monitor),
    primary: (info.dwFlags & MONITOR.MONITORINFOF_PRIMARY) !== 0,
  };
}

/** The primary one first, then from left to right. */
export function listMonitors(): Monitor[] {
  collector ??= callback(['i32', 'word', 'word', 'pointer', 'word'], (monitor) => handles.push(monitor));
  handles = [];
  user32.EnumDisplayMonitors(0, null, collector.pointer, 0);
  const monitors = handles.flatMap((monitor) => describe(monitor) ?? []);
  return monitors.sort((a, b) => +b.primary - +a.primary || a.bounds.x - b.bounds.x || a.bounds.y - b.bounds.y);
}

/** Its origin is negative when a monitor lies left of or above the primary one. */
export function virtualDesktop(): Rect {
  return {
    x: user32.GetSystemMetrics(SM.XVIRTUALSCREEN),
    y: user32.GetSystemMetrics(SM.YVIRTUALSCREEN),
    width: user32.GetSystemMetrics(SM.CXVIRTUALSCREEN),
    height: user32.GetSystemMetrics(SM.CYVIRTUALSCREEN),
  };
}

/** The one that shows most of the window, or did before it was minimized. */
const monitorOf = (hwnd: Hwnd): number => user32.MonitorFromWindow(hwnd, MONITOR.MONITOR_DEFAULTTONEAREST);

export const scaleOf = (hwnd: Hwnd): number => scaleOfMonitor(monitorOf(hwnd));

/** The room that a taskbar takes at the left and the top of the window's monitor. */
export function workAreaInset(hwnd: Hwnd): Point {
  const monitor = describe(monitorOf(hwnd));
  if (!monitor) return { x: 0, y: 0 };
  return { x: monitor.workArea.x - monitor.bounds.x, y: monitor.workArea.y - monitor.bounds.y };
}

/** By how much Windows stretches a window that does not scale itself to its monitor; 1 for one that does. */
export function stretchOf(hwnd: Hwnd): number {
  const own = user32.GetDpiForWindow(hwnd);
  return own === 0 ? 1 : (scaleOf(hwnd) * MONITOR.USER_DEFAULT_SCREEN_DPI) / own;
}
