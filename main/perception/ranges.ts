import type { Sighting } from './element.js';
import { fold } from './names.js';

/** The one number in a text such as `$1,250.50`; NaN if there is none, or more. */
export function numberAmong(text: string): number {
  const numbers = text.replace(/,(?=\d{3}(\D|$))/g, '').match(/-?\d+([.,]\d+)?/g);
  return numbers?.length === 1 ? Number(numbers[0].replace(',', '.')) : NaN;
}

/** What stands around that number, as `kg` or `$`, with one spelling for inches. */
export const unitOf = (text: string): string =>
  fold(text)
    .replace(/[-+]?\d[\d.,]*|\s/g, '')
    .replace(/^(′′|in|inch|inches)$/, '"');

/** Where a slider or a spin button stands, whatever words it shows. */
export const positionOf = ({ range, value = '' }: Pick<Sighting, 'range' | 'value'>): number =>
  range?.shown?.number ?? (Number.isNaN(Number(value || NaN)) ? numberAmong(value) : Number(value));

/** Values pass through single precision. */
export const isAt = (position: number, wanted: number): boolean =>
  Math.abs(position - wanted) <= 1e-6 * Math.max(1, Math.abs(wanted));
