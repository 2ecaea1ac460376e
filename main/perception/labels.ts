import { bottom, gapBetween, right, type Rect } from '../../native/contract/geometry.js';
import type { Sighting } from './element.js';
import { Family } from './family.js';
import { FIELDS } from './roles.js';

/** How many places from a field, in reading order, its label may be. */
const REACH = 12;
const LABEL_LENGTH = 60;
const SIDE_GAP = 240;
const TOP_GAP = 16;
const ALIGNMENT = 12;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
/** A page may draw a label's colon or star as a text of its own. */
const TRIMMING = /^[:：*]$/;

const bare = (label: string): string => label.replace(/\s*[:：]$/, '');

/**
 * Names each unnamed field after the text beside or above it, else after its placeholder. A text that
 * only labels a field is no longer listed, since the field's line says it.
 */
export function withFieldsNamed(given: readonly Sighting[]): Sighting[] {
  const sightings = [...given];
  let family: Family<Sighting> | undefined;
  const documentOf = (each: Sighting): Sighting | undefined =>
    (family ??= new Family(given)).ancestors(each).find(({ role }) => role === 'document');
  let nextText = 0;
  given.forEach((field, index) => {
    if (!FIELDS.has(field.role) || field.structural) return;
    const [from, to] = [Math.max(0, index - REACH), index + REACH];
    while (nextText < to && (nextText < from || given[nextText]?.role !== 'text')) nextText++;
    const around = nextText < to ? sightings.slice(from, to) : [];
    const texts = around.filter((each) => each.role === 'text' && !each.structural && each.popup === field.popup);
    const own = bare(field.name);
    const found = own
      ? texts.find((text) => bare(text.name) === own && gapBetween(text.bounds, field.bounds) <= SIDE_GAP)
      : labelByPlace(field, texts, around, given.slice(from, to));
    // A ruler or a status line names no paragraph that is scrolled up to it.
    const label = found && (own || documentOf(found)?.key === documentOf(field)?.key) ? found : undefined;
    if (label) sightings[from + around.indexOf(label)] = { ...label, structural: true };
    const name = (label ? bare(label.name) : own) || (field.aliases?.find((alias) => alias !== field.value) ?? '');
    if (name !== field.name) sightings[index] = { ...field, name };
  });
  return sightings;
}

function labelByPlace(field: Sighting, texts: Sighting[], around: Sighting[], all: Sighting[]): Sighting | undefined {
  const box = field.bounds;
  const trails = field.role === 'checkbox' || field.role === 'radio';
  const others = around.filter(
    (each) => each !== field && !each.structural && each.key !== field.parent && !TRIMMING.test(each.name),
  );
  const closest = (fits: (other: Rect) => boolean): Sighting | undefined =>
    others
      .filter((other) => fits(other.bounds))
      .sort((a, b) => gapBetween(a.bounds, box) - gapBetween(b.bounds, box))[0];

  const inRow = (other: Rect): boolean =>
    Math.abs(other.y + other.height / 2 - (box.y + Math.min(box.height, 40) / 2)) <= ALIGNMENT;
  const before = closest((other) => inRow(other) && right(other) <= box.x + 2 && box.x - right(other) <= SIDE_GAP);
  const within = (gap: number) => (other: Rect) =>
    inRow(other) && other.x >= right(box) - 2 && other.x - right(box) <= gap;
  const [after, farAfter] = [closest(within(TOP_GAP)), closest(within(SIDE_GAP))];
  const over = (edge: (rect: Rect) => number): Sighting | undefined =>
    closest(
      (other) =>
        Math.abs(edge(other) - edge(box)) <= ALIGNMENT &&
        bottom(other) <= box.y + 2 &&
        box.y - bottom(other) <= TOP_GAP,
    );
  const above = over(({ x }) => x);
  const aboveRight = over(right);

  // A row that begins with a field and ends with a text has its labels on the right.
  const row = all
    .filter(
      (each) => (each.role === 'text' || FIELDS.has(each.role)) && each.key !== field.parent && inRow(each.bounds),
    )
    .sort((a, b) => a.bounds.x - b.bounds.x);
  const endsInText = row.at(-1)?.role === 'text';
  const isMirrored = (label: Sighting | undefined): boolean => !!label && RIGHT_TO_LEFT.test(label.name);
  const follows = endsInText && row[0]?.role !== 'text' && !row[0]?.name && !field.aliases;
  const candidates = [
    trails ? after : undefined,
    endsInText && isMirrored(farAfter) ? farAfter : undefined,
    ...(follows ? [above, after] : []),
    before,
    above,
    isMirrored(aboveRight) ? aboveRight : undefined,
  ];
  // A text with no letter, such as a slider's reading, is a value.
  return candidates.find(
    (each) => each && texts.includes(each) && each.name.length <= LABEL_LENGTH && /\p{L}/u.test(each.name),
  );
}
