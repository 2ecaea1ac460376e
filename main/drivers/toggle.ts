import type { Actor } from '../action/course/actor.js';
import { click } from '../action/pointer/pointer.js';
import { awaitExpectation, isExpecting, type Expected } from '../action/verdict/expectation.js';
import { Disappointment, type Outcome } from '../action/verdict/outcome.js';
import { ToolError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import type { Driver } from './driver.js';
import { giveValue, markOf, proving } from './field-proof.js';

export const isOn = (value: string): boolean => /^(true|on|yes|checked|selected|1|x)$/i.test(value);
const isOff = (value: string): boolean => /^(false|off|no|unchecked|0|)$/i.test(value);

export const isToggle = ({ role, states }: Element): boolean =>
  ['checkbox', 'radio', 'switch'].includes(role) || states.includes('checkable');

const STATES = 3;

const stateOf = ({ states }: Element): string =>
  states.includes('mixed') ? 'mixed' : String(states.includes('checked'));

export const toggle: Driver = {
  matches: isToggle,
  read: stateOf,
  set: (actor, { element }, value, expected) => setToggle(actor, element, value, expected),
};

/** Ticks or clears a checkbox, a switch or a radio button, unless it is so already. */
export async function setToggle(actor: Actor, element: Element, value: string, expected: Expected): Promise<Outcome> {
  const wanted = /^mixed$/i.test(value) && element.role !== 'radio' ? 'mixed' : String(isOn(value));
  if (!isOn(value) && !isOff(value) && wanted !== 'mixed') {
    throw new ToolError('invalid_argument', `${describe(element)} takes true or false, not ${quote(value, 40)}.`);
  }
  if (element.role === 'radio' && isOff(value) && element.states.includes('checked')) {
    throw new ToolError('invalid_argument', `${describe(element)} is cleared by choosing another of its group.`);
  }
  // A box with a mixed state goes round three, in an order of its own.
  const first = stateOf(element);
  const did = `set ${describe(element)}`;
  for (let [held, clicks] = [first, 1]; ; clicks++) {
    const from = held;
    const moved = (now: Element): boolean => stateOf(now) === wanted || stateOf(now) !== from;
    const isLast = wanted !== 'mixed' && from !== 'mixed';
    const act = proving(click(markOf(element)), element.mark, moved);
    const outcome = await giveValue(actor, element, act, isLast && clicks === 1 ? expected : {});
    const now = outcome.looks.flatMap(({ elements }) => elements).find(({ mark }) => mark === element.mark);
    if (outcome.verdict !== 'confirmed' || !now || now.source !== 'accessibility') return outcome;
    held = stateOf(now);
    if (held === wanted) return isLast && clicks === 1 ? outcome : awaitExpectation(actor, outcome, expected, false);
    if (held === from && isExpecting(expected)) return outcome;
    if (held === first || clicks === STATES)
      throw new Disappointment({ ...outcome, did }, `no click makes it ${wanted}. It is now ${held}.`);
  }
}
