// A date or a number in a page's text field, which holds it only once the page has parsed it.
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { press } from '../action/keyboard/press.js';
import { controlAct } from '../action/target/control.js';
import { Disappointment, type Outcome } from '../action/verdict/outcome.js';
import { quote } from '../core/text.js';
import { parseIso } from '../perception/date-parts.js';
import type { Element } from '../perception/element.js';
import { Family } from '../perception/family.js';
import { pageOf } from '../perception/pages.js';
import { numberAmong } from '../perception/ranges.js';
import { ITEMS } from '../perception/roles.js';
import { pickDate, pickerSince } from './calendar.js';
import { showsDate } from './date-text.js';
import { markOf } from './field-proof.js';
import { leave } from './leaving.js';
import { isReformatted } from './text/text-match.js';

/** Checks a value that has been typed into `field`, which is as it was before. */
export async function checkParsed(
  actor: Actor,
  field: LocatedElement,
  value: string,
  typed: Outcome,
  setPart: (field: Element, value: string) => Promise<unknown>,
): Promise<Outcome> {
  const { look, element } = field;
  const date = dayIn(value);
  const isPlain = !element.states.includes('multiline') && !element.states.includes('password');
  const isNumber = /^-?\d+(\.\d+)?$/.test(value) && !isInRow(field);
  if (typed.verdict !== 'confirmed' || !isPlain || !(date || isNumber) || !pageOf(look, element)) return typed;
  const text = typed.looks[0]?.elements.find(({ mark }) => mark === element.mark)?.value ?? value;

  const picks = !!date && !!pickerSince(look, await actor.lookAgain(look.window));
  let now = await leave(actor, field, !picks);
  const isRight = ({ value: held = '' }: Element): boolean =>
    held === text || (date ? showsDate(held, date) : numberAmong(held) === Number(value) || isReformatted(text, held));
  if (now && isRight(now.element) && pickerSince(look, now.look)) {
    await perform(actor, controlAct(markOf(now.element), 'focus'));
    await press(actor, { window: look.window.id, chords: [['escape']] });
    now = await leave(actor, field, false);
  }
  if (!now) return typed;
  const outcome = { ...typed, looks: [now.look] };
  if (isRight(now.element)) return outcome;
  const picked = date && picks && (await pickDate(actor, field, date, {}, setPart));
  if (picked) return picked;
  throw new Disappointment(outcome, `once it was left it held ${quote(now.element.value ?? '', 80)}.`);
}

/** An editor that has opened in a row, with the focus, may be cancelled by leaving it. */
const isInRow = ({ look, element }: LocatedElement): boolean =>
  element.states.includes('focused') &&
  new Family(look.elements).ancestors(element).some(({ role }) => ITEMS.has(role));

/** An ISO date without a time. */
export function dayIn(value: string): ReturnType<typeof parseIso> {
  const moment = parseIso(value);
  return moment?.day !== undefined && moment.hour === undefined ? moment : undefined;
}
