// Dates and times that are made of segments, each a spin button.
import type { AccessibleNode } from '../../native/contract/accessibility.js';
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { ControlKeys } from '../action/keyboard/control-keys.js';
import { Disappointment, PROVEN, type Sent } from '../action/verdict/outcome.js';
import { ToolError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { isoOf, numberIn, parseIso, type Moment } from '../perception/date-parts.js';
import { describe } from '../perception/describe.js';
import type { DatePart, Element } from '../perception/element.js';
import type { Driver } from './driver.js';
import { giveValue } from './field-proof.js';
import { keyedAct } from './keyed.js';

/** The day comes after what limits it. */
export const PARTS_IN_TURN: readonly DatePart[] = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'];
const EXAMPLE: Moment = { year: 2031, month: 11, day: 23, hour: 17, minute: 45, second: 0 };
const TYPED_MS = 600;
const STEP_MS = 1000;
const MAX_ROUNDS = 4;
const READ_BACK_MS = 2000;

export const date: Driver = {
  matches: ({ segments }) => segments !== undefined,
  set(actor, { element }, value, expected) {
    const write = (by: Actor, field: LocatedElement): Promise<Sent> => writeDate(by, field, value);
    return giveValue(actor, element, keyedAct(element, value, write), expected);
  },
  enter: ({ actor, look, entry, text }) => writeDate(actor, { look, element: entry.element! }, text),
};

/** The numbers for a field with these parts. Throws unless the value is ISO, and has just those. */
export function momentFor(element: Element, parts: readonly DatePart[], value: string): Moment {
  const given = parseIso(value);
  const moment = { ...given };
  if (parts.includes('second')) moment.second ??= 0;
  else if (moment.second === 0) delete moment.second;
  const own = parts.filter((part) => part !== 'dayPeriod');
  if (Object.keys(moment).length !== own.length || isoOf(moment, own) === '') {
    const kind = `a value such as ${isoOf(EXAMPLE, own)}`;
    throw new ToolError('invalid_argument', `${describe(element)} takes ${kind}, not ${quote(value, 40)}.`);
  }
  const { hour = 0 } = moment;
  return parts.includes('dayPeriod') ? { ...moment, hour: hour % 12 || 12, dayPeriod: Number(hour >= 12) } : moment;
}

export const digitsOf = (part: DatePart, number: number): string =>
  String(number).padStart(part === 'year' ? 4 : 2, '0');

async function writeDate(actor: Actor, { look, element }: LocatedElement, value: string): Promise<Sent> {
  const did = `set ${describe(element)}`;
  const parts = PARTS_IN_TURN.filter((part) => element.segments![part]);
  const moment = value === '' ? {} : momentFor(element, parts, value);
  const wanted = isoOf(moment, parts);
  for (const part of parts) {
    const segment = look.elements.find(({ key }) => key === element.segments![part])!;
    const node = await actor.node(look.window, segment);
    if (node && numberIn(part, node) === moment[part]) continue;
    // A segment that the field's limits fix takes no focus, and the reading below tells of that.
    const keys = await ControlKeys.focus(actor, look, segment);
    if (!keys) break;
    if (value === '') await keys.press('backspace');
    else await writeSegment(keys, part, moment[part]!);
  }
  let held: Element | undefined;
  const holds = await actor.deadline.poll(READ_BACK_MS, async () => {
    held = (await actor.lookAgain(look.window)).elements.find(({ mark }) => mark === element.mark);
    return held?.value === wanted;
  });
  if (holds) return { did, proof: PROVEN };
  actor.attention.touch(look);
  throw new Disappointment({ did, looks: [], target: element }, `it now holds ${quote(held?.value ?? '')}.`);
}

/** Types the number, and uses the arrows where that is not taken. */
async function writeSegment(keys: ControlKeys, part: DatePart, wanted: number): Promise<void> {
  const read = (node: AccessibleNode): number | undefined => numberIn(part, node);
  const isRight = (node: AccessibleNode): boolean => read(node) === wanted;
  if (part !== 'dayPeriod') {
    await keys.type(digitsOf(part, wanted));
    if (await keys.until(isRight, TYPED_MS)) return;
  }
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const node = await keys.node();
    const now = read(node);
    // A full segment passes the focus on, and a late reading of it is no reason for more keys.
    if (now === wanted || !node.states.includes('focused')) return;
    await keys.press(now === undefined || now < wanted ? 'up' : 'down', Math.abs(wanted - (now ?? wanted + 1)));
    await keys.until(now === undefined ? (after) => read(after) !== undefined : isRight, STEP_MS);
  }
}
