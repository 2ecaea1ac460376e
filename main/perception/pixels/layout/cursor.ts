import { bottom, type Rect, right } from '../../../../native/contract/geometry.js';
import { type Ink, INKED } from '../../ocr/engine.js';
import { coverage, inkBounds } from './ink.js';

const MIN_HEIGHT = 9;
const MIN_LONE_HEIGHT = 5;
/** How much a cursor's pixels may differ from each other. Letters have soft ends, and cursors do not. */
const EVEN = 24;

/** In its own heights, a cursor rises further than this above the letters, and the stem of a Hangul vowel does not. */
const HEADROOM = 0.1;

/** Takes a text cursor out of a line, so that the line reads the same while it blinks. */
export function eraseCursor(ink: Ink): void {
  const { width, height, data } = ink;
  if (height < (width > 2 ? MIN_HEIGHT : MIN_LONE_HEIGHT)) return;
  const lastRow = (height - 1) * width;
  const spansLine = (x: number): boolean => data[x]! >= INKED && Math.abs(data[x]! - data[lastRow + x]!) <= EVEN;
  for (let x = 0; x < width; x++) {
    if (!spansLine(x)) continue;
    const bar = { x, y: 0, width: 1, height };
    while (right(bar) < width && spansLine(right(bar)) && Math.abs(data[right(bar)]! - data[x]!) <= EVEN) bar.width++;
    x = right(bar) - 1;
    if ([bar.x - 1, right(bar)].some((side) => side >= 0 && side < width && data[side]! > EVEN)) continue;
    const rest = inkBounds(ink, INKED, bar.x, right(bar));
    if (rest?.y === 0) return;
    if (bar.width <= Math.max(2, height / 10) ? eraseCaret(ink, bar, rest) : eraseBlock(ink, bar, rest)) return;
  }
}

/** Whether the bar reaches below the baseline, where there is no other ink but a few descenders. */
function hangsBelow(ink: Ink, bar: Rect, rest: Rect): boolean {
  const feet = { x: 0, y: bar.height - 2, width: ink.width, height: 2 };
  const others = coverage(ink, feet) * ink.width - coverage(ink, { ...feet, x: bar.x, width: bar.width }) * bar.width;
  return bottom(rest) < bar.height - 1 || others <= 0.4 * coverage(ink, rest) * rest.width;
}

function eraseCaret(ink: Ink, bar: Rect, rest: Rect | undefined): boolean {
  if (coverage(ink, bar) < 1) return false;
  if (rest) {
    if (rest.y < HEADROOM * bar.height) return false;
    const at = (x: number, y: number): boolean => x >= 0 && x < ink.width && ink.data[y * ink.width + x]! >= INKED;
    const rows = Array.from({ length: bar.height }, (_, y) => y);
    // The stems of $, + and 中 are crossed, and those of l, h and J end on the baseline or in a hook.
    if (rows.some((y) => at(bar.x - 1, y) && at(right(bar), y))) return false;
    if (!hangsBelow(ink, bar, rest) || (bottom(rest) === bar.height && at(bar.x - 1, bar.height - 1))) return false;
    // A pipe between two words has room on both sides.
    const inside = rest.x < bar.x && right(rest) > right(bar);
    const near = [-2, -1, bar.width, bar.width + 1].some((dx) => rows.some((y) => at(bar.x + dx, y)));
    if (inside && !near) return false;
  }
  repaint(ink, bar, () => 0);
  return true;
}

/** A terminal's cursor is a filled cell with its letter inverted, or the outline of one. */
function eraseBlock(ink: Ink, cell: Rect, rest: Rect | undefined): boolean {
  if (cell.width < 0.35 * cell.height || cell.width > 0.7 * cell.height) return false;
  // The middle of a bold 8 is much like a cell, but has the rest of the digit close on both sides.
  if (
    rest &&
    (!hangsBelow(ink, cell, rest) || (rest.x < cell.x && right(rest) > right(cell) && rest.width < 2.5 * cell.width))
  )
    return false;
  const sides = [cell.x, right(cell) - 1].map((x) => coverage(ink, { ...cell, x, width: 1 }));
  const full = ink.data[cell.x]!;
  if (coverage(ink, cell) > (rest ? 0.68 : 0.95) && Math.max(...sides) === 1) {
    repaint(ink, cell, (value) => Math.max(0, full - value));
    return true;
  }
  const corners = [cell.x, right(cell) - 1].every((x) => ink.data[x] === ink.data[ink.width + x]);
  if (Math.min(...sides) < 1 || !corners || coverage(ink, cell) > 0.68) return false;
  repaint(ink, cell, (value, x, y) => (x > cell.x && x < right(cell) - 1 && y > 0 && y < cell.height - 1 ? value : 0));
  return true;
}

function repaint({ width, data }: Ink, part: Rect, paint: (value: number, x: number, y: number) => number): void {
  for (let y = part.y; y < bottom(part); y++) {
    for (let x = part.x; x < right(part); x++) data[y * width + x] = paint(data[y * width + x]!, x, y);
  }
}
