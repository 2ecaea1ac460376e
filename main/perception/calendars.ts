// Reads the month that a date picker shows, however it is marked up.
import { center } from '../../native/contract/geometry.js';
import { monthNamed } from './date-parts.js';
import type { Element } from './element.js';

export interface Calendar {
  year: number;
  month: number;
  /** The days of that month, from the first. Those of the months around it are left out. */
  days: Element[];
  /** All else, such as its heading and its arrows. */
  frame: Element[];
}

const SHORTEST_MONTH = 28;
const WEEK = 7;
const YEAR = /\b\d{4}\b/;

const monthIn = (text: string): number | undefined =>
  text
    .match(/[\p{L}\p{M}]+/gu)
    ?.map(monthNamed)
    .find(Boolean);

/** A day is named by its number, or by its whole date in words. */
function dayOf({ name, role }: Element): number | undefined {
  if (/^\d\d?$/.test(name)) return Number(name);
  const isSpelt = role !== 'edit' && YEAR.test(name) && monthIn(name) !== undefined;
  return Number(isSpelt && /(?<!\d)\d\d?(?!\d)/.exec(name)?.[0]) || undefined;
}

/** The first month among elements that are in reading order. */
export function calendarAmong(elements: readonly Element[]): Calendar | undefined {
  const shown = elements.filter(({ structural }) => !structural);
  const numbered = shown.flatMap((element) => (dayOf(element) ? { element, day: dayOf(element)! } : []));
  // A week's number has no day of the week before or after it in its column.
  const inColumn = ({ element: { bounds }, day }: (typeof numbered)[number]): boolean =>
    numbered.some(
      (other) =>
        Math.abs(other.day - day) === WEEK &&
        Math.abs(center(other.element.bounds).x - center(bounds).x) <
          Math.max(bounds.width, other.element.bounds.width),
    );
  const days: Element[] = [];
  for (const each of numbered) {
    if (each.day === days.length + 1 && inColumn(each)) days.push(each.element);
    else if (each.day === 1 && days.length >= SHORTEST_MONTH) break;
  }
  if (days.length < SHORTEST_MONTH) return undefined;

  const frame = shown.filter((each) => !dayOf(each));
  const texts = [days[0]!, ...frame].flatMap(({ name, value = '', aliases = [] }) => [value, name, ...aliases]);
  const title = texts.filter((text) => YEAR.test(text) && monthIn(text));
  const month = [...title, ...texts].map(monthIn).find(Boolean);
  const year = [...title, ...texts].map((text) => Number(YEAR.exec(text)?.[0])).find(Boolean);
  return month && year ? { year, month, days, frame } : undefined;
}
