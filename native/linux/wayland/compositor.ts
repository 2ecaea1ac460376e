import { setTimeout as sleep } from 'node:timers/promises';
import type { DisplayBackend, NativeWindow, Selection, WindowHandle } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import type { Rect } from '../../contract/geometry.js';
import { programName } from '../system/processes.js';

const EFFECT_MS = 2000;
const POLL_MS = 5;
const MAX_NAMES = 256;

/** Content by MIME type. */
export type Formats = Map<string, Uint8Array>;

/** A compositor's clipboard and primary selection. */
export interface Selections {
  types(selection: Selection): Promise<string[]>;
  fetch(selection: Selection, type: string): Promise<Uint8Array>;
  /** With no format, it empties the selection. */
  offer(selection: Selection, formats: Formats): Promise<void>;
  /** How often what was last offered has been fetched, where that is known. */
  fetches(selection: Selection): Promise<number | undefined>;
  /** Whether the clipboard is still what was last offered. */
  owns(): Promise<boolean>;
  /** What is on offer and would end with this process. */
  held?(selection: Selection): Promise<Formats | undefined>;
}

type Shared =
  | `${'read' | 'write' | 'save' | 'restore' | 'owns'}Clipboard`
  | 'clipboardFetches'
  | 'launch'
  | 'processes'
  | 'lineage'
  | 'processOnPort'
  | 'kill'
  | 'recover'
  | 'focusedWindow'
  | 'excludeWindows'
  | 'grabWindow'
  | 'responds'
  | 'personIdleMs'
  | 'lastPressInjected';

/** What differs from one compositor to the next. */
export type Compositor = Omit<DisplayBackend, Shared> & { selections: Selections; beforeLaunch?: () => Promise<void> };

/** Edges are rounded, not sizes, so that neighbours still touch. */
export function scaled({ x, y, width, height }: Rect, scale: number): Rect {
  const [left, top] = [Math.round(x * scale), Math.round(y * scale)];
  const size = { width: Math.round((x + width) * scale) - left, height: Math.round((y + height) * scale) - top };
  return { x: left, y: top, ...size };
}

export function windowIn(windows: NativeWindow[], handle: WindowHandle): NativeWindow {
  const found = windows.find((window) => window.handle === handle);
  if (!found) throw new DesktopError('stale', 'The window has closed.');
  return found;
}

/** Whether a request to the compositor is seen to take effect. */
export async function comesTrue(holds: () => Promise<boolean>, signal: AbortSignal): Promise<boolean> {
  for (const end = performance.now() + EFFECT_MS; !(await holds()); await sleep(POLL_MS)) {
    if (signal.aborted || performance.now() > end) return false;
  }
  return true;
}

/** `programName`, which reads /proc, asked once for each process that has lately had a window. */
export function programNames(): (pid: number) => string {
  const names = new Map<number, string>();
  return (pid) => {
    if (names.size > MAX_NAMES) names.clear();
    if (!names.has(pid)) names.set(pid, programName(pid));
    return names.get(pid)!;
  };
}
