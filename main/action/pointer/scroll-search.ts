// Where a text may be in a window that scrolls, and how far away.
import { area, bottom, containsRect, enclose, inflate, right, type Rect } from '../../../native/contract/geometry.js';
import { isListed, type Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { fold } from '../../perception/names.js';
import { VIEWPORTS } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import { placesByText } from '../verdict/evidence.js';

const LAST_NUMBER = /^(.*?)(\d+)(\D*)$/s;
const FEWEST_NUMBERED = 3;

/** A text without its numbers, which the rows of one list have in common. */
const patternOf = (text: string): string => fold(text).replace(/\d+/g, '0');

/** What is in view inside an area. */
export const contentOf = ({ elements }: Look, view: Rect): Element[] =>
  elements.filter(
    (each) => isListed(each) && !VIEWPORTS.has(each.role) && !each.table && containsRect(inflate(view, 1), each.bounds),
  );

/** The parts of a window that may scroll: first those whose rows resemble the text, then from the largest down. */
export function scrollersFor({ elements }: Look, text: string): Element[] {
  const family = new Family(elements);
  const pattern = patternOf(text);
  const scrolls = ({ role, table }: Element): boolean => VIEWPORTS.has(role) || table !== undefined;
  const likeness = new Map<Element, number>();
  for (const each of elements) {
    const holder = each.name && patternOf(each.name).includes(pattern) && family.ancestors(each).find(scrolls);
    if (holder) likeness.set(holder, (likeness.get(holder) ?? 0) + 1);
  }
  const likely = (each: Element): number => Math.min(FEWEST_NUMBERED, likeness.get(each) ?? 0);
  // A table or a viewport in a pane of its own size is that pane.
  const isInner = (each: Element): boolean => {
    const outer = family.ancestors(each).find(scrolls);
    return !!outer && outer.role !== 'document' && area(each.bounds) > 0.8 * area(outer.bounds);
  };
  return elements
    .filter((each) => scrolls(each) && area(each.bounds) > 0)
    .filter((each) => likely(each) > 0 || !isInner(each))
    .sort((a, b) => likely(b) - likely(a) || area(b.bounds) - area(a.bounds));
}

/** Whether nothing can lie between two views of a list, since they have a text in common. */
export function adjoin(before: Element[], after: Element[]): boolean {
  const texts = new Set(before.map(({ name, value = '' }) => name + value));
  return texts.size === 0 || after.some(({ name, value = '' }) => texts.has(name + value));
}

/** How far content moved, by the texts that show once in both, and how much of it is in view. */
export function travelBetween(
  before: Element[],
  after: Element[],
  isVertical: boolean,
): { shift: number; extent: number } {
  const [former, now] = [placesByText(before), placesByText(after)];
  const moved = after.flatMap(({ name, value = '', bounds }) => {
    const old = now.get(name + value) && former.get(name + value);
    // One edge may be cut off by the view's.
    const edges = !old
      ? []
      : isVertical
        ? [old.y - bounds.y, bottom(old) - bottom(bounds)]
        : [old.x - bounds.x, right(old) - right(bounds)];
    const shift = Math.max(0, ...edges.map(Math.abs));
    return old && shift === 0 ? [] : { bounds, shift };
  });
  return {
    shift: Math.max(0, ...moved.map(({ shift }) => shift)),
    extent: enclose(moved.map(({ bounds }) => bounds))[isVertical ? 'height' : 'width'],
  };
}

/** Where rows are numbered in even steps, how many pixels below the middle of those in view the text's row lies. */
export function distanceByNumber(content: Element[], text: string): number | undefined {
  const [, start, digits, end] = LAST_NUMBER.exec(fold(text)) ?? [];
  if (digits === undefined) return undefined;
  const byNumber = new Map<number, number>();
  for (const { name, bounds } of content) {
    const shown = fold(name);
    const number = shown.startsWith(start!) ? /^\d+/.exec(shown.slice(start!.length))?.[0] : undefined;
    if (number && shown.startsWith(end!, start!.length + number.length)) byNumber.set(Number(number), bounds.y);
  }
  // The rows at the edges may be cut off.
  const rows = [...byNumber].sort(([, a], [, b]) => a - b).slice(1, -1);
  if (rows.length < FEWEST_NUMBERED) return undefined;
  const [[first, top], [last, low]] = [rows[0]!, rows.at(-1)!];
  const step = (last - first) / (rows.length - 1);
  if (low === top || rows.some(([number], at) => number !== first + at * step)) return undefined;
  return ((Number(digits) - (first + last) / 2) * (low - top)) / (last - first);
}
