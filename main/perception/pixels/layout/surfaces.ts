import type { Rect } from '../../../../native/contract/geometry.js';
import { type Bitmap, contrast } from '../../imaging/bitmap.js';
import { Runs } from './runs.js';

/** Colours this close are one, which takes in gradients and a codec's noise. */
const FLAT = 8;
const MIN_AREA = 60;
/** No stroke of a letter is this large. */
const PANEL_AREA = 5000;
const PANEL_THICKNESS = 3;
const MIN_BOX_HEIGHT = 9;
const MIN_WIDE_BOX = 24;
const MIN_SQUARE_BOX = 14;
const MIN_TILE = 24;
const MAX_EMPTY_MARKER = 44;
export const NO_GROUND = -1;

/** A connected area of one colour that things are drawn on: a page, a panel, a button's face. */
export interface Ground extends Rect {
  /** Whether it is a rectangle, with corners that may be round. */
  box: boolean;
  round: boolean;
}

export interface Surfaces {
  /** Runs of one colour, which is their value. They cover the image. */
  runs: Runs;
  /** For each run, an index into `grounds`, or `NO_GROUND`. */
  groundOf: Int32Array;
  grounds: Ground[];
}

interface Tally {
  left: number;
  right: number;
  top: number;
  area: number;
  /** The area with its holes filled, row by row. */
  hull: number;
  topCover: number;
  row: number;
  rowCover: number;
  rowEnd: number;
}

export function findSurfaces(bitmap: Bitmap): Surfaces {
  const runs = flatRuns(bitmap);
  const labels = runs.components(0, (a, b) => a === b || contrast(a, b) <= FLAT);
  const grounds: Ground[] = [];
  const groundOf = new Int32Array(runs.count).fill(NO_GROUND);
  for (const [label, tally] of tallySurfaces(runs, labels)) {
    const ground = asGround(tally, bitmap);
    if (ground) groundOf[label] = grounds.push(ground) - 1;
  }
  for (let run = 0; run < runs.count; run++) groundOf[run] = groundOf[labels[run]!]!;
  const surfaces = { runs, groundOf, grounds };
  reclaimLetters(surfaces);
  return surfaces;
}

/** In inverse video, a letter that reaches the edge of its bar is of one piece with the page around the bar. */
function reclaimLetters({ runs, groundOf, grounds }: Surfaces): void {
  for (let y = 0; y < runs.height; y++) {
    for (let run = runs.rows[y]!; run < runs.rows[y + 1]! - 2; run++) {
      if (groundOf[run] === NO_GROUND) continue;
      const bar = grounds[groundOf[run]!]!;
      if (!bar.box || bar.height > MAX_EMPTY_MARKER) continue;
      let next = run + 1;
      while (
        next < runs.rows[y + 1]! &&
        groundOf[next] !== groundOf[run] &&
        runs.end[next]! - runs.end[run]! <= bar.height
      )
        next++;
      if (next === runs.rows[y + 1] || groundOf[next] !== groundOf[run]) continue;
      for (let between = run + 1; between < next; between++) {
        const ground = groundOf[between]!;
        if (ground !== NO_GROUND && grounds[ground]!.height > bar.height) groundOf[between] = NO_GROUND;
      }
    }
  }
}

function flatRuns({ width, height, pixels }: Bitmap): Runs {
  const runs = new Runs(height);
  for (let y = 0; y < height; y++) {
    const row = y * width;
    const rowEnd = row + width;
    for (let from = row; from < rowEnd;) {
      const anchor = pixels[from]!;
      let to = from + 1;
      for (let last = anchor; to < rowEnd; to++) {
        while (to < rowEnd && pixels[to] === last) to++;
        if (to === rowEnd) break;
        const pixel = pixels[to]!;
        // A run follows a slow gradient, but not the steeper ramp of a blurred edge.
        if (contrast(pixel, to - from > FLAT ? pixels[to - FLAT]! : anchor) > FLAT) break;
        last = pixel;
      }
      runs.add(from - row, to - row, pixels[(from + to) >> 1]!);
      from = to;
    }
    runs.endRow(y);
  }
  return runs;
}

function tallySurfaces(runs: Runs, labels: Int32Array): Map<number, Tally> {
  const areas = new Int32Array(runs.count);
  for (let run = 0; run < runs.count; run++) areas[labels[run]!]! += runs.end[run]! - runs.start[run]!;
  const tallies = new Map<number, Tally>();
  for (let y = 0; y < runs.height; y++) {
    for (let run = runs.rows[y]!; run < runs.rows[y + 1]!; run++) {
      const label = labels[run]!;
      const area = areas[label]!;
      if (area < MIN_AREA) continue;
      const start = runs.start[run]!;
      const end = runs.end[run]!;
      let tally = tallies.get(label);
      if (!tally) {
        tally = { left: start, right: end, top: y, area, hull: 0, topCover: 0, row: -1, rowCover: 0, rowEnd: 0 };
        tallies.set(label, tally);
      }
      if (tally.row !== y) [tally.row, tally.rowCover, tally.rowEnd] = [y, 0, start];
      tally.hull += end - tally.rowEnd;
      tally.rowEnd = end;
      tally.rowCover += end - start;
      if (y === tally.top) tally.topCover = tally.rowCover;
      tally.left = Math.min(tally.left, start);
      tally.right = Math.max(tally.right, end);
    }
  }
  return tallies;
}

function asGround(tally: Tally, image: Bitmap): Ground | undefined {
  const { area, hull } = tally;
  const width = tally.right - tally.left;
  const height = tally.row + 1 - tally.top;
  const fullness = hull / (width * height);
  const flatEnds = Math.min(tally.topCover, tally.rowCover) >= Math.max(0.3 * width, 0.8 * (width - height));
  const wide = width >= Math.max(MIN_WIDE_BOX, 1.4 * height) && flatEnds && fullness > 0.82 && area > 0.45 * hull;
  // A bold letter is as full as a small key, but its holes are larger. An empty square is left to be a checkbox.
  // No letter is a whole square, so one of those may have a large icon on it.
  const isTile =
    Math.min(width, height) >= MIN_TILE &&
    Math.abs(width - height) <= 0.15 * height &&
    fullness > 0.96 &&
    Math.min(tally.topCover, tally.rowCover) >= 0.65 * width;
  const square =
    Math.min(width, height) >= MIN_SQUARE_BOX &&
    width >= 0.75 * height &&
    fullness > 0.75 &&
    area > (isTile ? 0.62 : 0.8) * hull &&
    (area < hull || height > MAX_EMPTY_MARKER);
  const panel = area >= PANEL_AREA && area >= PANEL_THICKNESS * (width + height) * 2;
  const page = width === image.width && height === image.height && area > 0.3 * hull;
  const box = height >= MIN_BOX_HEIGHT && (wide || square || (panel && flatEnds && fullness > 0.9 && area > hull / 2));
  return box || panel || page ? { x: tally.left, y: tally.top, width, height, box, round: fullness < 0.86 } : undefined;
}
