import type { Actor } from '../action/course/actor.js';
import { click } from '../action/pointer/pointer.js';
import type { Expected } from '../action/verdict/expectation.js';
import type { Outcome } from '../action/verdict/outcome.js';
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

export const toggle: Driver = {
  matches: isToggle,
  read: ({ states }) => (states.includes('mixed') ? 'mixed' : String(states.includes('checked'))),
  set: (actor, { element }, value, expected) => setToggle(actor, element, value, expected),
};

/** Ticks or clears a checkbox, a switch or a radio button, unless it is so already. */
export async function setToggle(actor: Actor, element: Element, value: string, expected: Expected): Promise<Outcome> {
  if (!isOn(value) && !isOff(value)) {
    throw new ToolError('invalid_argument', `${describe(element)} takes true or false, not ${quote(value, 40)}.`);
  }
  if (element.role === 'radio' && isOff(value) && element.states.includes('checked')) {
    throw new ToolError('invalid_argument', `${describe(element)} is cleared by choosing another of its group.`);
  }
  const holds = (now: Element): boolean => toggle.read!(now) === String(isOn(value));
  return giveValue(actor, element, proving(click(markOf(element)), element.mark, holds), expected);
}
