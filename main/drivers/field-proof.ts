import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import type { Look } from '../perception/screen-model.js';
import type { Act } from '../action/course/act.js';
import { Disappointment, isExpecting, type Expected } from '../action/verdict/expectation.js';
import { perform, type Outcome } from '../action/course/perform.js';
import type { Scene } from '../action/course/scene.js';
import { Unanswered } from '../action/verdict/settle.js';

/** How long a field is given to show its new value. The wait ends when it does. */
const FIELD_MS = 2500;

/** The same act, judged by the field's state alone. */
export function proving(act: Act, mark: number, holds: (field: Element) => boolean): Act {
  const proof = ({ elements }: Look): boolean => elements.some((each) => each.mark === mark && holds(each));
  return {
    aim: (scene) => act.aim(scene),
    async attempt(scene, aim, tried) {
      if (aim.look && proof(aim.look)) return { did: 'kept', proven: true };
      const sent = await act.attempt(scene, aim, tried);
      return sent && (aim.element?.source === 'accessibility' || !aim.element ? { ...sent, proof } : sent);
    },
  };
}

/**
 * Runs an act that gives a field a value. It has failed only if the field went to another value: one that
 * stays as it was may belong to an app that has yet to answer.
 */
export async function giveValue(scene: Scene, field: Element, act: Act, expected: Expected): Promise<Outcome> {
  const did = `set ${describe(field)}`;
  const options = isExpecting(expected) ? expected : { timeout_ms: FIELD_MS, ...expected };
  const unverified = (why: string, outcome?: Outcome): Outcome => ({
    looks: [],
    did,
    ...outcome,
    verdict: 'unverified',
    note: `${why}; the input was sent, so look before you repeat it`,
  });
  let outcome: Outcome;
  try {
    outcome = await perform(scene, act, options);
    if (!outcome.did.startsWith('selected')) outcome.did = did;
  } catch (error) {
    if (error instanceof Unanswered) return unverified('the app does not answer');
    throw error;
  }
  if (outcome.closed && !isExpecting(expected)) return unverified('it could not be read back', outcome);
  if (outcome.verdict !== 'no change') return outcome;
  const now = outcome.looks.flatMap(({ elements }) => elements).find(({ mark }) => mark === field.mark);
  if (now?.value === undefined || now.value === field.value) return unverified('it has not changed yet', outcome);
  throw new Disappointment(outcome, `it now holds ${quote(now.value, 80)}.`);
}
