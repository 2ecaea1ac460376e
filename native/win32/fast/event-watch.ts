import type { NativeWindow, PathStatus, WindowHandle } from '../../contract/display.js';
import { sameRect, type Rect } from '../../contract/geometry.js';
import { OBJID } from '../api/uia.tables.js';
import { rootOf } from '../hwnd.js';
import { explain } from './answers.js';
import { EVENT } from './api/desktop.tables.js';
import type { Trust } from './trust.js';
import { pumpMessages, WinEventHook, type WinEvent } from './win-events.js';

/** Apps do not announce everything, so a tree is read again after this long even without an event. */
const VOUCH_MS = 30_000;
/** Often enough that the thread's queue of 10,000 messages never fills. */
const PUMP_MS = 50;
/** Apps work harder while anyone listens. */
const IDLE_MS = 2 * VOUCH_MS;

const CONTENT_EVENTS = new Set<number>([
  EVENT.OBJECT_REORDER,
  EVENT.OBJECT_SELECTION,
  EVENT.OBJECT_STATECHANGE,
  EVENT.OBJECT_NAMECHANGE,
  EVENT.OBJECT_VALUECHANGE,
]);

interface Watched {
  /** Whether it has ever announced a change of its content. One that never does is quiet whatever happens. */
  speaks: boolean;
  /** The last reading, until an event follows it. */
  reading?: { time: number; bounds: Rect };
}

/** Tells that a tree is unchanged: its window is known to send events, and has sent none since it was read. */
export class EventWatch {
  private readonly watched = new Map<WindowHandle, Watched>();
  private listening: { hook: WinEventHook; timer: NodeJS.Timeout } | undefined;
  private lastReading = 0;
  private trouble: string | undefined;

  constructor(private readonly trust: Trust) {}

  /** Called just before each reading of the window. */
  async reset({ handle, bounds }: NativeWindow): Promise<void> {
    if (!this.trust.granted) return;
    this.lastReading = performance.now();
    if (!this.pump()) return;
    const speaks = this.watched.get(handle)?.speaks ?? false;
    this.watched.set(handle, { speaks, reading: { time: performance.now(), bounds } });
  }

  isQuiet({ handle, bounds, focused }: NativeWindow): boolean {
    // The caller also checks for changed pixels, which say nothing about a covered window.
    if (!focused || !this.listening || !this.pump()) return false;
    const { speaks, reading } = this.watched.get(handle) ?? {};
    if (!speaks || !reading) return false;
    return sameRect(reading.bounds, bounds) && performance.now() - reading.time < VOUCH_MS;
  }

  forget(handle: WindowHandle): void {
    this.watched.delete(handle);
  }

  async paths(): Promise<PathStatus[]> {
    const ways = { fast: 'WinEvents', plain: 'a new reading each time', trouble: this.trouble };
    return [await this.trust.status('tree changes', ways)];
  }

  async close(): Promise<void> {
    this.stop();
    this.trust.close();
  }

  /** Whether every event so far has been heard. */
  private pump(): boolean {
    try {
      this.trust.guard(() => {
        this.listening ??= {
          hook: new WinEventHook((event) => this.hear(event)),
          timer: setInterval(() => this.tick(), PUMP_MS).unref(),
        };
        pumpMessages();
      });
      this.trouble = undefined;
    } catch (error) {
      this.trouble = explain(error);
      this.stop();
    }
    return this.listening !== undefined;
  }

  private tick(): void {
    if (performance.now() - this.lastReading > IDLE_MS) this.stop();
    else this.pump();
  }

  private hear({ event, hwnd, object }: WinEvent): void {
    if (object === OBJID.CURSOR || object === OBJID.CARET) return;
    const root = rootOf(hwnd);
    // A window that has been destroyed may have been part of any.
    if (!root) return this.doubtAll();
    const watched = this.watched.get(String(root));
    if (!watched) return;
    watched.reading = undefined;
    // Windows itself announces changes to the frame, for every app.
    watched.speaks ||= CONTENT_EVENTS.has(event) && (hwnd !== root || object === OBJID.CLIENT || object > 0);
  }

  private doubtAll(): void {
    for (const watched of this.watched.values()) watched.reading = undefined;
  }

  private stop(): void {
    clearInterval(this.listening?.timer);
    this.listening?.hook.release();
    this.listening = undefined;
    this.doubtAll();
  }
}
