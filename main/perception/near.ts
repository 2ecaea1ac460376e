import { bottom, gapBetween } from '../../native/contract/geometry.js';
import type { Element } from './element.js';
import { Family } from './family.js';
import { match } from './match.js';
import { formsOf, plainName } from './names.js';
import { isControl } from './roles.js';
import { areOnOtherRows, isSameRow, Rows, type Row } from './rows.js';

/** A neighbour on another line counts as this much further away, in pixels. */
const OTHER_LINE = 40;
/** How much nearer one candidate must be than the next for `near` to decide. */
const CLEAR_LEAD = 6;
/** The separators between fields, in a row that is a single text. */
const SEPARATOR = /\n|[,;:] | [|·•–—] /;
/** Scripts without case have no spaces to tell a word's end by. */
const WORD_CHARACTER = '[\\p{N}\\p{Ll}\\p{Lu}]';

interface Pair {
  element: Element;
  /** The row that the neighbouring text lies in. */
  row: Row | undefined;
  kin: number;
  gap: number;
}

function distance(element: Element, neighbour: Element): number {
  const [a, b] = [element.bounds, neighbour.bounds];
  const sameLine = a.y < bottom(b) && b.y < bottom(a);
  // A heading or label belongs to what follows it, not to what came before.
  const follows = !sameLine && b.y >= bottom(a) ? OTHER_LINE : 0;
  return sameLine ? gapBetween(a, b) / 20 : gapBetween(a, b) + OTHER_LINE + follows;
}

/** The elements that hold the text whole, else as whole words. In a row only a whole field will do: "Ann" is not "Ann Lee". */
function neighboursNamed(near: string, elements: readonly Element[], rows: Rows): Element[] {
  const whole = match(elements, { name: near });
  if (whole.some((each) => !each.structural)) return whole;
  const wanted = plainName(near);
  const literal = wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const seam = `(?!(?<=${WORD_CHARACTER})${WORD_CHARACTER})`;
  const words = new RegExp(seam + literal + seam, 'u');
  const parts = match(elements, { name: near }, true).filter((each) => {
    const { text } = formsOf(each);
    if (rows.of(each)) return text.split(SEPARATOR).includes(wanted);
    // OCR may have misread it, which only the loose match allows for.
    return words.test(text) || !text.includes(wanted);
  });
  return whole.length > 0 ? whole : parts;
}

/** In the same group first, then by distance. Several for a near tie. */
function closest(pairs: readonly Pair[]): Element[] {
  const ranked = pairs.toSorted((a, b) => b.kin - a.kin || a.gap - b.gap);
  const [best] = ranked;
  return ranked
    .filter(({ kin, gap }) => kin === best?.kin && gap - best.gap < CLEAR_LEAD * (gap < OTHER_LINE ? 0.1 : 1))
    .map(({ element }) => element);
}

/**
 * The candidates that are nearest to a text. A text in a row matches that row alone, and distance never
 * chooses between rows, since they are sorted, filtered and scrolled.
 */
export function nearestTo(candidates: readonly Element[], near: string, elements: readonly Element[]): Element[] {
  const family = new Family(elements);
  const rows = new Rows(elements, family);
  const neighbours = neighboursNamed(near, elements, rows).map((neighbour) => ({ neighbour, row: rows.of(neighbour) }));
  const searched = new Set(neighbours.flatMap(({ row }) => (row ? [row.collection] : [])));
  const pairs = candidates.flatMap((element) => {
    const own = rows.of(element);
    return neighbours
      .filter(({ neighbour, row }) => {
        if (neighbour.mark === element.mark && neighbour.words === undefined) return false;
        if (row) return rows.holds(row, element);
        if (areOnOtherRows(element, neighbour, elements)) return false;
        // A formula bar or a filter only repeats the text of a row that may be out of view.
        return !own || (!searched.has(own.collection) && isCaption(neighbour, near, own));
      })
      .map(({ neighbour, row }) => ({
        element,
        row,
        kin: family.kinship(element, neighbour),
        gap: distance(element, neighbour),
      }));
  });

  const byRow: Pair[][] = [];
  for (const pair of pairs.filter(({ row }) => row)) {
    const fellows = byRow.find(([first]) => isSameRow(first!.row, pair.row));
    if (fellows) fellows.push(pair);
    else byRow.push([pair]);
  }
  if (byRow.length > 0) return [...new Set(byRow.flatMap(closest))];

  const nearest = closest(pairs);
  const collections = new Set(nearest.flatMap((each) => rows.outermost(each)?.collection ?? []));
  const rivals = candidates.filter((each) => {
    const row = rows.outermost(each);
    if (!row?.collection || !collections.has(row.collection)) return false;
    return !nearest.some((one) => isSameRow(rows.outermost(one), row));
  });
  return [...new Set([...nearest, ...rivals])];
}

/** Whether a text outside any row may stand for the table or list that this row is in. */
function isCaption(text: Element, near: string, { collection }: Row): boolean {
  const below = collection && text.bounds.y >= bottom(collection.bounds) && !collection.states.includes('offscreen');
  return !below && formsOf(text).plain.some((name) => name.includes(plainName(near)));
}

/** What names the row that an element lies in, which may be the element itself. */
export function rowKeyOf(element: Element, elements: readonly Element[]): Element | undefined {
  const rows = new Rows(elements, new Family(elements));
  const row = rows.of(element);
  return row && rows.keyOf(row);
}

/** The text that best tells an element from its namesakes. */
export function neighbourOf(element: Element, elements: readonly Element[]): Element | undefined {
  const key = rowKeyOf(element, elements);
  if (key && key.name !== element.name) return key;
  const family = new Family(elements);
  const rows = new Rows(elements, family);
  const texts = elements.filter(
    (each) =>
      each.name !== '' && each.name !== element.name && each.popup === element.popup && each.parent !== undefined,
  );
  const holders = family.ancestors(element);
  const candidates = texts.length > 0 ? texts : elements.filter((each) => each.name && each.name !== element.name);
  const speaksFor = (each: Element): boolean => {
    const row = rows.of(each);
    return !row || (each.role !== 'header' && rows.holds(row, element));
  };
  return candidates
    .filter((each) => (!holders.includes(each) || each.role === 'group') && speaksFor(each))
    .map((each) => ({
      each,
      kin: family.kinship(element, each),
      gap: distance(element, each) + (isControl(each) ? OTHER_LINE : 0),
    }))
    .sort((a, b) => b.kin - a.kin || a.gap - b.gap)[0]?.each;
}
