import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Frame } from '../../../native/contract/desktop.js';
import type { Size } from '../../../native/contract/geometry.js';
import { COLOUR, PIXEL_BYTES, pixelsOf } from '../../../native/frames/pixels.js';

/** The shares in one pixel add up to this, which leaves room to weigh two channels in one multiplication. */
const WHOLE = 256;
const OUTER = 0x00ff00ff;
const MIDDLE = 0x0000ff00;
const HALVES = { outer: 0x00800080, middle: 0x00008000 };
/** The thread is given up after about this many pixels. */
const SLICE = 1 << 20;

/** For each place of the result, where its shares begin; for each share, its source and its weight. */
interface Shares {
  starts: Int32Array;
  sources: Int32Array;
  weights: Int32Array;
}

/** An opaque frame at a smaller size, each pixel the mean of the area that it covers. It takes half the time of sharp. */
export async function shrink({ bounds, rgba }: Frame, size: Size): Promise<Uint8Array> {
  const pixels = pixelsOf(rgba, bounds.width * bounds.height);
  const [across, down] = [sharesOf(bounds.width, size.width), sharesOf(bounds.height, size.height)];
  const result = Buffer.allocUnsafeSlow(size.width * size.height * PIXEL_BYTES);
  const target = pixelsOf(result, size.width * size.height);
  const [outer, middle] = [new Int32Array(bounds.width), new Int32Array(bounds.width)];
  for (let y = 0, done = 0; y < size.height; y++) {
    outer.fill(HALVES.outer);
    middle.fill(HALVES.middle);
    for (let share = down.starts[y]!; share < down.starts[y + 1]!; share++, done += bounds.width) {
      addRow(pixels, down.sources[share]! * bounds.width, down.weights[share]!, outer, middle);
    }
    narrowRow(outer, middle, across, target.subarray(y * size.width, (y + 1) * size.width));
    if (done > SLICE) done = await nextTurn(0);
  }
  return result;
}

function sharesOf(from: number, to: number): Shares {
  const [starts, sources, weights] = [[0], [] as number[], [] as number[]];
  for (let place = 0; place < to; place++) {
    let given = 0;
    for (let source = Math.floor((place * from) / to); given < WHOLE; source++) {
      const covered = Math.min(WHOLE, Math.round((((source + 1) * to - place * from) / from) * WHOLE));
      if (covered === given) continue;
      sources.push(source);
      weights.push(covered - given);
      given = covered;
    }
    starts.push(sources.length);
  }
  return { starts: Int32Array.from(starts), sources: Int32Array.from(sources), weights: Int32Array.from(weights) };
}

function addRow(pixels: Int32Array, from: number, weight: number, outer: Int32Array, middle: Int32Array): void {
  for (let x = 0; x < outer.length; x++) {
    const pixel = pixels[from + x]!;
    outer[x] = (outer[x]! + Math.imul(pixel & OUTER, weight)) | 0;
    middle[x] = (middle[x]! + Math.imul(pixel & MIDDLE, weight)) | 0;
  }
}

function narrowRow(outer: Int32Array, middle: Int32Array, { starts, sources, weights }: Shares, row: Int32Array): void {
  for (let x = 0, share = 0; x < row.length; x++) {
    let redAndBlue = HALVES.outer;
    let green = HALVES.middle;
    for (const end = starts[x + 1]!; share < end; share++) {
      const source = sources[share]!;
      redAndBlue = (redAndBlue + Math.imul((outer[source]! >> 8) & OUTER, weights[share]!)) | 0;
      green = (green + Math.imul((middle[source]! >> 8) & MIDDLE, weights[share]!)) | 0;
    }
    row[x] = ~COLOUR | ((redAndBlue >> 8) & OUTER) | ((green >> 8) & MIDDLE);
  }
}
