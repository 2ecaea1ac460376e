import type { NodeAction } from '../../../native/contract/accessibility.js';
import type { LaunchRequest, ProcessInfo } from '../../../native/contract/display.js';
import type { Point } from '../../../native/contract/geometry.js';
import type { Button, Key } from '../../../native/contract/input.js';
import type { Client, ClientPowers } from '../../core/client.js';
import type { Deadline } from '../../core/deadline.js';
import type { ErrorCode } from '../../core/errors.js';
import type { DeskWindow, Element } from '../../perception/element.js';

export type Effect = 'read' | 'input' | 'destructive';

/** The names and indexes that lead to a string or a number in a call's arguments. */
export type LeafPath = readonly (string | number)[];

/** What the audit log does with a value. Text that is `typed` or `pressed` is logged by where it went. */
export type Exposure = 'logged' | 'typed' | 'pressed' | 'withheld';

/** A call as it arrives. One with an unknown tool or invalid arguments is audited too, and never runs. */
export interface CallRequest {
  client: Client;
  powers: ClientPowers;
  tool: string;
  effect: Effect;
  args: Record<string, unknown>;
  /** Whether the tool exists and its arguments passed their schema. */
  valid: boolean;
  exposure(path: LeafPath): Exposure;
  /** For a step of a `batch` or a `replay`, the gate of that call. */
  parent?: Gate;
  deadline: Deadline;
}

/**
 * What a call is about to do, with its target resolved. `window` is the one that receives the input,
 * and is undefined only for the bare desktop. `elements` is that window's content, where it was read.
 */
export type Intent =
  /** `element` is what lies under the point. `presses` is false for a hover or a scroll. */
  | {
      kind: 'pointer';
      window?: DeskWindow;
      element?: Element;
      elements?: readonly Element[];
      point: Point;
      button?: Button;
      presses: boolean;
    }
  /** One chord, with the keys that are being held. `element` has the focus. `holds` leaves it down. */
  | { kind: 'keys'; window?: DeskWindow; element?: Element; elements: readonly Element[]; keys: Key[]; holds?: boolean }
  /** `element` receives the text. It ends in `\n` when Enter follows it. */
  | { kind: 'text'; window: DeskWindow; element?: Element; elements: readonly Element[]; text: string }
  /** `value` is what is set or selected. */
  | {
      kind: 'control';
      window: DeskWindow;
      element: Element;
      elements?: readonly Element[];
      action: NodeAction | 'copy';
      value?: string;
    }
  /** `element` is the one whose context menu it is. */
  | { kind: 'menu'; window: DeskWindow; element?: Element; path: string[] }
  /** `read` is judged for a password manager alone. */
  | { kind: 'window'; window: DeskWindow; action: 'read' | 'focus' | 'minimize' | 'maximize' | 'restore' | 'move' }
  | { kind: 'close'; windows: DeskWindow[] }
  | { kind: 'launch'; request: LaunchRequest }
  | { kind: 'kill'; processes: ProcessInfo[]; force: boolean }
  | { kind: 'clipboard'; access: 'read' | 'write'; text?: string }
  /** `path` is absolute. `to` is the window that is handed the file, as in an upload. */
  | { kind: 'file'; path: string; access: 'read' | 'write'; to?: DeskWindow };

/** Supervision's hold on one call. Refusals are `ToolError`s: `denied`, `paused`, `busy`. */
export interface Gate {
  /** Why this client may not read the window, if so. `elements` can show that a browser tab is the console. */
  hides(window: DeskWindow, elements?: readonly Element[]): string | undefined;
  /** Whether the window is hidden only until a person lets this client in, as a password manager is. */
  guards(window: DeskWindow): boolean;
  /** Asks a person to let this client into such a window, which it has named. For any other it does nothing. */
  uncover(window: DeskWindow): Promise<void>;
  /** Whether the client may learn of a process. */
  showsProcess(process: ProcessInfo): boolean;
  /** Whether what belongs to no window, such as the wallpaper, is masked in screenshots. */
  readonly masksBackground: boolean;
  /** Notes the target of a read in the audit row. */
  reading(window: DeskWindow, element?: Element): void;
  /** Throws what `permit` would refuse outright, and returns whether it would have to ask a person. */
  needsApproval(intent: Intent): boolean;
  /**
   * Applies the policy, asking a person if need be, and notes the target and the decision in the audit row.
   * Afterwards this call needs no approval for the same intent. Never called during a turn unless
   * `needsApproval` is false.
   */
  permit(intent: Intent): Promise<void>;
  /**
   * Runs `work` under the desktop lock, once no prompt is open and the person's hands are at rest.
   * A pause aborts the call's deadline.
   */
  turn<T>(work: () => Promise<T>): Promise<T>;
  /** Completes the audit row. */
  end(outcome: 'ok' | ErrorCode): void;
}

export interface Gatekeeper {
  /**
   * Writes the audit row, then judges the tool alone: deny rules, and a pause. A refusal completes its own row.
   * Rejects if the row cannot be written.
   */
  begin(request: CallRequest): Promise<Gate>;
}
