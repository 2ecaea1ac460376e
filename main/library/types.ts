import type { Role, State } from '../../native/contract/accessibility.js';
import type { Rect } from '../../native/contract/geometry.js';
import type { Button } from '../../native/contract/input.js';
import type { ErrorCode } from '../core/errors.js';

export type { ErrorCode, Rect, Role, State };

/** A tool's own arguments, spelt as in its schema. */
export type Arguments = Record<string, unknown>;

export interface ElementInfo {
  mark: number;
  role: Role;
  name: string;
  value?: string;
  states: State[];
  bounds: Rect;
  automationId?: string;
}

export interface WindowInfo {
  id: string;
  title: string;
  app: string;
  pid: number;
  bounds: Rect;
  focused: boolean;
}

/** A tool's reply. */
export interface Result {
  /** What an agent would read. */
  text: string;
  images: Buffer[];
  /** Whether an action's effect was seen. */
  verdict?: 'confirmed' | 'no change' | 'unverified';
  elements: ElementInfo[];
  windows: WindowInfo[];
  error?: ErrorCode;
  /** Every fact of the reply, such as `text`, `cells` or `ssim`. */
  data: Record<string, unknown>;
}

/** A call or an expectation failed. `result` holds the whole reply, with a baseline's diff among its images. */
export class DeskhandError extends Error {
  override name = 'DeskhandError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly result?: Result,
  ) {
    super(message);
  }
}

export interface Query {
  role?: Role;
  /** Its accessible name, its label or the text drawn on it. */
  name?: string;
  automation_id?: string;
  /** A neighbour's text. */
  near?: string;
  /** From 1. */
  nth?: number;
  /** In an expectation, `name` must be a whole text, and not some words of one. */
  exact?: boolean;
}

export type Waiting = { timeout_ms?: number };

/** `expect` is text that must appear, and `expect_gone` text that must go. */
export type ActionOptions = Waiting & { expect?: string; expect_gone?: string };

export type ClickOptions = ActionOptions & {
  button?: Button;
  count?: number;
  modifiers?: string[];
  method?: 'auto' | 'pointer' | 'accessibility';
};

export type TypeOptions = ActionOptions & {
  append?: boolean;
  method?: 'auto' | 'keys' | 'paste';
  interval_ms?: number;
  /** Then press Enter. */
  submit?: boolean;
};

export type ScrollOptions = ActionOptions & {
  direction?: 'up' | 'down' | 'left' | 'right';
  amount?: number;
  until?: string;
};

export type DragOptions = ActionOptions & { modifiers?: string[]; duration_ms?: number };

export type BaselineOptions = Waiting & {
  /** The least SSIM of any 8x8 patch. */
  threshold?: number;
  /** Elements, or regions that count from the picture's corner. */
  masks?: (Omit<Query, 'exact'> | Rect)[];
  folder?: string;
};

export interface DesktopOptions {
  /** The name that the audit log shows. */
  name?: string;
  /** How long an action waits for its window and target. 10 s by default. */
  timeout_ms?: number;
  /** What relative paths count from. The working directory by default. */
  directory?: string;
  /** The folder of baselines. */
  baselines?: string;
  /** Which baselines `toMatchBaseline` saves. None by default. A missing one still fails its test. */
  updateBaselines?: 'none' | 'missing' | 'all';
}
