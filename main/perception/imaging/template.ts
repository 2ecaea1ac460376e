import type { Frame } from '../../../native/contract/desktop.js';
import { area, intersect, type Rect } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import { type Bitmap, bitmapOf, crop } from './bitmap.js';
import { planeOf } from './plane.js';
import { type Match, Pyramid } from './pyramid.js';

export interface TemplateSearch {
  image: Frame;
  template: Frame;
  minScale: number;
  maxScale: number;
  /** The least score, from 0 to 1. */
  threshold: number;
}

const SCALE_STEP = 2 ** (1 / 6);
/** Shrunk further than this, a template matches anything. */
const MIN_EDGE = 7;
const MAX_OVERLAP = 0.3;
/** How far a score may still rise between a coarse level and the full image. */
const HOPE = 0.2;
const CHANNEL_SHIFTS = [0, 8, 16];
/** Mean colours may differ by this much for nothing, and by three times as much for half of the score. */
const COLOUR_SLACK = 24;

/** Every place where the template shows, best first, without overlaps. */
export async function findTemplate(search: TemplateSearch, deadline: Deadline): Promise<Match[]> {
  const pyramid = new Pyramid(planeOf(bitmapOf(search.image)), planeOf(bitmapOf(search.template)));
  const scales = scalesFor(search);
  const range = [Math.min(...scales), Math.max(...scales)] as const;
  let found: Match[] = [];
  for (const [done, scale] of scales.entries()) {
    deadline.progress(done, scales.length, 'Searching');
    const level = pyramid.coarseLevel(scale);
    for (let match of await pyramid.peaks(scale, level, deadline)) {
      if (found.some((other) => other.score > 0.98 && overlap(other, match) > 0.6)) continue;
      for (let finer = level; finer > 0 || match.score < 0; finer -= 2) {
        match = pyramid.climb(match, Math.max(0, finer - 2), range);
        if (match.score < search.threshold - HOPE) break;
      }
      if (match.score >= search.threshold)
        found.push({ ...match, score: match.score * colourFit(search, match.bounds) });
    }
    found = withoutOverlaps(found.filter(({ score }) => score >= search.threshold));
  }
  return found;
}

/** Nearest to the template's own size first. */
function scalesFor({ image, template, minScale, maxScale }: TemplateSearch): number[] {
  const { width, height } = template.bounds;
  const least = Math.max(minScale, Math.min(1, maxScale, MIN_EDGE / Math.min(width, height)));
  const most = Math.min(maxScale, image.bounds.width / width, image.bounds.height / height);
  if (most < least) throw new ToolError('invalid_argument', 'The template is larger than the image at every scale.');
  const step = (scale: number): number => Math.round(Math.log(scale) / Math.log(SCALE_STEP));
  const between = Array.from(
    { length: step(most) - step(least) + 1 },
    (_, index) => SCALE_STEP ** (step(least) + index),
  );
  const scales = new Set([least, most, ...between.filter((scale) => scale > least && scale < most)]);
  return [...scales].sort((a, b) => Math.abs(Math.log(a)) - Math.abs(Math.log(b)));
}

function overlap(a: Match, b: Match): number {
  const shared = intersect(a.bounds, b.bounds);
  return shared ? area(shared) / Math.min(area(a.bounds), area(b.bounds)) : 0;
}

function withoutOverlaps(matches: Match[]): Match[] {
  const kept: Match[] = [];
  for (const match of matches.sort((a, b) => b.score - a.score)) {
    if (kept.every((other) => overlap(other, match) <= MAX_OVERLAP)) kept.push(match);
  }
  return kept;
}

/** Correlation sees only form, so this tells a red light from a green one. */
function colourFit({ image, template }: TemplateSearch, bounds: Rect): number {
  const part = bitmapOf(crop({ ...image, bounds: { ...image.bounds, x: 0, y: 0 } }, bounds));
  const mean = ({ pixels }: Bitmap, shift: number): number =>
    pixels.reduce((sum, pixel) => sum + ((pixel >> shift) & 255), 0) / pixels.length;
  const wanted = bitmapOf(template);
  const apart = Math.max(...CHANNEL_SHIFTS.map((shift) => Math.abs(mean(part, shift) - mean(wanted, shift))));
  return 1 - Math.min(1, Math.max(0, apart - COLOUR_SLACK) / (4 * COLOUR_SLACK));
}
