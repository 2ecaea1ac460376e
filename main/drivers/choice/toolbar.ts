import type { Actor } from '../../action/course/actor.js';
import type { LocatedElement } from '../../action/course/aim.js';
import { press } from '../../action/keyboard/press.js';
import { isKind } from '../../conventions/apps.js';
import { hasCode, messageOf, ToolError } from '../../core/errors.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { numberAmong, unitOf } from '../../perception/ranges.js';
import { takesText } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import type { Driver } from '../driver.js';
import { giveValue, judgedBy, markOf } from '../field-proof.js';
import { hasEntry } from '../field.js';
import { typeAct } from '../typing.js';
import { pickFromDropDown } from './drop-down.js';

/**
 * A font, a size or a style in an office suite's toolbar. Text in its field does nothing until Enter, and Enter makes
 * a new style of a name that is misspelt, so the choice is taken from its list.
 */
export const toolbarChoice: Driver = {
  matches: (element, look) =>
    element.role === 'combobox' &&
    isKind('office', look.window.app) &&
    hasEntry(element, look) &&
    new Family(look.elements).ancestors(element).some(({ role }) => role === 'toolbar'),
  async set(actor, field, value, expected) {
    const { element } = field;
    const unit = /^\d/.test(element.value ?? '') ? unitOf(element.value!) : '';
    const isSize = unit !== '' && /^\d/.test(value) && ['', unit].includes(unitOf(value));
    const option = isSize ? element.value!.replace(/[\d.,]+/, /[\d.,]+/.exec(value)![0]) : value;
    try {
      return await pickFromDropDown(actor, field, option, expected);
    } catch (error) {
      if (!hasCode(error, 'not_found')) throw error;
      if (!isSize) {
        // Escape gives the caret back to the document, where the next keys are meant to go.
        if (await hasCaret(actor, field)) await press(actor, { window: field.look.window.id, chords: [['escape']] });
        throw new ToolError('not_found', `${messageOf(error)} For other text, use type with submit.`);
      }
    }
    // So does an Enter that is taken.
    const typed = typeAct(markOf(element), { text: option, submit: true });
    const isTaken = (now: Look): boolean =>
      !entryIn(now, element)?.states.includes('focused') &&
      numberAmong(entryIn(now, element)?.value ?? '') === numberAmong(option);
    return { ...(await giveValue(actor, element, judgedBy(typed, isTaken), expected)), target: element };
  },
};

const entryIn = ({ elements }: Look, { key }: Element): Element | undefined =>
  elements.find((each) => each.parent === key && takesText(each));

async function hasCaret(actor: Actor, { look, element }: LocatedElement): Promise<boolean> {
  return !!entryIn(await actor.lookAgain(look.window), element)?.states.includes('focused');
}
