import { createHash } from 'node:crypto';
import type { Frame, RawFrame } from '../contract/display.js';
import type { Rect } from '../contract/geometry.js';
import { COLOUR, PIXEL_BYTES, pixelsOf, swapRedAndBlue } from './pixels.js';

const LENGTH = 22;
const BAND_HEIGHT = 32;
/** A run's length takes the place of its pixel's fourth byte. */
const LONGEST_RUN = 256;

/** Room for one band's runs. */
let runs = new Int32Array(0);

/** A frame without its pixels: the digest of each band of rows, from the top. */
export interface FrameDigests {
  bounds: Rect;
  bands: string[];
}

/** 132 bits of SHA-256. Equal digests are taken to mean equal content. */
export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('base64').slice(0, LENGTH);
}

/** They share the frame's memory. */
export function bandsOf({ bounds, rgba }: Frame): Frame[] {
  const stride = rgba.length / bounds.height;
  return Array.from({ length: Math.ceil(bounds.height / BAND_HEIGHT) }, (_, index) => {
    const top = index * BAND_HEIGHT;
    const height = Math.min(BAND_HEIGHT, bounds.height - top);
    return {
      bounds: { ...bounds, y: bounds.y + top, height },
      rgba: rgba.subarray(top * stride, (top + height) * stride),
    };
  });
}

export function digestsOf(frame: Frame | RawFrame): FrameDigests {
  const { bounds } = frame;
  const bands = Array.from({ length: Math.ceil(bounds.height / BAND_HEIGHT) }, (_, index) => bandDigest(frame, index));
  return { bounds, bands };
}

/** The same for either order of colours. A screen is mostly flat, so its runs are far less to hash than its pixels. */
export function bandDigest(frame: Frame | RawFrame, index: number): string {
  const { width, height } = frame.bounds;
  const [top, stride] = [index * BAND_HEIGHT, width * PIXEL_BYTES];
  const rows = Math.min(BAND_HEIGHT, height - top);
  const whole = 'rgba' in frame ? frame.rgba : frame.bgra;
  const bytes = Buffer.from(whole.buffer, whole.byteOffset + top * stride, rows * stride);
  const pixels = pixelsOf(bytes, rows * width);
  if (runs.length < pixels.length) runs = new Int32Array(pixels.length);
  let [start, end] = [0, 0];
  for (let row = 0; row < rows; row++) {
    const at = row * stride;
    const repeats = row > 0 && bytes.compare(bytes, at - stride, at, at, at + stride) === 0;
    if (repeats) runs.copyWithin(end, start, end);
    [start, end] = [end, repeats ? 2 * end - start : writeRuns(pixels, row * width, width, end, 'bgra' in frame)];
  }
  return digest(new Uint8Array(runs.buffer, 0, end * PIXEL_BYTES));
}

/** Writes one row's runs from `at` on, and gives where they end. */
function writeRuns(pixels: Int32Array, from: number, width: number, at: number, swapped: boolean): number {
  for (const end = from + width; from < end;) {
    const pixel = pixels[from]!;
    const limit = Math.min(end, from + LONGEST_RUN);
    let next = from + 1;
    while (next < limit && ((pixels[next]! ^ pixel) & COLOUR) === 0) next++;
    runs[at++] = (swapped ? swapRedAndBlue(pixel) : pixel & COLOUR) | ((next - from - 1) << 24);
    from = next;
  }
  return at;
}
