import { ToolError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import type { Expected } from '../action/verdict/expectation.js';
import { giveValue, proving } from './field-proof.js';
import type { Outcome } from '../action/course/perform.js';
import { click } from '../action/pointer/pointer.js';
import type { Scene } from '../action/course/scene.js';

export const isOn = (value: string): boolean => /^(true|on|yes|checked|selected|1|x)$/i.test(value);
const isOff = (value: string): boolean => /^(false|off|no|unchecked|0|)$/i.test(value);

export const isToggle = ({ role, states }: Element): boolean =>
  ['checkbox', 'radio', 'switch'].includes(role) || states.includes('checkable');

/** Ticks or clears a checkbox, a switch or a radio button, unless it is so already. */
export async function setToggle(scene: Scene, element: Element, value: string, expected: Expected): Promise<Outcome> {
  if (!isOn(value) && !isOff(value)) {
    throw new ToolError('invalid_argument', `${describe(element)} takes true or false, not ${quote(value, 40)}.`);
  }
  if (element.role === 'radio' && isOff(value) && element.states.includes('checked')) {
    throw new ToolError('invalid_argument', `${describe(element)} is cleared by choosing another of its group.`);
  }
  const { mark, name } = element;
  const holds = ({ states }: Element): boolean =>
    states.includes('checked') === isOn(value) && !states.includes('mixed');
  return giveValue(scene, element, proving(click({ mark, name: name || undefined }), mark, holds), expected);
}
