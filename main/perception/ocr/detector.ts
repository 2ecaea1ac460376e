import { readFileSync } from 'node:fs';
import type { Frame } from '../../../native/contract/desktop.js';
import {
  center,
  containsPoint,
  inflate,
  intersect,
  overlaps,
  type Rect,
  translate,
  union,
} from '../../../native/contract/geometry.js';
import { PIXEL_BYTES } from '../../../native/frames/pixels.js';
import type { Deadline } from '../../core/deadline.js';
import { breathe } from '../../core/worker.js';
import { type Bitmap, bitmapOf, brightness, crop } from '../imaging/bitmap.js';
import { digest } from '../../../native/frames/frame-digest.js';
import { Lru } from '../memory/lru.js';
import { addLine, type InkedLayout } from '../pixels/layout/index.js';
import { Runs } from '../pixels/layout/runs.js';
import type { Ink } from './engine.js';
import { loadModel, type Model, type Tensor } from './runtime.js';

/** The network's memory grows with its input: this much takes about 150 MB. */
const STRIP_PIXELS = 400_000;
const STRIP_OVERLAP = 32;
const STRIDE = 32;
const TEXT_ODDS = 0.4;
const MIN_CORE = 4;
/** The network marks the core of a line, which is this much of its own height short on every side. */
const UNSHRINK = 0.65;
const CACHED_STRIPS = 256;

/** PaddleOCR's detector. It costs twenty times what flat surfaces do, so it only looks at pictures. */
export class Detector {
  private model: Model | undefined;
  private readonly found = new Lru<string, Rect[]>(CACHED_STRIPS);

  constructor(private readonly file: () => string) {}

  /** Adds the text that is drawn over the layout's pictures. */
  async addLines(inked: InkedLayout, image: Frame, deadline: Deadline): Promise<void> {
    const { lines, pictures } = inked.layout;
    const bitmap = bitmapOf(image);
    for (const picture of pictures) {
      const step = Math.max(2 * STRIDE, Math.floor(STRIP_PIXELS / picture.width) - 2 * STRIP_OVERLAP);
      for (let top = 0; top < picture.height; top += step) {
        const own = { ...picture, y: picture.y + top, height: step };
        const strip = crop(image, intersect(inflate(own, STRIP_OVERLAP), picture)!);
        for (const box of await this.detect(strip, deadline)) {
          const bounds = intersect(translate(box, strip.bounds.x, strip.bounds.y), picture);
          if (!bounds || !containsPoint(own, center(bounds)) || lines.some((line) => overlaps(line.bounds, bounds)))
            continue;
          addLine(inked, bounds, inkOverPicture(bitmap, bounds), {});
        }
      }
    }
  }

  private async detect(strip: Frame, deadline: Deadline): Promise<Rect[]> {
    const id = digest(`${strip.bounds.width} `, strip.rgba);
    let boxes = this.found.get(id);
    if (!boxes) {
      await breathe(deadline);
      this.model ??= await loadModel(readFileSync(this.file()));
      boxes = boxesIn(await this.model(tensorOf(strip)));
      this.found.set(id, boxes);
    }
    return boxes;
  }
}

function tensorOf({ bounds, rgba }: Frame): Tensor {
  const width = Math.ceil(bounds.width / STRIDE) * STRIDE;
  const height = Math.ceil(bounds.height / STRIDE) * STRIDE;
  const data = new Float32Array(3 * width * height);
  for (let channel = 0; channel < 3; channel++) {
    for (let y = 0; y < bounds.height; y++) {
      for (let x = 0; x < bounds.width; x++) {
        // The network takes blue first.
        data[(channel * height + y) * width + x] =
          (rgba[(y * bounds.width + x) * PIXEL_BYTES + 2 - channel]! - 115) / 58;
      }
    }
  }
  return { data, dims: [1, 3, height, width] };
}

function boxesIn({ data, dims: [, , height = 0, width = 0] }: Tensor): Rect[] {
  const runs = new Runs(height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = x;
      while (x < width && data[y * width + x]! > TEXT_ODDS) x++;
      if (x > from) runs.add(from, x, y);
    }
    runs.endRow(y);
  }
  const cores = new Map<number, Rect>();
  for (const [run, label] of runs.components(0, () => true).entries()) {
    const part = { x: runs.start[run]!, y: runs.value[run]!, width: runs.end[run]! - runs.start[run]!, height: 1 };
    cores.set(label, union(cores.get(label) ?? part, part));
  }
  return [...cores.values()]
    .filter((core) => core.height >= MIN_CORE && core.width >= core.height)
    .map((core) => inflate(core, Math.round(UNSHRINK * core.height)));
}

/** The paper is the middle brightness, and the ink is on whichever side of it reaches further. */
function inkOverPicture({ width: stride, pixels }: Bitmap, { x, y, width, height }: Rect): Ink {
  const values = Uint8Array.from({ length: width * height }, (_, at) =>
    brightness(pixels[(y + Math.floor(at / width)) * stride + x + (at % width)]!),
  );
  const sorted = values.toSorted();
  const quantile = (share: number): number => sorted[Math.floor(share * sorted.length)]!;
  const [dark, paper, light] = [quantile(0.03), quantile(0.5), quantile(0.97)];
  const reach = light - paper > paper - dark ? light - paper : dark - paper;
  // The lowest third is the picture's own texture.
  const data = values.map((value) => 255 * Math.min(1, Math.max(0, 1.5 * ((value - paper) / reach) - 0.5)));
  return { width, height, data };
}
