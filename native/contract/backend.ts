import type { AccessibilityBackend } from './accessibility.js';
import type { DisplayBackend } from './display.js';
import type { Rect, Size } from './geometry.js';

export type FastPathChoice = 'auto' | 'on' | 'off';
export type FastPath = keyof BackendOptions['fastPaths'];

export interface BackendOptions {
  /** Where a back end may keep what it learns about this machine. */
  dataDir: string;
  /** Deskhand's version. */
  version: string;
  fastPaths: {
    dxgi: FastPathChoice;
    graphicsCapture: FastPathChoice;
    uiaEvents: FastPathChoice;
    systemOcr: FastPathChoice;
  };
  /** Start the brokers elevated, on Windows. */
  elevate: boolean;
}

/** What the broker process gives the back end that it hosts. */
export interface BackendHost {
  options: BackendOptions;
  /** Leaves with the service what `recover` would need if this process died now. Call it before the change. */
  remember(state: unknown): void;
  /** Aborted when the call that is running now passes its deadline or is cancelled. */
  signal(): AbortSignal;
  /** Ends the broker, because its display or bus is gone. The reason reaches the agent. */
  fail(reason: string): void;
}

export type Installation = Pick<BackendOptions, 'dataDir' | 'version'>;

/** BGRA, top row first, no padding. */
export interface Bitmap extends Size {
  bgra: Uint8Array;
}

export interface RecognisedWord {
  text: string;
  bounds: Rect;
}

/** The system's own OCR. Nothing here throws: undefined means "ask another engine". */
export interface SystemOcr {
  readonly trusted: boolean;
  /** Why the last attempt failed, if it did. */
  readonly trouble: string | undefined;
  /** The longest edge that an image may have. */
  maxEdge(): Promise<number | undefined>;
  read(image: Bitmap): Promise<RecognisedWord[] | undefined>;
}

export interface VirtualDesktop {
  /** The variables to lay over `process.env` to run a program on it. */
  env: Record<string, string>;
  /** Ends it and every program on it, and removes its home folder unless it was given one. */
  close(): Promise<void>;
}

/** A back end. Its code is loaded only by the process that opens it, which rejects with a `DesktopError`. */
export interface Platform {
  name: string;
  suits(env: NodeJS.ProcessEnv): boolean;
  capabilities: {
    /** A window with higher rights refuses input, and brokers can be given those rights. */
    elevation: boolean;
  };
  /** What `doctor` says: when no display opens, for each fallback that costs more than time, and of what needs no check. */
  advice: { noDisplay: string; fallbacks: Record<string, string>; givens?: Record<string, string> };
  /** How long the accessibility broker stays after it is told to end. */
  accessibilityLingerMs?: number;
  openDisplay(host: BackendHost): Promise<DisplayBackend>;
  openAccessibility(host: BackendHost): Promise<AccessibilityBackend>;
  openSystemOcr?(choice: FastPathChoice, installation: Installation): Promise<SystemOcr>;
  fastPaths?: {
    /** The name under which `paths` reports each. */
    reportedAs: Record<FastPath, string>;
    /** Keeps it off on this machine, as a failed trial does. */
    turnOff(path: FastPath, why: string, installation: Installation): Promise<void>;
  };
  virtualDesktop?: {
    isHeadless(env: NodeJS.ProcessEnv): boolean;
    start(size: Size, home?: string): Promise<VirtualDesktop>;
  };
}
