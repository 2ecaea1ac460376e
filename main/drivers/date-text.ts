// A native date or time field: one text, of which the app lets one section be edited at a time.
import type { AccessibleNode, Span } from '../../native/contract/accessibility.js';
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { ControlKeys } from '../action/keyboard/control-keys.js';
import { Disappointment, PROVEN, unprovable, type Sent } from '../action/verdict/outcome.js';
import { ToolError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { monthNamed, parseIso, periodIn, type Moment } from '../perception/date-parts.js';
import { describe } from '../perception/describe.js';
import type { DatePart } from '../perception/element.js';
import { digitsOf, momentFor, PARTS_IN_TURN } from './date.js';
import type { Driver } from './driver.js';
import { giveValue } from './field-proof.js';
import { keyedAct } from './keyed.js';

interface Section extends Span {
  text: string;
  part: DatePart;
}

const SHOWN_MS = 800;
const MONTHS = 12;
/** A day of every month, and no month. */
const PROBE = 28;

export const dateText: Driver = {
  matches: ({ role, range, value = '' }) => role === 'spinbutton' && !range && sectionsOf(value, true).length > 0,
  async set(actor, { element }, value, expected) {
    // What is not ISO is typed as it is, in the field's own format.
    if (!/^\d{4}-\d\d|^\d\d?:\d\d(:\d\d)?$/.test(value)) return undefined;
    const write = (by: Actor, field: LocatedElement): Promise<Sent> => writeSections(by, field, value);
    return giveValue(actor, element, keyedAct(element, value, write), expected);
  },
};

/** Empty for a text that is no date or time. Only where the year is last does `dayFirst` count. */
export function sectionsOf(text: string, dayFirst: boolean): Section[] {
  const tokens = [...text.matchAll(/\d+|[ap]\.? ?m\b\.?|\p{L}+/giu)].map(({ 0: token, index: start }) => ({
    text: token,
    start,
    end: start + token.length,
  }));
  const isNumber = (token: { text: string }): boolean => /^\d/.test(token.text);
  const clock = tokens.filter((each) => isNumber(each) && (text[each.end] === ':' || text[each.start - 1] === ':'));
  const period = clock.length > 0 ? tokens.filter((each) => periodIn(each.text) !== undefined) : [];
  const rest = tokens.filter((each) => !clock.includes(each) && (isNumber(each) || monthNamed(each.text)));
  const [first, second] = rest;
  const hasLongYear = rest.some((each) => isNumber(each) && each.text.length === 4);
  let order: DatePart[] = [];
  if (rest.length === 3 && isNumber(first!) && first!.text.length === 4) order = ['year', 'month', 'day'];
  else if (rest.length === 3 && (!isNumber(second!) || (dayFirst && isNumber(first!))))
    order = ['day', 'month', 'year'];
  else if (rest.length === 3) order = ['month', 'day', 'year'];
  else if (rest.length === 2 && hasLongYear)
    order = /^\d{4}$/.test(first!.text) ? ['year', 'month'] : ['month', 'year'];
  if (order.length !== rest.length || clock.length === 1 || clock.length > 3) return [];
  return [
    ...rest.map((each, at) => ({ ...each, part: order[at]! })),
    ...clock.map((each, at) => ({ ...each, part: (['hour', 'minute', 'second'] as const)[at]! })),
    ...period.map((each) => ({ ...each, part: 'dayPeriod' as const })),
  ];
}

/** Whether a text is that day in some order of its parts. */
export function showsDate(text: string, date: Moment): boolean {
  const fits = (section: Section): boolean =>
    numberOf(section) ===
    (section.part === 'year' && section.text.length === 2 ? date.year! % 100 : date[section.part]);
  return [true, false].some((dayFirst) => {
    const sections = sectionsOf(text, dayFirst).filter(({ part }) => ['year', 'month', 'day'].includes(part));
    return sections.length === 3 && sections.every(fits);
  });
}

function numberOf({ part, text }: Section): number | undefined {
  if (part === 'dayPeriod') return periodIn(text);
  return /^\d/.test(text) ? Number(text) : monthNamed(text);
}

async function writeSections(actor: Actor, { look, element }: LocatedElement, value: string): Promise<Sent> {
  const did = `set ${describe(element)}`;
  let dayFirst = true;
  const sectionIn = (node: Pick<AccessibleNode, 'value'>, part: DatePart): Section | undefined =>
    sectionsOf(node.value ?? '', dayFirst).find((each) => each.part === part);
  const parts = PARTS_IN_TURN.filter((part) => sectionIn(element, part));
  const moment = momentFor(element, parts, value);
  const keys = await ControlKeys.focus(actor, look, element);
  if (!keys) throw new ToolError('focus_lost', `${describe(element)} did not take the focus, so nothing was typed.`);

  const shows = (node: AccessibleNode, part: DatePart, number: number): boolean => {
    const section = sectionIn(node, part);
    return !!section && numberOf(section) === number;
  };
  const write = async (part: DatePart, number: number): Promise<boolean> => {
    for (let steps = 0; steps < MONTHS; steps++) {
      const node = await keys.node();
      const section = sectionIn(node, part);
      if (!section || numberOf(section) === number) return !!section;
      await actor.accessibility.select({ window: look.window, id: element.key }, section);
      if (/^\d/.test(section.text)) {
        await keys.type(digitsOf(part, number).slice(part === 'year' ? -section.text.length : 0));
        return !!(await keys.until((after) => shows(after, part, number), SHOWN_MS));
      }
      await keys.press(number > numberOf(section)! ? 'up' : 'down');
      if (!(await keys.until((after) => after.value !== node.value, SHOWN_MS))) break;
    }
    return false;
  };

  // The text does not tell 2/3 from 3/2, but only a day can be the 28th.
  const [day, month] = [sectionIn(element, 'day'), sectionIn(element, 'month')];
  if (day && month && day.start < month.start && /^\d/.test(month.text))
    dayFirst = numberOf(month)! <= MONTHS && (numberOf(day)! > MONTHS || (await write('day', PROBE)));
  const hasCentury = sectionIn(element, 'year')?.text.length !== 2;
  if (!hasCentury) moment.year = parseIso(value)!.year! % 100;
  // A day that the new month lacks would make the app refuse that month.
  if (day && numberOf(sectionIn(await keys.node(), 'day') ?? day)! > PROBE) await write('day', PROBE);
  for (const part of parts) await write(part, moment[part]!);

  const node = await keys.node();
  if (parts.every((part) => shows(node, part, moment[part]!)))
    return { did, proof: hasCentury ? PROVEN : unprovable('it shows the value, but no century') };
  actor.attention.touch(look);
  throw new Disappointment({ did, looks: [], target: element }, `it now holds ${quote(node.value ?? '', 80)}.`);
}
