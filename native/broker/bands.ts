import type { Rect } from '../contract/geometry.js';

/** A 1440p screen is one band. */
const BAND_PIXELS = 3_700_000;

/** The parts in which a region is grabbed, so that the buffers for it stay small however large the screen is. */
export function bandsOf(region: Rect): Rect[] {
  const step = Math.max(1, Math.floor(BAND_PIXELS / region.width));
  return Array.from({ length: Math.ceil(region.height / step) }, (_, index) => ({
    ...region,
    y: region.y + index * step,
    height: Math.min(step, region.height - index * step),
  }));
}
