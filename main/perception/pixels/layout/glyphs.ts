import { bottom, type Rect, right } from '../../../../native/contract/geometry.js';
import { contrast } from '../../imaging/bitmap.js';
import { Runs } from './runs.js';
import { NO_GROUND, type Surfaces } from './surfaces.js';

/** What differs less from its ground is a shadow or a codec's ringing. */
const FAINT = 30;
/** A stretch of one colour this long is a rule, even where letters touch it. */
const RULE_LENGTH = 64;
const MAX_BORDER = 8;
const MIN_DOTS_IN_RULE = 6;

/** A connected piece of ink: a letter, a part of one, several that touch, an icon, a picture. */
export interface Glyph extends Rect {
  ground: number;
  /** Its ground's colour beside it. */
  paper: number;
  area: number;
}

export function findGlyphs(surfaces: Surfaces): Glyph[] {
  const ink = inkRuns(surfaces);
  const labels = ink.components(1, () => true);
  const glyphs: Glyph[] = [];
  const indexOf = new Int32Array(ink.count);
  for (let y = 0; y < ink.height; y++) {
    for (let run = ink.rows[y]!; run < ink.rows[y + 1]!; run++) {
      const x = ink.start[run]!;
      const end = ink.end[run]!;
      if (labels[run] === run) {
        const beside = ink.value[run]!;
        const ground = surfaces.groundOf[beside]!;
        const paper = surfaces.runs.value[beside]!;
        indexOf[run] = glyphs.push({ x, y, width: end - x, height: 1, ground, paper, area: 0 }) - 1;
      }
      const glyph = glyphs[indexOf[labels[run]!]!]!;
      const left = Math.min(glyph.x, x);
      glyph.width = Math.max(glyph.x + glyph.width, end) - left;
      glyph.x = left;
      glyph.height = y + 1 - glyph.y;
      glyph.area += end - x;
    }
  }
  return withoutDottedRules(glyphs.filter((glyph) => !isUpright(glyph) && !isBorder(glyph, surfaces)));
}

/** What stands out between two stretches of ground. Each run's value is the ground run beside it. */
function inkRuns({ runs, groundOf }: Surfaces): Runs {
  const { start, end, value } = runs;
  const ink = new Runs(runs.height);
  for (let y = 0; y < runs.height; y++) {
    const first = runs.rows[y]!;
    const last = runs.rows[y + 1]!;
    for (let from = first; from < last; from++) {
      if (groundOf[from] !== NO_GROUND) continue;
      let to = from + 1;
      while (to < last && groundOf[to] === NO_GROUND) to++;
      const before = from > first ? from - 1 : to < last ? to : from;
      const after = to < last ? to : before;
      const border = groundOf[before] !== groundOf[after] && end[to - 1]! - start[from]! <= MAX_BORDER;
      let open = false;
      for (let run = from; run < to && !border; run++) {
        const inked =
          end[run]! - start[run]! < RULE_LENGTH &&
          (groundOf[before] === NO_GROUND ||
            (contrast(value[run]!, value[before]!) > FAINT && contrast(value[run]!, value[after]!) > FAINT));
        if (inked && open) ink.end[ink.count - 1] = end[run]!;
        else if (inked) ink.add(start[run]!, end[run]!, before);
        open = inked;
      }
      from = to;
    }
    ink.endRow(y);
  }
  return ink;
}

/** A vertical rule: taller than any letter with so thin a stroke. */
function isUpright({ width, height, area }: Glyph): boolean {
  return (width <= 2 && height >= 26) || (height >= 48 && area <= 2.5 * height);
}

/** The top or bottom of a frame, or a piece of its corner: flat, with another ground on its other side. */
function isBorder(glyph: Glyph, { runs, groundOf }: Surfaces): boolean {
  if (glyph.height > 4 && glyph.area > 4 * glyph.width) return false;
  if (glyph.height > 4 && glyph.width < 3 * glyph.height) return false;
  const groundFrom = (x: number, y: number, step: number): number => {
    for (let row = y; row >= 0 && row < runs.height && Math.abs(row - y) < MAX_BORDER; row += step) {
      const ground = groundOf[runs.at(x, row)]!;
      if (ground !== NO_GROUND) return ground;
    }
    return glyph.ground;
  };
  return [glyph.x, right(glyph) - 1].some(
    (x) => groundFrom(x, glyph.y - 1, -1) !== glyph.ground || groundFrom(x, bottom(glyph), 1) !== glyph.ground,
  );
}

/** A focus rectangle is single pixels, every other one. */
function withoutDottedRules(glyphs: Glyph[]): Glyph[] {
  const place = (x: number, y: number): number => y * 0x10000 + x;
  const dots = new Map(glyphs.filter(({ area }) => area <= 2).map((dot) => [place(dot.x, dot.y), dot]));
  const dotted = new Set<Glyph>();
  for (const step of [place(2, 0), place(0, 2)]) {
    for (const from of dots.keys()) {
      if (dots.has(from - step)) continue;
      const chain: Glyph[] = [];
      for (let at = from; dots.has(at); at += step) chain.push(dots.get(at)!);
      if (chain.length >= MIN_DOTS_IN_RULE) for (const dot of chain) dotted.add(dot);
    }
  }
  for (const dot of dots.values()) {
    const corner = dot.area === 2 && [place(3, 0), place(0, 3), place(-2, 0), place(0, -2)];
    if (corner && corner.some((step) => dotted.has(dots.get(place(dot.x, dot.y) + step)!))) dotted.add(dot);
  }
  return glyphs.filter((glyph) => !dotted.has(glyph));
}
