// What each window's preload offers its page, and the channels behind it. Pages see it as `window.deskhand`.
import type {
  Export,
  PromptAnswer,
  Rect,
  SupervisorEvent,
  SupervisorMethod,
} from '../main/supervision/supervisor/api.js';

export const BRIDGE_NAME = 'deskhand';

export type PageName = 'console' | 'approval' | 'overlay';

/** A refusal travels as a value, because Electron rewrites the message of an error that crosses IPC. */
export type Reply<T> = { result: T } | { error: string };

export interface TrayPreferences {
  overlay: boolean;
  startAtLogin: boolean;
}

export interface TrayStatus extends TrayPreferences {
  /** What the tray app cannot do on this machine, and why. */
  problems: string[];
}

export interface OverlayPlacement {
  /** The display, in physical pixels of the virtual desktop. */
  bounds: Rect;
  /** Physical pixels to a CSS pixel. */
  scale: number;
  /** The window is cut to what the page reports, and may have no transparency. */
  shaped: boolean;
  /** How far below the display's top edge the badge goes, in CSS pixels, to clear a panel. */
  topInset: number;
}

/** `stop-key` names the hotkey only while it is really registered. */
export type PageEvent = SupervisorEvent | { type: 'stop-key'; key: string | null } | { type: 'tray'; tray: TrayStatus };

export interface Subscribable {
  /** The listener first gets the present state. Returns a function that stops it. */
  subscribe(listener: (event: PageEvent) => void): () => void;
}

export interface ConsoleBridge extends Subscribable {
  call(method: SupervisorMethod, argument?: unknown): Promise<Reply<unknown>>;
  /** Asks where to save. Gives the file, or null when the person cancels. */
  exportAudit(request: Export): Promise<Reply<string | null>>;
  setPreferences(change: Partial<TrayPreferences>): Promise<Reply<void>>;
}

export interface ApprovalBridge extends Subscribable {
  answer(answer: PromptAnswer): Promise<Reply<void>>;
  pause(): Promise<Reply<void>>;
  /** Shows the window, as tall as the prompt needs, in CSS pixels. */
  present(height: number): Promise<Reply<void>>;
}

export interface OverlayBridge extends Subscribable {
  placement(): Promise<Reply<OverlayPlacement>>;
  /** Everything that the page paints, in CSS pixels. With nothing, the window hides. */
  painted(rects: Rect[]): Promise<Reply<void>>;
}

export interface Bridges {
  console: ConsoleBridge;
  approval: ApprovalBridge;
  overlay: OverlayBridge;
}

export type Verb<Page extends PageName> = keyof Bridges[Page] & string;

/** From the shell to a page. */
export const EVENT_CHANNEL = 'deskhand:event';

/** From a page to the shell. Each kind of window has channels of its own. */
export function channel<Page extends PageName>(page: Page, verb: Verb<Page>): string {
  return `deskhand:${page}:${verb}`;
}
