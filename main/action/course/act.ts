import type { Look } from '../../perception/screen-model.js';
import type { Intent } from '../../supervision/gate/gate.js';
import type { Scene } from './scene.js';
import type { Located } from '../target/target.js';

/** A target found, with what is about to be done to it. */
export interface Aim extends Located {
  intent: Intent;
}

/** What an act has already tried, across its attempts. */
export type Tried = Set<string>;

/** What was sent, and how to tell that it worked. */
export interface Sent {
  /** `clicked [12] button "Save"` */
  did: string;
  /** Decides the outcome where the target's own state can. Without it, any change in answer does. */
  proof?: (after: Look) => boolean | Promise<boolean>;
  /** The act has been verified already. */
  proven?: boolean;
  /** Whether the focus moving, or elements moving, is an effect of this act. */
  counts?: 'focus' | 'movement';
  /** The window just before the decisive input, where that is later than the aim. */
  before?: Look;
  /** Why its effect cannot be seen, such as for a password or a key that is held. */
  unverifiable?: string;
  /** What to try after `no change`. */
  advice?: string;
  /** Lines that the reply must carry, such as copied text. */
  lines?: string[];
  typed?: string;
}

/** One action, in the two steps between which the policy is applied. */
export interface Act {
  /** Finds the target afresh. It changes nothing, and may run many times. */
  aim(scene: Scene): Promise<Aim>;
  /**
   * Runs under the desktop lock. Either it sends the input, or it makes one preparation (raising, scrolling,
   * waiting for stillness) and returns undefined, so that the target is found and judged again.
   */
  attempt(scene: Scene, aim: Aim, tried: Tried): Promise<Sent | undefined>;
}

/** Whether this is the first time, which it then no longer is. */
export function once(tried: Tried, step: string): boolean {
  return !tried.has(step) && !!tried.add(step);
}
