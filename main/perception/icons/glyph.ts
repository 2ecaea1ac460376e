import type { Ink } from '../ocr/engine.js';

/** The side of the square that the model looks at. */
export const GLYPH_EDGE = 24;
const DRAWN_EDGE = 22;
const PATCH = 4;
/** Out of 255. Another size or colour stays below it, and a stroke more or less, as between + and −, does not. */
export const SAME_PICTURE = 64;

/** Tightly cut ink in the middle of the model's square, in its own proportions, with its strongest pixel at 255. */
export function glyphOf({ width, height, data }: Ink): Uint8Array {
  const scale = DRAWN_EDGE / Math.max(width, height);
  const [across, down] = [taps(width, scale), taps(height, scale)];
  const rows = new Float32Array(height * GLYPH_EDGE);
  for (let y = 0; y < height; y++) {
    for (const { from, to, weight } of across) rows[y * GLYPH_EDGE + to]! += data[y * width + from]! * weight;
  }
  const square = new Float32Array(GLYPH_EDGE * GLYPH_EDGE);
  for (const { from, to, weight } of down) {
    for (let x = 0; x < GLYPH_EDGE; x++) square[to * GLYPH_EDGE + x]! += rows[from * GLYPH_EDGE + x]! * weight;
  }
  const gain = 255 / Math.max(1, ...square);
  return new Uint8Array(square.map((value) => value * gain + 0.5));
}

/** How much of each source pixel falls on each pixel of the square. */
function taps(length: number, scale: number): { from: number; to: number; weight: number }[] {
  const offset = (GLYPH_EDGE - length * scale) / 2;
  const list = [];
  for (let from = 0; from < length; from++) {
    const [start, end] = [offset + from * scale, offset + (from + 1) * scale];
    for (let to = Math.floor(start); to < end; to++) {
      list.push({ from, to, weight: Math.min(end, to + 1) - Math.max(start, to) });
    }
  }
  return list;
}

/** The greatest difference in any small patch, or something above `SAME_PICTURE`. */
export function distance(a: Uint8Array, b: Uint8Array): number {
  let worst = 0;
  // Patches that do not overlap tell most pictures apart, at a twelfth of the cost.
  for (const step of [PATCH, 1]) {
    for (let top = 0; top <= GLYPH_EDGE - PATCH && worst <= SAME_PICTURE; top += step) {
      for (let left = 0; left <= GLYPH_EDGE - PATCH; left += step) {
        let sum = 0;
        for (let y = top; y < top + PATCH; y++) {
          for (let at = y * GLYPH_EDGE + left; at < y * GLYPH_EDGE + left + PATCH; at++) sum += a[at]! - b[at]!;
        }
        worst = Math.max(worst, Math.abs(sum) / PATCH ** 2);
      }
    }
  }
  return worst;
}
