import type { Frame } from '../../../native/contract/desktop.js';
import { intersect, type Rect, type Size } from '../../../native/contract/geometry.js';
import { PIXEL_BYTES, pixelsOf } from '../../../native/frames/pixels.js';

const COLOUR_SAMPLES = 997;

export type Colour = readonly [red: number, green: number, blue: number];

/** A frame's pixels, one number each, from its own top left corner. */
export interface Bitmap extends Size {
  pixels: Int32Array;
}

export function bitmapOf({ bounds, rgba }: Frame): Bitmap {
  return { width: bounds.width, height: bounds.height, pixels: pixelsOf(rgba, bounds.width * bounds.height) };
}

/** The nearest pixel, for a point outside. */
export function pixelAt({ width, height, pixels }: Bitmap, x: number, y: number): number {
  return pixels[Math.min(height - 1, Math.max(0, y)) * width + Math.min(width - 1, Math.max(0, x))]!;
}

/** The largest difference in any channel, from 0 to 255. */
export function contrast(a: number, b: number): number {
  return Math.max(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)),
  );
}

export function brightness(pixel: number): number {
  return ((pixel & 255) * 5 + ((pixel >> 8) & 255) * 9 + ((pixel >> 16) & 255) * 2) / 16;
}

export function blankFrame(bounds: Rect): Frame {
  return { bounds, rgba: new Uint8Array(bounds.width * bounds.height * PIXEL_BYTES) };
}

/** Copies the part of `source` that lies within `target`. */
export function paste(target: Frame, source: Frame): void {
  const shared = intersect(target.bounds, source.bounds);
  if (!shared) return;
  const offset = ({ bounds }: Frame, y: number): number =>
    ((y - bounds.y) * bounds.width + shared.x - bounds.x) * PIXEL_BYTES;
  for (let y = shared.y; y < shared.y + shared.height; y++) {
    const from = offset(source, y);
    target.rgba.set(source.rgba.subarray(from, from + shared.width * PIXEL_BYTES), offset(target, y));
  }
}

/** A copy of the part of a frame inside `region`. */
export function crop(frame: Frame, region: Rect): Frame {
  const part = blankFrame(intersect(frame.bounds, region) ?? { ...region, width: 0, height: 0 });
  paste(part, frame);
  return part;
}

/** The commonest colour among a sample of the pixels. */
export function dominantColour(frame: Frame): Colour {
  const { pixels } = bitmapOf(frame);
  const counts = new Map<number, number>();
  const step = Math.ceil(pixels.length / COLOUR_SAMPLES);
  for (let at = 0; at < pixels.length; at += step) counts.set(pixels[at]!, (counts.get(pixels[at]!) ?? 0) + 1);
  const [pixel] = [...counts].reduce((best, each) => (each[1] > best[1] ? each : best));
  return [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
}
