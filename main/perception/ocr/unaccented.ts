import { type Ink, INKED, type Reading } from './engine.js';

type Letter = NonNullable<Reading['letters']>[number];

/** The rows of the small letters' tops, and the first row below the baseline. */
interface Zones {
  top: number;
  base: number;
}

const MARKED = /[acegnorsuyz]/;
const OVERHANGING = /[FTVWYf]/;
/** As ß and ó are read. */
const MISREAD = /[a-z][B06]|[06][a-z]/;
/** The ink that counts as a mark, out of 255. */
const MARK = 70;
/** Against the small letters' height. An accent on a capital goes beyond it. */
const TALLEST = 1.52;
/** In pixels: how far a dot may lie off its stem, and how much wider it may be. */
const DOT = { shift: 0.2, spread: 0.3 };

function zonesOf({ width, height, data }: Ink): Zones {
  const sums = Array.from({ length: height + 1 }, (_, y) =>
    data.subarray(y * width, (y + 1) * width).reduce((sum, value) => sum + value, 0),
  );
  const steepest = (from: number, to: number, sign: number): number => {
    let best = Math.max(1, Math.round(from));
    const rise = (y: number): number => sign * (sums[y]! - sums[y - 1]!);
    for (let y = best; y <= to; y++) if (rise(y) > rise(best)) best = y;
    return best;
  };
  return { top: steepest(0.14 * height, 0.45 * height, 1), base: steepest(0.68 * height, height, -1) };
}

/** The ink of some rows around a column: its strongest pixel, its middle and how far it spreads. */
function inkAt(
  ink: Ink,
  x: number,
  reach: number,
  from: number,
  to: number,
): { peak: number; middle: number; spread: number } {
  let [peak, mass, first, second] = [0, 0, 0, 0];
  for (let y = Math.max(0, from); y < Math.min(ink.height, to); y++) {
    for (let at = Math.max(0, Math.round(x - reach)); at <= Math.min(ink.width - 1, Math.round(x + reach)); at++) {
      const value = ink.data[y * ink.width + at]!;
      [peak, mass, first, second] = [Math.max(peak, value), mass + value, first + value * at, second + value * at * at];
    }
  }
  const middle = first / mass;
  return { peak, middle, spread: Math.sqrt(Math.max(0, second / mass - middle * middle)) };
}

/** The connected pieces of ink that begin in the given rows, each as its pixels. */
function piecesIn({ width, data }: Ink, from: number, to: number, least: number, limit = data.length): number[][] {
  const seen = new Uint8Array(limit).fill(1, 0, from * width);
  const pieces = [];
  for (let start = from * width; start < to * width; start++) {
    if (seen[start] !== 0 || data[start]! < least) continue;
    const piece = [start];
    seen[start] = 1;
    for (const at of piece) {
      const x = at % width;
      for (let row = at - width; row <= at + width; row += width) {
        for (let next = x > 0 ? row - 1 : row; next <= (x < width - 1 ? row + 1 : row); next++) {
          if (seen[next] !== 0 || data[next]! < least) continue;
          seen[next] = 1;
          piece.push(next);
        }
      }
    }
    pieces.push(piece);
  }
  return pieces;
}

/** Whether a mark is the dot of an i or a j. An acute lies to the right of its stem, and other accents are wider. */
function isDot(piece: readonly number[], ink: Ink, { top }: Zones): boolean {
  const columns = piece.map((at) => at % ink.width);
  const [left, right] = [Math.min(...columns), Math.max(...columns)];
  const [x, reach] = [(left + right) / 2, (right - left) / 2 + 1];
  const [dot, stem] = [inkAt(ink, x, reach, 0, top - 1), inkAt(ink, x, reach, top + 1, top + 3)];
  return dot.middle - stem.middle <= DOT.shift && dot.spread - stem.spread <= DOT.spread;
}

/** Whether the letters that were read account for all the ink above and below the small ones. */
export function isUnaccented({ text, letters = [] }: Reading, ink: Ink): boolean {
  const zones = zonesOf(ink);
  const { top, base } = zones;
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (MISREAD.test(text) || base > TALLEST * (base - top)) return false;
  const loose = piecesIn(ink, 0, top - 1, INKED).filter((piece) => Math.max(...piece) < top * ink.width);
  const heads = piecesIn(ink, 0, top - 1, MARK, (top - 1) * ink.width);
  const tails = piecesIn(ink, base + 1, ink.height, MARK);
  const isMarked = ({ text: letter, x }: Letter, at: number): boolean =>
    MARKED.test(letter) &&
    !OVERHANGING.test(letters[at - 1]?.text ?? '') &&
    inkAt(ink, x - 0.5, 0.12 * (base - top), 0, top - 1).peak >= MARK;
  return (
    loose.length === count(/[ij]/g) &&
    loose.every((piece) => isDot(piece, ink, zones)) &&
    heads.length <= count(/[A-Zbdfhijklt\d]/g) + count(/[HKMNUVWXY]/g) + count(/W/g) &&
    tails.length <= count(/[gjpqyQJ,;@_]/g) &&
    !letters.some(isMarked)
  );
}
