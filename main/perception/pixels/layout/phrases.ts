import { bottom, containsRect, overlaps, type Rect, right, union } from '../../../../native/contract/geometry.js';
import { absorb, type Band, formBands, gapX, gapY, sameRow } from './bands.js';
import type { Glyph } from './glyphs.js';
import { cellsBetween, fitGrid, isOnGrid } from './pitch.js';

/** What is read as one: a label, a line of text, or an icon. */
export interface Phrase extends Band {
  /** The cell width, where its ground is a terminal. */
  pitch?: number;
}

/** In heights of a capital: a wider gap parts two labels. */
const MAX_SPACE = 1.08;
const ALWAYS_A_SPACE = 7;
const MIN_ICON = 10;
const MIN_GRID_LETTERS = 10;
const MIN_TERMINAL_HEIGHT = 60;

export interface Surroundings {
  ground: Rect;
  boxes: readonly Rect[];
  /** Tells a checkbox or a radio button from the text beside it. */
  isMarker: (bounds: Rect) => boolean;
}

/** Groups the glyphs of one ground. */
export function formPhrases(glyphs: readonly Glyph[], around: Surroundings): Phrase[] {
  const bands = formBands(glyphs);
  const pitch = terminalPitch(bands, around.ground);
  if (pitch !== undefined) return wholeRows(bands, around.boxes).map((row) => ({ ...row, pitch }));
  const divide = (band: Band): Band[] => {
    const clusters = clustersOf(band);
    const cuts = wideGaps(band, clusters);
    if (cuts.length === 0) cuts.push(...iconEdges(clusters, around.isMarker));
    if (cuts.length === 0) return [band];
    return [0, ...cuts]
      .map((from, index) => clusters.slice(from, cuts[index]).flatMap((cluster) => cluster.glyphs))
      .flatMap((part) => formBands(part).flatMap(divide));
  };
  return bands.flatMap(divide);
}

/** Glyphs that share columns, from left to right. */
function clustersOf({ glyphs }: Band): Band[] {
  const clusters: Band[] = [];
  for (const glyph of glyphs.toSorted((a, b) => a.x - b.x)) {
    const last = clusters.at(-1);
    if (last && glyph.x < right(last.bounds)) {
      last.glyphs.push(glyph);
      last.bounds = union(last.bounds, glyph);
    } else clusters.push({ bounds: glyph, glyphs: [glyph] });
  }
  return clusters;
}

function quantile(values: number[], share: number): number {
  return values.sort((a, b) => a - b)[Math.floor(share * (values.length - 1))]!;
}

/** The top of the capitals and the baseline, which neither brackets nor descenders move. */
function metrics(clusters: readonly Band[]): { top: number; baseline: number } {
  const tallest = Math.max(...clusters.map(({ bounds }) => bounds.height));
  const letters = clusters.map(({ bounds }) => bounds).filter(({ height }) => height >= 0.4 * tallest);
  const tops = letters.map(({ y }) => y);
  return { top: quantile(tops, 0.05), baseline: quantile(letters.map(bottom), 0.4) };
}

function capHeight(clusters: readonly Band[]): number {
  const { top, baseline } = metrics(clusters);
  return baseline - top;
}

/** The clusters that begin a new label. */
function wideGaps(band: Band, clusters: readonly Band[]): number[] {
  const size = capHeight(clusters);
  const spans = clusters.map(({ bounds }) => bounds);
  const gap = (index: number): number => gapX(spans[index - 1]!, spans[index]!);
  // Full-width punctuation sits in the corner of a square that is otherwise empty.
  const limit = (index: number): number => (spans[index - 1]!.height < 0.45 * band.bounds.height ? 1.25 : 1) * size;
  const wide = [...spans.keys()].filter((at) => at > 0 && gap(at) > Math.max(ALWAYS_A_SPACE, MAX_SPACE * limit(at)));
  if (wide.length === 0) return [];
  // Icons in a row lie on a grid too, but each is about square and stands alone.
  const widths = spans.map(({ width }) => width);
  const areIcons = wide.length >= 0.6 * spans.length && quantile(widths, 0.5) >= 0.8 * size;
  const pitch = areIcons ? undefined : fitGrid(spans, size)?.pitch;
  if (pitch !== undefined) return wide.filter((at) => cellsBetween(spans[at - 1]!, spans[at]!, pitch) > 1);
  // Cut only at the widest gaps, because each part may still turn out to be in a fixed-width font.
  const widest = Math.max(...wide.map(gap));
  return wide.filter((at) => gap(at) >= 0.8 * widest);
}

/** The cuts on both sides of the first icon that stands apart from the text. */
function iconEdges(clusters: readonly Band[], isMarker: (bounds: Rect) => boolean): number[] {
  for (const [index, { bounds }] of clusters.entries()) {
    const { width, height } = bounds;
    if (clusters.length === 1 || height < MIN_ICON || width < 0.5 * height || width > 1.5 * height) continue;
    const neighbours = [clusters[index - 1], clusters[index + 1]];
    if (neighbours.some((other) => other && gapX(other.bounds, bounds) < Math.max(3, 0.2 * height))) continue;
    const { top, baseline } = metrics(clusters.toSpliced(index, 1));
    const apart = index === 0 || gapX(clusters[index - 1]!.bounds, bounds) >= 0.45 * height;
    const larger =
      apart &&
      bounds.y < top &&
      bottom(bounds) > baseline &&
      height >= (width < 0.7 * height ? 1.6 : 1.25) * (baseline - top);
    const room = gapX(bounds, (neighbours[1] ?? neighbours[0]!).bounds);
    const marker = (height > baseline - top || room >= 0.5 * height) && isMarker(bounds);
    const amongIcons = clusters.every(
      (other, at) =>
        other.bounds.width >= 0.7 * other.bounds.height &&
        (at === 0 || gapX(clusters[at - 1]!.bounds, other.bounds) >= 0.6 * height),
    );
    if (larger || marker || amongIcons) return [index, index + 1].filter((at) => at > 0 && at < clusters.length);
  }
  return [];
}

/** The cell width of a terminal: a ground whose text starts in its first column, and all lies on one grid. */
function terminalPitch(bands: readonly Band[], ground: Rect): number | undefined {
  const rows = bands.map(clustersOf).filter((clusters) => clusters.length > 2);
  const spans = rows.flat().map(({ bounds }) => bounds);
  if (spans.length < MIN_GRID_LETTERS || ground.height < MIN_TERMINAL_HEIGHT) return undefined;
  const size = quantile(rows.map(capHeight), 0.6);
  if (bands.every(({ bounds }) => bounds.x - ground.x > 1.5 * size)) return undefined;
  const grid = fitGrid(spans, size);
  if (!grid) return undefined;
  const strays = rows.filter((row) => row.filter(({ bounds }) => !isOnGrid(bounds, grid)).length > row.length / 2);
  // Rounded, so that other text on the ground does not change how a line is read.
  return strays.length > 0.1 * rows.length ? undefined : Math.round(grid.pitch * 4) / 4;
}

/** A row ends only where something with a ground of its own, such as inverse video, lies in it. */
function wholeRows(bands: readonly Band[], boxes: readonly Rect[]): Band[] {
  const rows: Band[] = [];
  for (const band of bands.toSorted((a, b) => b.bounds.height - a.bounds.height)) {
    const row = rows.find(({ bounds }) => {
      if (!sameRow(bounds, band.bounds) && -gapY(bounds, band.bounds) < band.bounds.height) return false;
      const whole = union(bounds, band.bounds);
      return !boxes.some((box) => overlaps(box, whole) && !containsRect(box, whole));
    });
    if (row) absorb(row, band);
    else rows.push(band);
  }
  return rows;
}
