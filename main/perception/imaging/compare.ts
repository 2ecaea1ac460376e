import type { Frame } from '../../../native/contract/desktop.js';
import { enclose, type Rect, union } from '../../../native/contract/geometry.js';
import { bitmapOf, contrast } from './bitmap.js';

export interface ChangedRegion {
  bounds: Rect;
  pixels: number;
}

export interface Comparison {
  pixels: number;
  /** Tight around every changed pixel, from the images' corner; empty for none. */
  bounds: Rect;
  /** Largest first. */
  regions: ChangedRegion[];
}

/** Changes in neighbouring tiles are one region. */
const TILE = 16;

/** Every pixel of two frames of one size. One has changed when a channel differs by more than `tolerance`. */
export function compareFrames(before: Frame, after: Frame, tolerance: number): Comparison {
  const { width, height, pixels: a } = bitmapOf(before);
  const b = bitmapOf(after).pixels;
  // One spare column keeps a tile at the right edge from being a neighbour of the next row's first.
  const columns = Math.ceil(width / TILE) + 1;
  const tiles = new Map<number, ChangedRegion>();
  for (let y = 0; y < height; y++) {
    for (let left = 0; left < width; left += TILE) {
      let first = -1;
      let last = -1;
      let pixels = 0;
      for (let x = left, at = y * width + left; x < left + TILE && x < width; x++, at++) {
        if (a[at] === b[at] || contrast(a[at]!, b[at]!) <= tolerance) continue;
        if (pixels++ === 0) first = x;
        last = x;
      }
      if (pixels === 0) continue;
      const index = Math.floor(y / TILE) * columns + left / TILE;
      const bounds = { x: first, y, width: last + 1 - first, height: 1 };
      tiles.set(index, joined({ bounds, pixels }, tiles.get(index)));
    }
  }

  const regions: ChangedRegion[] = [];
  const steps = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => down * columns + across));
  for (const start of tiles.keys()) {
    let region: ChangedRegion | undefined;
    for (const pending = [start]; pending.length > 0;) {
      const index = pending.pop()!;
      const tile = tiles.get(index);
      if (!tile) continue;
      tiles.delete(index);
      region = joined(tile, region);
      for (const step of steps) if (tiles.has(index + step)) pending.push(index + step);
    }
    regions.push(region!);
  }
  return {
    pixels: regions.reduce((sum, { pixels }) => sum + pixels, 0),
    bounds: enclose(regions.map(({ bounds }) => bounds)),
    regions: regions.sort((one, other) => other.pixels - one.pixels),
  };
}

function joined(one: ChangedRegion, other: ChangedRegion | undefined): ChangedRegion {
  return other ? { bounds: union(one.bounds, other.bounds), pixels: one.pixels + other.pixels } : one;
}
