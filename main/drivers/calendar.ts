// A date that a page takes from a picker: a month's grid, which a field or a button opens.
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { press } from '../action/keyboard/press.js';
import { click } from '../action/pointer/pointer.js';
import type { Expected } from '../action/verdict/expectation.js';
import type { Outcome } from '../action/verdict/outcome.js';
import { ToolError } from '../core/errors.js';
import { calendarAmong, type Calendar } from '../perception/calendars.js';
import { isoOf, monthNamed, type Moment } from '../perception/date-parts.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { formsOf } from '../perception/names.js';
import { isControl, takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import { showsDate } from './date-text.js';
import { giveValue, judgedBy, markOf, successorOf } from './field-proof.js';

type SetPart = (field: Element, value: string) => Promise<unknown>;

const OPEN_MS = 1500;
const TURN_MS = 1500;
const MONTHS = 12;
const BACK = /\b(prev|previous|last|back|earlier)\b|^[‹«<]+$/i;
const FORWARD = /\b(next|forward|later)\b|^[›»>]+$/i;
const BY_YEAR = /\byear\b|^(«|»|<<|>>)$/i;

const monthsTo = ({ year, month }: Moment, shown: Calendar): number =>
  MONTHS * (year! - shown.year) + month! - shown.month;

/** The picker that has opened since a look. */
export function pickerSince(before: Look, now: Look): Calendar | undefined {
  const known = new Set(before.elements.map(({ mark }) => mark));
  return calendarAmong(now.elements.filter(({ mark }) => !known.has(mark)));
}

/** `field.look` must be from before the picker opened. Undefined when a click opens none. */
export async function pickDate(
  actor: Actor,
  field: LocatedElement,
  date: Moment,
  expected: Expected,
  setPart: SetPart,
): Promise<Outcome | undefined> {
  const { look, element } = field;
  const current = async (): Promise<Calendar | undefined> => pickerSince(look, await actor.lookAgain(look.window));
  if (!(await current())) await perform(actor, click(markOf(element)));
  let shown = await actor.deadline.poll(OPEN_MS, current);
  if (!shown) return undefined;
  const refuse = async (why: string): Promise<ToolError> => {
    if (await current()) await press(actor, { window: look.window.id, chords: [['escape']] });
    const day = isoOf(date, ['year', 'month', 'day']);
    return new ToolError('not_found', `The calendar of ${describe(element)} ${why} ${day}.`);
  };

  for (let left = monthsTo(date, shown); left !== 0; left = monthsTo(date, shown)) {
    const from = left;
    const turned: boolean = await turn(actor, shown, date, setPart);
    shown = await actor.deadline.poll(turned ? TURN_MS : 0, async () => {
      const now = await current();
      return now && monthsTo(date, now) !== from && now;
    });
    if (!shown) throw await refuse('does not turn to');
  }
  const day = shown.days[date.day! - 1];
  if (!day || day.states.includes('disabled')) throw await refuse('does not offer');

  // A button's date may show in the field beside it.
  const before = await actor.lookAgain(look.window);
  const shows = ({ name, value }: Element): boolean => showsDate(value || name, date);
  const showed = new Set(before.elements.filter(shows).map(({ mark }) => mark));
  const holds = (now: Look): boolean => {
    const own = successorOf(element, now);
    if (own && shows(own)) return true;
    return (
      element.role !== 'edit' &&
      now.elements.some((each) => each.role === 'edit' && shows(each) && !showed.has(each.mark))
    );
  };
  return {
    ...(await giveValue(actor, element, judgedBy(click({ mark: day.mark }), holds), expected)),
    target: element,
  };
}

/** Takes the longest step towards the date's month that the picker offers. False when it offers none. */
async function turn(actor: Actor, shown: Calendar, date: Moment, setPart: SetPart): Promise<boolean> {
  const usable = shown.frame.filter(({ states }) => !states.includes('disabled'));
  const fields = usable.filter((each) => each.role === 'combobox' || takesText(each));
  const year = fields.find(({ value }) => value === String(shown.year));
  const month = fields.find(({ value = '' }) => monthNamed(value) === shown.month);
  const english = (number: number, style: 'long' | 'short'): string =>
    new Date(2001, number - 1).toLocaleString('en', { month: style });
  const style = (['long', 'short'] as const).find((each) => english(shown.month, each) === month?.value);
  if (month && style && shown.month !== date.month) return !!(await setPart(month, english(date.month!, style)));
  if (year && shown.year !== date.year) return !!(await setPart(year, String(date.year)));

  const left = monthsTo(date, shown);
  const says = (each: Element, words: RegExp): boolean => formsOf(each).raw.some((name) => words.test(name));
  const arrows = usable
    .filter((each) => says(each, left > 0 ? FORWARD : BACK))
    .sort((a, b) => Number(isControl(b)) - Number(isControl(a)));
  const byYear = Math.abs(left) > MONTHS / 2 ? arrows.find((each) => says(each, BY_YEAR)) : undefined;
  const arrow = byYear ?? arrows.find((each) => !says(each, BY_YEAR));
  return !!arrow && !!(await perform(actor, click({ mark: arrow.mark })));
}
