import { ToolError, type ErrorCode } from '../../core/errors.js';
import type { Intent } from '../../supervision/gate/gate.js';
import type { Sent, Settled } from '../verdict/outcome.js';
import type { Actor } from './actor.js';
import type { Aim } from './aim.js';
import type { Tried } from './tried.js';

/** One action, in the two steps between which the policy is applied. */
export interface Act {
  /** Finds the target afresh. It changes nothing, asks nobody, and may run many times. */
  aim(actor: Actor): Promise<Aim>;
  /**
   * Runs under the desktop lock. Either it sends the input, or it makes one preparation (raising, scrolling,
   * waiting for stillness) and returns undefined, so that the target is found and judged again.
   */
  attempt(actor: Actor, aim: Aim, tried: Tried): Promise<Sent | undefined>;
  /** For an effect that no window's elements show: awaits and judges it, after the desktop lock is released. */
  settle?(actor: Actor): Promise<Settled>;
}

/**
 * Applies the policy to an intent that came to light in mid-act, when nobody can be asked any more.
 * `way` tells the agent what was sent, and how to go on.
 */
export async function recheck({ gate }: Actor, intent: Intent, way: string, code: ErrorCode = 'stale'): Promise<void> {
  if (gate.needsApproval(intent)) throw new ToolError(code, `What comes next needs approval. ${way}`);
  await gate.permit(intent);
}
