import type { Point, Rect } from './geometry.js';
import type { InputEvent } from './input.js';

export interface Monitor {
  name: string;
  bounds: Rect;
  workArea: Rect;
  /** 1.5 at 150%. */
  scale: number;
  primary: boolean;
}

/** An XID or HWND in decimal, or a compositor's own name for a window. */
export type WindowHandle = string;

/** `menu` is any popup that takes input: menus, drop-down lists, completions. */
export type WindowKind = 'normal' | 'dialog' | 'menu' | 'tooltip' | 'notification' | 'panel' | 'desktop';

/** `elsewhere` is another workspace. */
export type WindowState = 'normal' | 'minimized' | 'maximized' | 'elsewhere';

export interface NativeWindow {
  handle: WindowHandle;
  /** 0 when the system cannot tell. */
  pid: number;
  /** The program's name in lower case, without folder or `.exe`. */
  app: string;
  className: string;
  title: string;
  kind: WindowKind;
  state: WindowState;
  /** The part that the app draws and that is read: without shadows, and on X11 without decorations. */
  bounds: Rect;
  /** The part that hides other windows: `bounds` with decorations. */
  frame: Rect;
  /** The window that a dialog or a menu belongs to. */
  owner?: WindowHandle;
  modal: boolean;
  /** Whether it is the foreground window. A menu leaves that to its owner. */
  focused: boolean;
  /** On Wayland, where an app does not know its own place. */
  surface?: {
    /** Pixels to one of the app's own. */
    scale: number;
    /** `bounds` with shadows. */
    buffer?: Rect;
    /** The place is made up, and popups are not listed. */
    unseen?: boolean;
  };
  /** The processes whose consoles it shows. Windows Terminal is one process for all its windows, and not their parent. */
  guests?: number[];
  /** `pid` and `app` are those of a frame's host, and become the app's once that has put its content in. */
  awaitsApp?: boolean;
  /** A `menu` whose toolkit draws tooltips in the same kind of window. Only its tree tells which it is. */
  mayBeTooltip?: boolean;
}

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Spelt as `NativeWindow.app`. */
  name: string;
  /** With the pid, it tells a process from a later one that reuses the number. */
  started: string;
  workingSet: number;
  privateBytes: number;
  handles: number;
  threads: number;
  /** CPU time used so far. An app that is still working has not finished answering. */
  cpuMs?: number;
  /** Part of the operating system or the session: the kernel, init, the X server, csrss. */
  system: boolean;
  /** Stopped by a signal or a debugger. */
  suspended: boolean;
}

export interface LaunchRequest {
  command: string;
  args: string[];
  cwd?: string;
}

/** An app of the desktop's menu. Its first name is the one that shows. */
export interface MenuEntry {
  names: string[];
  request: LaunchRequest;
}

/** How a program ended: its exit code or a signal's name, and the end of its stderr where that is kept. */
export interface Ending {
  code: number | string;
  errors: string;
}

export interface Programs {
  /** Every app of the menu, as it would be started with the request's arguments. None if its command is a program. */
  menuEntries(request: LaunchRequest): Promise<MenuEntry[]>;
  /** For a program that was launched within the last minute; undefined while it runs. */
  endingOf(pid: number): Promise<Ending | undefined>;
}

export interface ClipboardContent {
  text?: string;
  /** A PNG or JPEG file's bytes. */
  image?: Uint8Array;
  /** A password manager has marked it, so none of it is given. */
  secret?: true;
}

/** Everything on the clipboard, in a form that only the back end reads. */
export type SavedClipboard = { format: string; data: Uint8Array }[];

/** `primary` is the X11 selection that xterm pastes. Windows has only the clipboard, and ignores this. */
export type Selection = 'clipboard' | 'primary';

/** Which way something is done, for `doctor` and `desktop_info`. */
export interface PathStatus {
  /** For example `capture`, `damage`, `dpi`. */
  name: string;
  using: string;
  /** Why the better way is not in use. */
  fallback?: string;
}

/** RGBA, opaque, top row first, no padding. */
export interface Frame {
  bounds: Rect;
  rgba: Uint8Array;
}

/** Pixels as both platforms deliver them: BGRA, top row first, no padding. Alpha means nothing. */
export interface RawFrame {
  bounds: Rect;
  bgra: Uint8Array;
}

/** Windows, processes and the clipboard: what the service reaches in a back end just as it is. */
export interface WindowSystem {
  paths(): Promise<PathStatus[]>;
  monitors(): Promise<Monitor[]>;
  /** Top-level windows and open popups, topmost first, without excluded ones. */
  windows(): Promise<NativeWindow[]>;
  /** The listed window that a click there would reach, its decorations included. */
  windowAt(point: Point): Promise<WindowHandle | undefined>;
  /** The listed window that has the keyboard, as the system reports it this instant. */
  focusedWindow(): Promise<WindowHandle | undefined>;
  /** Restores, raises and focuses. Resolves with whether the window was seen to get the keyboard. */
  focusWindow(handle: WindowHandle): Promise<boolean>;
  setWindowState(handle: WindowHandle, state: 'normal' | 'minimized' | 'maximized'): Promise<void>;
  /** Asks that `NativeWindow.bounds` become `bounds`. */
  setWindowBounds(handle: WindowHandle, bounds: Rect): Promise<void>;
  /** Asks as the close button does, and never forces. */
  closeWindow(handle: WindowHandle): Promise<void>;
  /** Whether the app takes messages within `timeoutMs`; undefined when it has no way to say. */
  responds(handle: WindowHandle, timeoutMs: number): Promise<boolean | undefined>;
  /** Why input would not reach the window (it is elevated, the screen is locked), if so. */
  inputObstacle(handle: WindowHandle | undefined): Promise<string | undefined>;
  /** Keeps these windows, the overlay, out of every list, hit-test and capture. Replaces the last set. */
  excludeWindows(handles: WindowHandle[]): Promise<void>;
  pointer(): Promise<Point>;
  /** Time since a person last used a real mouse or keyboard; undefined when that is unknown. */
  personIdleMs(): Promise<number | undefined>;
  /** Whether Deskhand sent the last second's newest key or button event; undefined where the system cannot tell. */
  lastPressInjected(): Promise<boolean | undefined>;

  readClipboard(selection?: Selection): Promise<ClipboardContent>;
  writeClipboard(text: string, selection?: Selection): Promise<void>;
  saveClipboard(selection?: Selection): Promise<SavedClipboard>;
  restoreClipboard(saved: SavedClipboard, selection?: Selection): Promise<void>;
  /** How often an app has fetched the text last written; undefined where the system does not tell. */
  clipboardFetches(selection?: Selection): Promise<number | undefined>;
  /** Whether the clipboard still holds what was last written or restored: false once an app has copied. */
  ownsClipboard(): Promise<boolean>;

  /** Starts a program detached, without a shell, with its accessibility on. */
  launch(request: LaunchRequest): Promise<{ pid: number }>;
  processes(): Promise<ProcessInfo[]>;
  /** The process and its ancestors, nearest first; empty once it has ended. */
  lineage(pid: number): Promise<ProcessInfo[]>;
  /** The process whose loopback TCP connection has this local port. */
  processOnPort(port: number): Promise<number | undefined>;
  kill(pid: number, force: boolean): Promise<void>;
}

/** What a platform implements for the capture and input broker. */
export interface DisplayBackend extends WindowSystem {
  /** The screen cannot be seen: `grab` refuses, and no change of pixels is reported. */
  blind?: boolean;
  /** Where pixels arrive in their own time: resolves once `grab` and `damage` tell of the present. */
  catchUp?(): Promise<void>;
  /** The screen's pixels. `region` lies inside the virtual desktop. Valid until the next grab. */
  grab(region: Rect): RawFrame;
  /** A window's own pixels for its `bounds`, even when covered; undefined when they cannot be had. */
  grabWindow(handle: WindowHandle): Promise<RawFrame | undefined>;
  /**
   * Where the screen may have changed since the last call: never too little, and empty for
   * "nothing changed". Undefined when the platform has no cheap way to know.
   */
  damage(): Rect[] | undefined;
  /**
   * Where `windowAt` overlooks some covers: moves the pointer there, and refuses if it does not reach the window.
   * It is the last check before input.
   */
  confirmReach?(point: Point, window: WindowHandle): Promise<void>;
  /** Resolves once the system has taken every event. Releasing what is not down is harmless. */
  send(events: InputEvent[]): Promise<void>;
  /** Puts right what a dead broker left, given the last state that it passed to `remember`. */
  recover(remembered: unknown): Promise<void>;
  /** Undoes every change to the session, such as the keymap. */
  close(): Promise<void>;
}
