import { controlAct } from '../action/target/control.js';
import { unless } from '../core/errors.js';
import { takesText } from '../perception/roles.js';
import type { Driver } from './driver.js';
import { giveValue, markOf } from './field-proof.js';

export const range: Driver = {
  matches: (element) => element.range !== undefined,
  set(actor, { element }, value, expected) {
    // Typed into a spin button, a number counts only once the focus leaves, so that is the second way.
    const setting = giveValue(actor, element, controlAct(markOf(element), 'set_value', value), expected);
    return takesText(element) ? unless(setting, 'unsupported') : setting;
  },
};
