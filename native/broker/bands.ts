import { area, type Rect } from '../contract/geometry.js';

/** A 1440p screen is grabbed whole. Several buffers of a band's size are in use at once. */
const PIXELS = { whole: 3_700_000, band: 800_000 };

/** The parts in which a region is grabbed, so that the buffers for it stay small however large the screen is. */
export function bandsOf(region: Rect): Rect[] {
  const pixels = area(region) <= PIXELS.whole ? PIXELS.whole : PIXELS.band;
  const step = Math.max(1, Math.floor(pixels / region.width));
  return Array.from({ length: Math.ceil(region.height / step) }, (_, index) => ({
    ...region,
    y: region.y + index * step,
    height: Math.min(step, region.height - index * step),
  }));
}
