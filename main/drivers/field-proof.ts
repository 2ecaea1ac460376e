import { overlaps } from '../../native/contract/geometry.js';
import type { Act } from '../action/course/act.js';
import type { Actor } from '../action/course/actor.js';
import type { Target } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { isExpecting, type Expected } from '../action/verdict/expectation.js';
import { Disappointment, PROVEN, type Outcome } from '../action/verdict/outcome.js';
import { Unanswered } from '../action/verdict/settle.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { prefer } from '../perception/match.js';
import { takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';

/** How long a field is given to show its new value. The wait ends when it does. */
const FIELD_MS = 2500;

const SPECK = 2;

/** Whether a page has hidden it by its size. A field that grows with its text may be as narrow. */
export function isSpeck(element: Element): boolean {
  const { width, height } = element.bounds;
  return (takesText(element) ? Math.max(width, height) : Math.min(width, height)) <= SPECK;
}

/** The element as a target that goes stale if it is relabelled. */
export const markOf = ({ mark, name }: Element): Target => ({ mark, name: name || undefined });

/** The field in a later look. A page that hides itself behind a list or a dialog makes all of its nodes anew. */
export function successorOf(field: Element, { elements }: Look): Element | undefined {
  const same = elements.find(({ mark }) => mark === field.mark);
  if (same) return same;
  const inPlace = elements.filter(({ role, bounds }) => role === field.role && overlaps(bounds, field.bounds));
  const [successor, rival] = prefer(inPlace, ({ name }) => name === field.name);
  return rival ? undefined : successor;
}

/** The same act, which is always sent, judged by the state of its window. */
export function judgedBy(act: Act, holds: (look: Look) => boolean): Act {
  return {
    ...act,
    async attempt(actor, aim, tried) {
      const sent = await act.attempt(actor, aim, tried);
      return sent && { ...sent, proof: { by: 'state', holds } };
    },
  };
}

/** The same act, judged by the field's state alone. */
export function proving(act: Act, mark: number, holds: (field: Element) => boolean): Act {
  const proof = ({ elements }: Look): boolean => elements.some((each) => each.mark === mark && holds(each));
  return {
    aim: (actor) => act.aim(actor),
    async attempt(actor, aim, tried) {
      if (aim.look && proof(aim.look)) return { did: 'kept', proof: PROVEN };
      const sent = await act.attempt(actor, aim, tried);
      const isDrawn = aim.element && aim.element.source !== 'accessibility';
      return sent && !isDrawn ? { ...sent, proof: { by: 'state', holds: proof } } : sent;
    },
  };
}

/**
 * Runs an act that gives a field a value. It has failed only if the field went to another value: one that
 * stays as it was may belong to an app that has yet to answer.
 */
export async function giveValue(
  actor: Actor,
  field: Element,
  act: Act,
  expected: Expected,
  did = `set ${describe(field)}`,
): Promise<Outcome> {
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
    outcome = { ...(await perform(actor, act, options)), did };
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
