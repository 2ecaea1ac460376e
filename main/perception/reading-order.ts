import { bottom, type Rect } from '../../native/contract/geometry.js';

/** Rows from the top, and each row from the left. Items in one place keep their order. */
export function inReadingOrder<T>(items: readonly T[], boundsOf: (item: T) => Rect): T[] {
  if (items.length < 2) return [...items];
  const rows: { top: number; bottom: number; members: T[] }[] = [];
  for (const item of items.toSorted((a, b) => boundsOf(a).y - boundsOf(b).y)) {
    const bounds = boundsOf(item);
    const row = rows.at(-1);
    // A row is as low as its shortest member, so that one tall item does not swallow the rows beside it.
    if (row && bounds.y + Math.min(bounds.height, row.bottom - row.top) / 2 <= row.bottom) {
      row.members.push(item);
      row.bottom = Math.min(row.bottom, bottom(bounds));
    } else {
      rows.push({ top: bounds.y, bottom: bottom(bounds), members: [item] });
    }
  }
  return rows.flatMap((row) => row.members.sort((a, b) => boundsOf(a).x - boundsOf(b).x));
}
