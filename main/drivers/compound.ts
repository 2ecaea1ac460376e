// One value that several fields hold between them, or that a field wants in a format of its own.
import type { LocatedElement } from '../action/course/aim.js';
import { monthNamed, parseIso } from '../perception/date-parts.js';
import { entriesOf, insideOf, segmentsAmong } from '../perception/dates.js';
import type { Element } from '../perception/element.js';
import { formsOf } from '../perception/names.js';
import { positionOf } from '../perception/ranges.js';
import { takesText } from '../perception/roles.js';
import { boxesFrom } from './code-boxes.js';
import { digitsOf, momentFor, PARTS_IN_TURN } from './date.js';

export interface Part {
  element: Element;
  value: string;
}

const SPAN = /^(-?[\d.]*\d)\s*(?:\.\.|[-–,]|to)\s*(-?[\d.]*\d)$/;
const DATE_FORMAT = /\b(?:dd|mm|yyyy)([./-])(?:dd|mm|yyyy)(?:\1(?:dd|mm|yyyy))?\b/i;

/** The two thumbs among these with their ends of a span, in an order in which neither blocks the other. */
export function thumbsOf(elements: readonly Element[], value: string): Part[] | undefined {
  const [, from, to] = SPAN.exec(value.trim()) ?? [];
  const thumbs = elements.filter(({ role }) => role === 'slider').sort((a, b) => positionOf(a) - positionOf(b));
  if (from === undefined || thumbs.length !== 2) return undefined;
  const parts = [from, to!].map((end, at) => ({ element: thumbs[at]!, value: end }));
  return Number(from) >= positionOf(thumbs[1]!) ? parts.reverse() : parts;
}

/** For the name of a group, or its caption: the fields in it, each with its share of the value. */
export function partsOf({ look, element }: LocatedElement, value: string): Part[] | undefined {
  const { elements } = look;
  const isCaption = element.role === 'text' || element.role === 'heading';
  const sliders = isCaption ? slidersAfter(element, elements) : [];
  const ends = sliders.length === 1 ? [{ element: sliders[0]!, value }] : thumbsOf(sliders, value);
  if (ends) return ends;
  const holder = isCaption ? elements.find(({ key }) => key === element.parent) : element;
  const inside = holder?.role === 'group' ? insideOf(elements, elements.indexOf(holder)) : undefined;
  if (!holder || !inside) return undefined;
  const thumbs = thumbsOf(inside, value);
  if (thumbs) return thumbs;

  const segments = parseIso(value) && segmentsAmong(inside);
  if (segments) {
    const moment = momentFor(
      element,
      PARTS_IN_TURN.filter((part) => segments[part]),
      value,
    );
    const turn = ([part]: [string, Element]): number => PARTS_IN_TURN.findIndex((each) => each === part);
    return entriesOf(segments)
      .sort((a, b) => turn(a) - turn(b))
      .map(([part, field]) => {
        const number = moment[part]!;
        if (part === 'dayPeriod') return { element: field, value: number ? 'PM' : 'AM' };
        const isWorded = part === 'month' && monthNamed(field.value ?? '') !== undefined;
        const name = new Date(2001, number - 1).toLocaleString('en', { month: 'long' });
        return { element: field, value: isWorded ? name : takesText(field) ? digitsOf(part, number) : String(number) };
      });
  }
  const first = inside.find(takesText);
  return first && boxesFrom(first, look).length > 0 ? [{ element: first, value }] : undefined;
}

/** The nameless thumbs that come straight after a caption. They move, so their place says nothing of their label. */
function slidersAfter(caption: Element, elements: readonly Element[]): Element[] {
  const later = elements
    .slice(elements.indexOf(caption) + 1)
    .filter(({ structural, role, name }) => !structural && (role !== 'text' || /\p{L}/u.test(name)));
  const end = later.findIndex(({ role, name }) => role !== 'slider' || name !== '');
  return end < 0 ? later : later.slice(0, end);
}

/** An ISO date, as a text field's placeholder or label spells its format: `DD/MM/YYYY`. Any other value is unchanged. */
export function inOwnFormat(field: Element, value: string): string {
  const { year, month, day, hour } = parseIso(value) ?? {};
  const format = year && hour === undefined ? DATE_FORMAT.exec(formsOf(field).raw.join(' '))?.[0].toLowerCase() : '';
  if (!format?.includes('yyyy') || format.includes('dd') !== (day !== undefined)) return value;
  return format
    .replace('yyyy', digitsOf('year', year!))
    .replace('mm', digitsOf('month', month!))
    .replace('dd', digitsOf('day', day ?? 0));
}
