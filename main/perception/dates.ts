import { isoOf, numberIn, partOf } from './date-parts.js';
import type { DatePart, Sighting } from './element.js';
import { FIELDS } from './roles.js';

/** The most sightings that a date and time is made of, with its separators and buttons. */
const MOST_INSIDE = 24;

export type Segments<T> = Partial<Record<DatePart, T>>;

export const entriesOf = <T>(segments: Segments<T>): [DatePart, T][] => Object.entries(segments) as [DatePart, T][];

/** What the holder at `index` holds, which follows it in reading order. Undefined when that is too much for a date. */
export function insideOf<T extends Sighting>(all: readonly T[], index: number): T[] | undefined {
  const keys = new Set<string | undefined>([all[index]!.key]);
  const inside: T[] = [];
  for (let at = index + 1; at < all.length && keys.has(all[at]!.parent); at++) {
    if (inside.push(all[at]!) > MOST_INSIDE) return undefined;
    keys.add(all[at]!.key);
  }
  return inside;
}

/** The fields among these by the part that each holds, if together they are one date, month or time. */
export function segmentsAmong<T extends Sighting>(inside: readonly T[]): Segments<T> | undefined {
  const fields = inside.filter(({ role }) => FIELDS.has(role));
  if (fields.length < 2) return undefined;
  const segments: Segments<T> = {};
  for (const field of fields) {
    const part = partOf(field, segments);
    if (!part || segments[part]) return undefined;
    segments[part] = field;
  }
  const { year, month, day, hour, minute } = segments;
  const isWhole = !!year === !!month && (!day || !!month) && !!hour === !!minute && !!(year ?? hour);
  return isWhole ? segments : undefined;
}

/** Lists a date or time that is made of spin buttons as one field, with an ISO value. */
export function withDatesJoined(given: Sighting[]): Sighting[] {
  const crowded = new Set<string | undefined>();
  const holders = new Set<string | undefined>();
  for (const { role, parent } of given)
    if (role === 'spinbutton') (holders.has(parent) ? crowded : holders).add(parent);
  if (holders.size === 0) return given;
  const sightings = [...given];
  const places = new Map(given.map(({ key }, index) => [key as string | undefined, index]));
  const outer = (index: number | undefined): number | undefined => places.get(given[index ?? -1]?.parent);

  // A segment may have a wrapper of its own, with its arrows.
  const around = [...holders].map((key) => (crowded.has(key) ? places.get(key) : outer(places.get(key))));
  for (const inner of new Set(around)) {
    const segmentsAt = (index: number | undefined): Segments<Sighting> | undefined =>
      given[index ?? -1]?.role === 'group' ? segmentsAmong(insideOf(given, index!) ?? []) : undefined;
    if (!segmentsAt(inner)) continue;
    const index = [inner, outer(inner), outer(outer(inner))].find((at) => segmentsAt(at) && given[at!]!.name) ?? inner!;
    const parts = entriesOf(segmentsAt(index)!);
    const inside = insideOf(given, index)!;
    const marks = inside.filter(({ role, name }) => role === 'text' && !/[\p{L}\p{N}]/u.test(name));
    const spins = parts.filter(([part]) => part !== 'dayPeriod').map(([, field]) => field);
    // Number fields that merely stand together, as in a duration, stay apart.
    const { name: label } = given[index]!;
    const sharesName = label !== '' && spins.every(({ name }) => name.includes(label));
    const isOne = marks.length > 0 || sharesName || spins.every(({ states }) => !states.includes('editable'));
    if (!isOne || spins.some(({ role }) => role !== 'spinbutton')) continue;

    for (const each of [...marks, ...parts.map(([, field]) => field)])
      sightings[places.get(each.key)!] = { ...each, structural: true };
    const holder = given[index]!;
    const moment = Object.fromEntries(parts.map(([part, field]) => [part, numberIn(part, field)]));
    const isOff = spins.every(({ states }) => states.includes('disabled'));
    sightings[index] = {
      ...holder,
      role: 'edit',
      structural: undefined,
      value: isoOf(moment, Object.keys(moment) as DatePart[]),
      states: [...holder.states, isOff ? 'disabled' : 'editable'],
      segments: Object.fromEntries(parts.map(([part, { key }]) => [part, key])),
    };
  }
  return sightings;
}
