import type { AccessibilityBackend } from './accessibility.js';
import type { Platform } from './backend.js';
import type { Frame, SavedClipboard, Selection, Programs, WindowHandle, WindowSystem } from './display.js';
import type { FrameDigests } from '../frames/frame-digest.js';
import type { Point, Rect, Size } from './geometry.js';
import type { InputEvent, Press } from './input.js';

export type { Frame };

export interface PixelChange {
  /** Tight around pixels that really differ. */
  rect: Rect;
  ageMs: number;
}

/** A moment in the screen's history. One from another broker counts as long ago. */
export type ScreenVersion = string;

export interface ChangeReport {
  version: ScreenVersion;
  /** The whole screen when `since` is older than the history that is kept. */
  changes: PixelChange[];
}

/** What must still hold in the last instant before input is sent. */
export interface InputGuard {
  focus?: WindowHandle;
  under?: { point: Point; window: WindowHandle };
  unchanged?: { region: Rect; since: ScreenVersion };
}

/** `sent`, or the part of the guard that failed, in which case nothing was sent. */
export type InputResult = 'sent' | keyof InputGuard;

export interface Picture extends Size {
  mimeType: 'image/png' | 'image/jpeg';
  bytes: Buffer;
}

export interface PictureRequest {
  region: Rect;
  /** Painted over, in the original too. */
  masks: readonly Rect[];
  maxEdge?: number;
  maxBytes?: number;
  keepsOriginal?: boolean;
}

export interface ScreenPicture {
  /** The region, clipped to the virtual desktop. */
  bounds: Rect;
  picture: Picture;
  /** What fetches the exact pixels, where those were to be kept and the picture does not hold them. */
  original?: string;
}

/** The capture and input broker. */
export interface Display extends WindowSystem, Programs {
  /** The screen's pixels, clipped to the virtual desktop. */
  capture(region: Rect): Promise<Frame>;
  /** The same as an image, which is a sixteenth as much to carry. */
  picture(request: PictureRequest): Promise<ScreenPicture>;
  /** A picture's exact pixels as a PNG. They can be had once, within a few seconds. */
  original(ticket: string): Promise<Uint8Array>;
  /** What `capture` would give, as digests, so that a known screen need not cross the process boundary. */
  digests(region: Rect): Promise<FrameDigests>;
  /** A window's own pixels even when it is covered; undefined when they cannot be had. */
  captureWindow(handle: WindowHandle): Promise<Frame | undefined>;
  /** Exactly where pixels changed after `since`; nothing but the present version when that is undefined. */
  changes(since: ScreenVersion | undefined): Promise<ChangeReport>;
  /** Writes to the clipboard for a moment. Should the service die before it restores `saved`, the broker does. */
  lendClipboard(text: string, saved: SavedClipboard, selection: Selection): Promise<void>;
  input(events: InputEvent[], guard: InputGuard): Promise<InputResult>;
}

export type Accessibility = Omit<AccessibilityBackend, 'close'>;

/** What bounds a request to a broker. */
export interface CallLimit {
  readonly signal: AbortSignal;
  readonly remainingMs: number;
}

/** The one way from the service to the machine: `desktop.display(deadline).windows()`. */
export interface Desktop extends Pick<Platform, 'capabilities' | 'advice'> {
  readonly platform: Platform['name'];
  display(limit: CallLimit): Display;
  accessibility(limit: CallLimit): Accessibility;
  /** The brokers that are running, and how often one was replaced. */
  brokers(): { pids: number[]; restarts: number };
  /** The keys and buttons that are down. */
  held(): Press[];
  /** Lets go of every key and button that is down. */
  releaseInput(): Promise<void>;
  close(): Promise<void>;
}
