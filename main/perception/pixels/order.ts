import { bottom, center, enclose, type Rect, right } from '../../../native/contract/geometry.js';

interface Placed {
  bounds: Rect;
}

const MIN_GUTTER = 12;
const MIN_COLUMN = 3;
const ALIGNED_PX = 3;

/** Rows from the top, each from the left. Columns whose rows do not line up, such as a sidebar, are read in turn. */
export function inColumnOrder<Item extends Placed>(items: readonly Item[]): Item[] {
  const bands = splitAtGaps(items, (rect) => [rect.y, bottom(rect)], 0);
  const ordered: Item[] = [];
  for (let from = 0; from < bands.length;) {
    let block = bands[from++]!;
    // A block grows for as long as a gutter runs all the way through it.
    let cover = columnsOf(block).map(outline);
    while (from < bands.length) {
      const grown = columnsOf<Placed>([...cover, ...bands[from]!]).map(outline);
      if (grown.length < 2) break;
      cover = grown;
      block = block.concat(bands[from++]!);
    }
    const columns = columnsOf(block);
    const cut = columns.findIndex((_, at) => areIndependent(columns.slice(0, at).flat(), columns.slice(at).flat()));
    const parts = cut < 0 ? [] : [columns.slice(0, cut).flat(), columns.slice(cut).flat()];
    ordered.push(...(cut < 0 ? byRows(block) : parts.flatMap(inColumnOrder)));
  }
  return ordered;
}

const outline = (items: Placed[]): Placed => ({ bounds: enclose(items.map(({ bounds }) => bounds)) });

function columnsOf<Item extends Placed>(items: readonly Item[]): Item[][] {
  return splitAtGaps(items, (rect) => [rect.x, right(rect)], MIN_GUTTER);
}

function splitAtGaps<Item extends Placed>(
  items: readonly Item[],
  extent: (rect: Rect) => [number, number],
  gap: number,
): Item[][] {
  const groups: Item[][] = [];
  let reached = -Infinity;
  for (const item of items.toSorted((a, b) => extent(a.bounds)[0] - extent(b.bounds)[0])) {
    const [start, end] = extent(item.bounds);
    if (start >= reached + gap) groups.push([]);
    groups.at(-1)!.push(item);
    reached = Math.max(reached, end);
  }
  return groups;
}

function areIndependent(left: readonly Placed[], rest: readonly Placed[]): boolean {
  const [fewer, more] = left.length < rest.length ? [left, rest] : [rest, left];
  if (fewer.length < MIN_COLUMN) return false;
  const rows = new Set(more.map(({ bounds }) => center(bounds).y));
  const offsets = Array.from({ length: 2 * ALIGNED_PX + 1 }, (_, index) => index - ALIGNED_PX);
  const aligned = fewer.filter(({ bounds }) => offsets.some((dy) => rows.has(center(bounds).y + dy)));
  return aligned.length < 0.7 * fewer.length;
}

/** Whether the middle of the lower one lies within the height of the other. */
export function onOneRow(a: Rect, b: Rect): boolean {
  const [low, tall] = a.height < b.height ? [a, b] : [b, a];
  return center(low).y >= tall.y && center(low).y < bottom(tall);
}

function byRows<Item extends Placed>(items: readonly Item[]): Item[] {
  const rows: Item[][] = [];
  for (const item of items.toSorted((a, b) => center(a.bounds).y - center(b.bounds).y || a.bounds.x - b.bounds.x)) {
    const row = rows.at(-1);
    if (row && onOneRow(row[0]!.bounds, item.bounds)) row.push(item);
    else rows.push([item]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.bounds.x - b.bounds.x));
}
