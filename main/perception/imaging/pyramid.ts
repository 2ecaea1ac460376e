import { area, type Rect } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import { breathe } from '../../core/worker.js';
import { correlation, type Pattern, patternOf, type Plane, resized } from './plane.js';

export interface Match {
  /** From the image's corner. */
  bounds: Rect;
  scale: number;
  score: number;
}

/** A template is first looked for at the level of the pyramid where it has about this many pixels. */
const COARSE_AREA = 72;
const COARSE_EDGE = 4;
const COARSE_SCORE = 0.6;
const PEAKS_PER_SCALE = 200;
const MAX_CLIMB = 12;

/** The image at sizes that fall by the root of two, and the template at any size. */
export class Pyramid {
  private readonly levels = new Map<number, Plane>();
  private readonly patterns = new Map<string, Pattern>();

  constructor(
    private readonly image: Plane,
    private readonly template: Plane,
  ) {
    if (patternOf(template).energy < Math.sqrt(area(template))) {
      throw new ToolError(
        'invalid_argument',
        'The template is of one colour, so it has no form to find. Include its edges.',
      );
    }
  }

  coarseLevel(scale: number): number {
    const edge = Math.min(this.template.width, this.template.height) * scale;
    const byArea = Math.log2((area(this.template) * scale * scale) / COARSE_AREA);
    return Math.max(0, Math.floor(Math.min(byArea, 2 * Math.log2(edge / COARSE_EDGE))));
  }

  /** The best local maxima of one level. Their score is -1 until they have climbed. */
  async peaks(scale: number, level: number, deadline: Deadline): Promise<Match[]> {
    const image = this.level(level);
    const shrink = image.width / this.image.width;
    const pattern = this.pattern(Math.max(1, Math.round(this.template.width * scale * shrink)), level);
    const { width, values } = image;
    const scores = new Float32Array(values.length);
    for (let y = 0; y + pattern.height <= image.height; y++) {
      if (y % 64 === 0) await breathe(deadline);
      for (let x = 0, at = y * width; x + pattern.width <= width; x++, at++) {
        // Most of a screen is plain, where a step along the row changes nothing.
        const entering = at + pattern.width - 1;
        let plain = x > 0 && scores[at - 1] === 0;
        for (let row = 0; plain && row < pattern.height * width; row += width) {
          plain = values[entering + row] === values[entering + row - 1];
        }
        if (!plain) scores[at] = correlation(image, pattern, x, y);
      }
    }
    const peaks: number[] = [];
    const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
    for (let at = 0; at < scores.length; at++) {
      const score = scores[at]!;
      if (score < COARSE_SCORE) continue;
      if (around.every((step) => (scores[at + step] ?? 0) < score || (step > 0 && scores[at + step] === score)))
        peaks.push(at);
    }
    return peaks
      .sort((a, b) => scores[b]! - scores[a]!)
      .slice(0, PEAKS_PER_SCALE)
      .map((at) => {
        const [wide, tall] = [this.template.width * scale, this.template.height * scale];
        const x = ((at % width) + pattern.width / 2) / shrink - wide / 2;
        const y = ((Math.floor(at / width) + pattern.height / 2) * this.image.height) / image.height - tall / 2;
        return { bounds: { x, y, width: wide, height: tall }, scale, score: -1 };
      });
  }

  /** Moves and resizes a match, a pixel of that level at a time, while its score rises. */
  climb({ bounds }: Match, level: number, scales: readonly [least: number, most: number]): Match {
    const image = this.level(level);
    const [shrinkX, shrinkY] = [image.width / this.image.width, image.height / this.image.height];
    const [narrowest, widest] = scales.map((scale) => Math.round(scale * this.template.width * shrinkX));
    const tried = new Set<string>();
    const start = Math.max(1, Math.round(bounds.width * shrinkX));
    let best = { x: Math.round(bounds.x * shrinkX), y: Math.round(bounds.y * shrinkY), width: start, score: -1 };
    for (let step = 0, from; step < MAX_CLIMB && from !== best; step++) {
      from = best;
      for (const width of [from.width, from.width - 1, from.width + 1]) {
        if (width !== from.width && (width < Math.max(1, narrowest!) || width > widest!)) continue;
        for (let y = from.y - 1; y <= from.y + 1; y++) {
          for (let x = from.x - 1; x <= from.x + 1; x++) {
            if (tried.size === tried.add(`${x} ${y} ${width}`).size) continue;
            const score = correlation(image, this.pattern(width, level), x, y);
            if (score > best.score) best = { x, y, width, score };
          }
        }
      }
    }
    const height = this.pattern(best.width, level).height / shrinkY;
    const found = { x: best.x / shrinkX, y: best.y / shrinkY, width: best.width / shrinkX, height };
    return { bounds: found, scale: found.width / this.template.width, score: Math.max(0, Math.min(1, best.score)) };
  }

  private level(level: number): Plane {
    if (!this.levels.has(level)) {
      const shrunk = (length: number): number => Math.max(1, Math.round(length / 2 ** (level / 2)));
      const source = level < 3 ? this.image : this.level(level - 2);
      this.levels.set(level, resized(source, shrunk(this.image.width), shrunk(this.image.height), softness(level)));
    }
    return this.levels.get(level)!;
  }

  private pattern(width: number, level: number): Pattern {
    const id = `${width} ${softness(level)}`;
    if (!this.patterns.has(id)) {
      const height = Math.max(1, Math.round((width * this.template.height) / this.template.width));
      this.patterns.set(id, patternOf(resized(this.template, width, height, softness(level))));
    }
    return this.patterns.get(id)!;
  }
}

/** Coarse levels are blurred, so that a thin line correlates wherever it falls between two pixels. */
function softness(level: number): number {
  return level === 0 ? 1 : 1.4;
}
