// The words and numbers in which the parts of a date are shown, in any language.
import type { DatePart, Sighting } from './element.js';
import { fold } from './names.js';

// prettier-ignore
const LOCALES = [
  'en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'nb', 'fi', 'pl', 'cs', 'hu', 'ro', 'el', 'tr', 'ru', 'uk',
  'he', 'ar', 'hi', 'id', 'vi', 'th', 'ja', 'ko', 'zh', 'zh-TW',
];
const PARTS: readonly DatePart[] = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'];
const MORNING = /\ba\.? ?m\b|午前|上午|오전/i;
const AFTERNOON = /\bp\.? ?m\b|午後|下午|오후/i;

const word = (text: string): string => fold(text).replace(/^[\s(]+|[\s.,:)]+$/g, '');

let partNames: Map<string, DatePart> | undefined;
let monthNames: Map<string, number> | undefined;

function partNamed(name = ''): DatePart | undefined {
  partNames ??= new Map(
    LOCALES.toReversed().flatMap((locale) => {
      const names = new Intl.DisplayNames(locale, { type: 'dateTimeField' });
      return PARTS.map((part) => [word(names.of(part)!), part] as const);
    }),
  );
  // Hours and minutes are often in the plural.
  return partNames.get(word(name)) ?? partNames.get(word(name).replace(/[sn]$/, ''));
}

/** From 1, for a month's whole or short name. */
export function monthNamed(name: string): number | undefined {
  monthNames ??= new Map(
    LOCALES.toReversed().flatMap((locale) =>
      (['long', 'short'] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(locale, { month, calendar: 'gregory' });
        return Array.from({ length: 12 }, (_, at) => [word(names.format(new Date(2001, at, 15))), at + 1] as const);
      }),
    ),
  );
  return monthNames.get(word(name));
}

/** 0 before noon and 1 after it. */
export const periodIn = (text: string): number | undefined =>
  AFTERNOON.test(text) ? 1 : MORNING.test(text) ? 0 : undefined;

/** Which part a field holds: by the first or last word of its name, or else by its limits. */
export function partOf({ name, range }: Sighting, taken: Partial<Record<DatePart, unknown>>): DatePart | undefined {
  const words = name.split(/[\s,]+/);
  const named = partNamed(words[0]) ?? partNamed(words.at(-1));
  if (named || !range) return named;
  const limits = `${range.min}-${range.max}`;
  if (limits === '0-59') return taken.minute ? 'second' : 'minute';
  if (limits === '0-23') return 'hour';
  return limits === '1-2' && taken.hour ? 'dayPeriod' : undefined;
}

/** The number that a segment shows; undefined while it is empty. */
export function numberIn(part: DatePart, { value = '', range }: Pick<Sighting, 'value' | 'range'>): number | undefined {
  if (value === '') return undefined;
  const text = range?.shown?.text || value;
  const number = range?.shown?.number ?? (/^\d+$/.test(value) ? Number(value) : undefined);
  if (part === 'dayPeriod') return periodIn(text) ?? (number && range?.max === 2 ? number - 1 : undefined);
  const named =
    part === 'month'
      ? text
          .split(/[\s–-]+/)
          .map(monthNamed)
          .find(Boolean)
      : undefined;
  const digits = /\d+/.exec(value)?.[0];
  return named ?? (digits ? Number(digits) : number || undefined);
}

export type Moment = Partial<Record<DatePart, number>>;

/** As ISO 8601 writes those of `parts`; empty if one of them is missing. */
export function isoOf(moment: Moment, parts: readonly DatePart[]): string {
  if (parts.some((part) => moment[part] === undefined)) return '';
  const { hour = 0, dayPeriod } = moment;
  const all = { ...moment, hour: dayPeriod === undefined ? hour : (hour % 12) + 12 * dayPeriod };
  const join = (some: DatePart[], mark: string): string =>
    some
      .filter((part) => parts.includes(part))
      .map((part) => String(all[part]).padStart(part === 'year' ? 4 : 2, '0'))
      .join(mark);
  return [join(['year', 'month', 'day'], '-'), join(['hour', 'minute', 'second'], ':')].filter(Boolean).join('T');
}

/** Undefined for what is no ISO date, month or time, or names one that does not exist. */
export function parseIso(text: string): Moment | undefined {
  const found = /^(?:(\d{4})-(\d\d)(?:-(\d\d))?(?:[T ](?=\d)|$))?(?:(\d\d?):(\d\d)(?::(\d\d))?)?$/.exec(text.trim());
  if (!found?.[0]) return undefined;
  const moment: Moment = {};
  for (const [at, digits] of found.slice(1).entries()) if (digits) moment[PARTS[at]!] = Number(digits);
  const { year = 2000, month = 1, day = 1, hour = 0, minute = 0, second = 0 } = moment;
  const exists = new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
  return exists && hour < 24 && minute < 60 && second < 60 ? moment : undefined;
}
