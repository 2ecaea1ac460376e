import { bottom, enclose, type Rect, right, union } from '../../../../native/contract/geometry.js';
import type { Glyph } from './glyphs.js';

/** Glyphs on one ground that stand in a row, not far apart. */
export interface Band {
  bounds: Rect;
  glyphs: Glyph[];
}

/** In heights of the band: the widest gap that a space in a fixed-width font leaves. */
const REACH = 2;
const MIN_LETTER = 5;
const MAX_STACKED_WIDTH = 48;
const BUCKET_SHIFT = 4;

export const gapX = (a: Rect, b: Rect): number => Math.max(a.x - right(b), b.x - right(a));
export const gapY = (a: Rect, b: Rect): number => Math.max(a.y - bottom(b), b.y - bottom(a));

/** Tall glyphs start the bands, so that dots and dashes can join them afterwards. */
export function formBands(glyphs: readonly Glyph[]): Band[] {
  const bands = new Set<Band>();
  const buckets = new Map<number, Set<Band>>();
  const file = (band: Band): void => {
    const { y, height } = band.bounds;
    for (let at = (y - height) >> BUCKET_SHIFT; at <= (y + 2 * height) >> BUCKET_SHIFT; at++) {
      buckets.set(at, (buckets.get(at) ?? new Set()).add(band));
    }
  };
  for (const glyph of glyphs.toSorted((a, b) => b.height - a.height || a.x - b.x || a.y - b.y)) {
    const fitting: Band[] = [];
    for (const band of buckets.get(glyph.y >> BUCKET_SHIFT) ?? []) {
      if (accepts(band.bounds, glyph) && bands.has(band)) fitting.push(band);
    }
    fitting.sort((a, b) => misfit(a.bounds, glyph) - misfit(b.bounds, glyph));
    const host = fitting[0] ?? { bounds: enclose([glyph, glyph]), glyphs: [] };
    const height = host.glyphs.length > 0 ? host.bounds.height : 0;
    host.glyphs.push(glyph);
    host.bounds = union(host.bounds, glyph);
    for (const other of fitting.slice(1).filter(({ bounds }) => sameRow(bounds, host.bounds))) {
      absorb(host, other);
      bands.delete(other);
    }
    bands.add(host);
    if (host.bounds.height !== height) file(host);
  }
  return stack([...bands]).flatMap(separateRows);
}

export function absorb(host: Band, other: Band): void {
  host.glyphs = host.glyphs.concat(other.glyphs);
  host.bounds = union(host.bounds, other.bounds);
}

function accepts(band: Rect, glyph: Glyph): boolean {
  const across = gapX(band, glyph);
  if (across > REACH * Math.max(band.height, MIN_LETTER)) return false;
  const down = gapY(band, glyph);
  // A dot over an i, an underscore, an accent.
  if (glyph.height <= Math.max(2, 0.3 * band.height) && (glyph.height < MIN_LETTER || across <= 0.2 * band.height)) {
    return down <= 0.3 * band.height && (down < 0 || glyph.width <= 2 * band.height || across > 0);
  }
  const comma = glyph.height <= 0.6 * band.height && glyph.width < 0.4 * band.height && across <= 0.4 * band.height;
  const smallerText = glyph.height > MIN_LETTER && glyph.height < 0.42 * band.height && across > 0.3 * band.height;
  return comma ? down < 0 : -down >= 0.5 * glyph.height && !smallerText;
}

function misfit(band: Rect, glyph: Glyph): number {
  return Math.max(0, gapX(band, glyph)) + 8 * Math.max(0, gapY(band, glyph) + glyph.height);
}

export function sameRow(a: Rect, b: Rect): boolean {
  const shorter = Math.min(a.height, b.height);
  return -gapY(a, b) >= 0.6 * shorter && shorter >= 0.42 * Math.max(a.height, b.height);
}

function isStroke({ bounds, glyphs }: Band): boolean {
  const filled = glyphs.length === 1 && glyphs[0]!.area >= 0.7 * bounds.width * bounds.height;
  return bounds.height <= MIN_LETTER || (filled && bounds.height <= bounds.width);
}

/** Joins the strokes of a sign that has no tall part: =, ÷, 三. */
function stack(bands: Band[]): Band[] {
  const small = bands.filter(({ bounds }) => bounds.width <= MAX_STACKED_WIDTH).sort((a, b) => a.bounds.y - b.bounds.y);
  const joined = new Set<Band>();
  for (const [index, upper] of small.entries()) {
    for (let next = index + 1; next < small.length; next++) {
      const [a, b] = [upper.bounds, small[next]!.bounds];
      if (b.y > bottom(a) + MAX_STACKED_WIDTH / 2) break;
      if (-gapX(a, b) < 0.6 * Math.min(a.width, b.width)) continue;
      const whole = union(a, b);
      // Two lines of text this near would have ascenders and descenders, and so be taller.
      const halves = gapY(a, b) <= 2 && Math.min(a.height, b.height) <= MIN_LETTER + 2;
      const flat = halves || isStroke(upper) || isStroke(small[next]!);
      const compact = whole.width <= 3 * whole.height && whole.height <= 1.4 * whole.width;
      if (!flat || !compact || gapY(a, b) > 0.5 * Math.min(whole.width, 2 * whole.height)) continue;
      absorb(small[next]!, upper);
      joined.add(upper);
      break;
    }
  }
  return bands.filter((band) => !joined.has(band));
}

/** Where a descender or a cursor touches the next line, a few glyphs tie two lines together. */
function separateRows(band: Band): Band[] {
  const letters = band.glyphs.filter(({ height }) => height >= MIN_LETTER);
  let best: { y: number; crossing: number } | undefined;
  for (let y = band.bounds.y + MIN_LETTER + 2; y < bottom(band.bounds) - MIN_LETTER - 1; y++) {
    let above = 0;
    let below = 0;
    let crossing = 0;
    for (const glyph of letters) {
      // The flat parts of a Chinese character also lie one over another.
      const upright = Number(glyph.width <= 1.3 * glyph.height);
      if (bottom(glyph) <= y) above += upright;
      else if (glyph.y >= y) below += upright;
      else crossing += glyph.width < 0.7 * glyph.height ? 1 : 2;
    }
    const parts = above > 0 && below > 0 && 4 * crossing <= above + below && above + below >= 4;
    if (parts && (!best || crossing < best.crossing)) best = { y, crossing };
  }
  if (!best) return [band];
  const { y } = best;
  const upper = band.glyphs.filter((g) => g.y < y).map((g) => ({ ...g, height: Math.min(bottom(g), y) - g.y }));
  const lower = band.glyphs
    .filter((g) => bottom(g) > y)
    .map((g) => ({ ...g, y: Math.max(g.y, y), height: bottom(g) - Math.max(g.y, y) }));
  return [...formBands(upper), ...formBands(lower)];
}
