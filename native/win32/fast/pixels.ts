import type { Bitmap } from '../../contract/backend.js';
import type { RawFrame } from '../../contract/display.js';
import { area, bottom, intersect, type Rect, type Size } from '../../contract/geometry.js';
import { COLOUR, PIXEL_BYTES, pixelsOf } from '../../frames/pixels.js';
import { ROTATION } from './api/direct3d.tables.js';

/** A duplicated frame lies as the monitor scans it out. This turns it the way the desktop lies. */
export function upright(bitmap: Bitmap, rotation: number): Bitmap {
  const { width: across, height: down } = bitmap;
  const walks: Record<number, Size & { first: number; right: number; below: number }> = {
    [ROTATION.ROTATE90]: { width: down, height: across, first: (down - 1) * across, right: -across, below: 1 },
    [ROTATION.ROTATE180]: { width: across, height: down, first: down * across - 1, right: -1, below: -across },
    [ROTATION.ROTATE270]: { width: down, height: across, first: across - 1, right: across, below: -1 },
  };
  if (!walks[rotation]) return bitmap;
  const { width, height, first, right, below } = walks[rotation];
  const source = pixelsOf(bitmap.bgra, area(bitmap));
  const target = new Uint32Array(source.length);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = first + y * below; x < width; x++, from += right) target[to++] = source[from]!;
  }
  return { width, height, bgra: new Uint8Array(target.buffer) };
}

/** That region of the frames; black where none lies. */
export function compose(region: Rect, frames: readonly RawFrame[]): RawFrame {
  const bgra = new Uint8Array(area(region) * PIXEL_BYTES);
  const offset = (rect: Rect, x: number, y: number): number => ((y - rect.y) * rect.width + x - rect.x) * PIXEL_BYTES;
  for (const frame of frames) {
    const shared = intersect(frame.bounds, region);
    if (!shared) continue;
    for (let y = shared.y; y < bottom(shared); y++) {
      const from = offset(frame.bounds, shared.x, y);
      bgra.set(frame.bgra.subarray(from, from + shared.width * PIXEL_BYTES), offset(region, shared.x, y));
    }
  }
  return { bounds: region, bgra };
}

/** Alpha is not compared. */
export function sameColours(one: Uint8Array, other: Uint8Array): boolean {
  if (one.length !== other.length) return false;
  const [a, b] = [pixelsOf(one, one.length / PIXEL_BYTES), pixelsOf(other, one.length / PIXEL_BYTES)];
  for (let index = 0; index < a.length; index++) if ((a[index]! ^ b[index]!) & COLOUR) return false;
  return true;
}

export function blackShare(bgra: Uint8Array): number {
  const pixels = pixelsOf(bgra, bgra.length / PIXEL_BYTES);
  let black = 0;
  for (let index = 0; index < pixels.length; index++) if ((pixels[index]! & COLOUR) === 0) black++;
  return black / pixels.length;
}
