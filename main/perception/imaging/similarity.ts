import type { Frame } from '../../../native/contract/desktop.js';
import { bottom, containsRect, inflate, intersect, right, type Rect } from '../../../native/contract/geometry.js';
import { fill } from '../pictures.js';
import { PIXEL_BYTES } from '../../../native/frames/pixels.js';
import { compareFrames, type ChangedRegion } from './compare.js';

export interface SimilarityRequest {
  /** Two frames of one size, with their corners at 0, 0. The masks are painted on them. */
  before: Frame;
  after: Frame;
  masks: Rect[];
  /** Where a thin upright bar is a caret, and no change. */
  caretZones: Rect[];
}

export interface ScoredRegion {
  bounds: Rect;
  /** The SSIM of its least similar patch, from 0 to 1. */
  ssim: number;
}

/** Dithering and colour rounding move a channel by less than this. */
const TOLERANCE = 8;
const PATCH = 8;
const STRIDE = 4;
const CHANNELS = 3;
/** The stabilising constants of SSIM, for 8-bit channels. */
const C1 = (0.01 * 255) ** 2;
const C2 = (0.03 * 255) ** 2;
const CARET = { maxWidth: 3, minHeight: 12 };

/** Each region that changed, largest first. A mean over the picture would let a changed word vanish in it. */
export function scoreChanges({ before, after, masks, caretZones }: SimilarityRequest): ScoredRegion[] {
  for (const mask of masks) for (const frame of [before, after]) fill(frame, mask);
  return compareFrames(before, after, TOLERANCE)
    .regions.filter((region) => !isCaret(region, caretZones))
    .map(({ bounds }) => ({ bounds, ssim: leastSimilarity(before, after, bounds) }));
}

function isCaret({ bounds, pixels }: ChangedRegion, zones: readonly Rect[]): boolean {
  const isBar = bounds.width <= CARET.maxWidth && bounds.height >= CARET.minHeight && pixels >= bounds.height / 2;
  return isBar && zones.some((zone) => containsRect(zone, bounds));
}

function leastSimilarity(before: Frame, after: Frame, region: Rect): number {
  const around = intersect(inflate(region, STRIDE), before.bounds)!;
  let least = 1;
  for (let y = around.y; y < bottom(region); y += STRIDE) {
    for (let x = around.x; x < right(region); x += STRIDE) {
      const patch = intersect({ x, y, width: PATCH, height: PATCH }, before.bounds)!;
      // Each channel by itself, since red and green can be equally bright.
      for (let channel = 0; channel < CHANNELS; channel++) least = Math.min(least, ssim(before, after, patch, channel));
      if (least <= 0) return 0;
    }
  }
  return least;
}

function ssim(before: Frame, after: Frame, patch: Rect, channel: number): number {
  let [sumA, sumB, squares, products] = [0, 0, 0, 0];
  for (let y = patch.y; y < bottom(patch); y++) {
    for (let x = patch.x; x < right(patch); x++) {
      const at = (y * before.bounds.width + x) * PIXEL_BYTES + channel;
      const a = before.rgba[at]!;
      const b = after.rgba[at]!;
      sumA += a;
      sumB += b;
      squares += a * a + b * b;
      products += a * b;
    }
  }
  const count = patch.width * patch.height;
  const meanProduct = (sumA * sumB) / count ** 2;
  const meanSquares = (sumA ** 2 + sumB ** 2) / count ** 2;
  const luminance = (2 * meanProduct + C1) / (meanSquares + C1);
  return (luminance * (2 * (products / count - meanProduct) + C2)) / (squares / count - meanSquares + C2);
}
