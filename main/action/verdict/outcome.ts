import type { Element } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';

export type Verdict = 'confirmed' | 'no change' | 'unverified';

/** What shows that an act has worked. */
export type Proof =
  /** Any change in answer. `counts` adds a kind that is otherwise no evidence. `silent` says why none need come. */
  | { by: 'change'; counts?: 'focus' | 'movement'; silent?: string }
  /** The target's own state. */
  | { by: 'state'; holds(after: Look): boolean | Promise<boolean> }
  /** The act has checked its own effect. */
  | { by: 'itself' }
  | { by: 'nothing'; why: string };

export const PROVEN: Proof = { by: 'itself' };
export const unprovable = (why: string): Proof => ({ by: 'nothing', why });

/** What was sent, and how to tell that it worked. */
export interface Sent {
  /** `clicked [12] button "Save"` */
  did: string;
  /** By default, any change in answer. */
  proof?: Proof;
  /** A word for the act, if its effect on one screen is worth learning. */
  gesture?: string;
  /** The name of the command that was chosen, where that is not the aim's element. */
  command?: string;
  /** The window just before the decisive input, where that is later than the aim. */
  before?: Look;
  /** What to try after `no change`. */
  advice?: string;
  /** Lines that the reply must carry, such as copied text. */
  lines?: string[];
  typed?: string;
}

export interface Settled {
  verdict: Verdict;
  /** Follows the verdict in brackets. */
  note?: string;
  surprise?: string;
  /** The id of the window that was acted in, or of a dialog's outermost owner, if that has gone. */
  closed?: string;
  /** The last look at each window that was watched. */
  looks: Look[];
}

export interface Outcome extends Settled {
  did: string;
  target?: Element;
  lines?: string[];
}

/** An action ran, and what it should have led to did not come. The reply still carries its delta. */
export class Disappointment extends Error {
  constructor(
    readonly outcome: Pick<Outcome, 'did' | 'looks' | 'target'>,
    message: string,
  ) {
    super(`${outcome.did}, but ${message}`);
  }
}
