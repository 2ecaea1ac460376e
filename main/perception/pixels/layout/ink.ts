import type { Rect } from '../../../../native/contract/geometry.js';
import type { Bitmap } from '../../imaging/bitmap.js';
import { type Ink, INKED } from '../../ocr/engine.js';

const DIM = 0.7;
export const FAINTEST = 30;

/** How far each pixel is from the paper. */
export function liftInk({ width: stride, pixels }: Bitmap, bounds: Rect, paper: number): Ink {
  const { width, height } = bounds;
  const data = new Uint8Array(width * height);
  const [red, green, blue] = [paper & 255, (paper >> 8) & 255, (paper >> 16) & 255];
  for (let y = 0; y < height; y++) {
    for (let x = 0, from = (bounds.y + y) * stride + bounds.x; x < width; x++) {
      const pixel = pixels[from + x]!;
      if (pixel === paper) continue;
      const r = Math.abs((pixel & 255) - red);
      const g = Math.abs(((pixel >> 8) & 255) - green);
      const b = Math.abs(((pixel >> 16) & 255) - blue);
      data[y * width + x] = (r + 3 * g + b + 3 * Math.max(r, g, b)) >> 3;
    }
  }
  return { width, height, data };
}

/** Makes the strongest pixel full ink, and that of each dim word too, since a line may have several colours. */
export function normalise({ width, height, data }: Ink): void {
  const peaks = new Uint8Array(width + 1);
  for (let at = 0; at < data.length;) {
    for (let x = 0; x < width; x++, at++) if (data[at]! > peaks[x]!) peaks[x] = data[at]!;
  }
  const strongest = (from: number, to: number): number => {
    let peak = 1;
    for (let x = from; x < to; x++) if (peaks[x]! > peak) peak = peaks[x]!;
    return peak;
  };
  const overall = strongest(0, width);
  for (let from = 0, to = 1; from < width; from = to++) {
    while (to < width && (peaks[to]! > 0 || peaks[to - 1]! > 0 || peaks[to + 1]! > 0)) to++;
    const own = strongest(from, to);
    const gain = 255 / (to - from > height && own < DIM * overall && own > FAINTEST ? own : overall);
    for (let y = 0; y < height && gain > 1 && own > 1; y++) {
      for (let at = y * width + from; at < y * width + to; at++) data[at] = data[at]! * gain + 0.5;
    }
  }
}

/** The smallest rectangle around the ink, leaving out the columns from `skipFrom` to before `skipTo`. */
export function inkBounds({ width, height, data }: Ink, least = INKED, skipFrom = 0, skipTo = 0): Rect | undefined {
  let [left, right, top, bottom] = [width, -1, -1, -1];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (data[y * width + x]! < least || (x >= skipFrom && x < skipTo)) continue;
      if (x < left) left = x;
      if (x > right) right = x;
      if (top < 0) top = y;
      bottom = y;
    }
  }
  return top < 0 ? undefined : { x: left, y: top, width: right + 1 - left, height: bottom + 1 - top };
}

export function cutInk(ink: Ink, part: Rect): Ink {
  const data = new Uint8Array(part.width * part.height);
  for (let y = 0; y < part.height; y++) {
    const from = (part.y + y) * ink.width + part.x;
    data.set(ink.data.subarray(from, from + part.width), y * part.width);
  }
  return { width: part.width, height: part.height, data };
}

/** The share of a rectangle that is inked. */
export function coverage({ width, data }: Ink, part: Rect): number {
  let inked = 0;
  for (let y = part.y; y < part.y + part.height; y++) {
    for (let x = part.x; x < part.x + part.width; x++) if (data[y * width + x]! >= INKED) inked++;
  }
  return inked / Math.max(1, part.width * part.height);
}
