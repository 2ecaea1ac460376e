import type { Frame } from '../../../native/contract/desktop.js';
import type { Size } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { bitmapOf, blankFrame, paste } from '../imaging/bitmap.js';
import { Lru } from '../memory/lru.js';
import { findLayout, type InkedLayout } from '../pixels/layout/index.js';
import { Detector } from './detector.js';
import type { Ink, OcrEngine, OcrSettings, Reading } from './engine.js';
import { fixedFontEngine } from './fixed-font.js';
import { findModelFiles } from './model-files.js';
import { multilingual } from './multilingual.js';
import { loadPaddle } from './paddle.js';
import { systemOcrEngines } from './system.js';

export interface LayoutRequest {
  size: Size;
  /** Placed from the image's own corner. They make up all of it, or all that differs from `base`. */
  patches: Frame[];
  /** The digest of an image that the worker was asked to keep. */
  base?: string;
  keepAs?: string;
}

export type OcrHandlers = {
  /** Undefined when the worker no longer holds `base`. */
  layout(request: LayoutRequest, deadline: Deadline): Promise<InkedLayout | undefined>;
  read(lines: Ink[], deadline: Deadline): Promise<{ readings: Reading[]; engines: string[] }>;
};

const KEPT_IMAGES = 3;

/** In the order in which they are asked. The last reads whatever is left. */
async function loadEngines(settings: OcrSettings): Promise<OcrEngine[]> {
  const system = await systemOcrEngines(settings);
  const paddle = await loadPaddle(findModelFiles(settings.ocr_models));
  return [fixedFontEngine(), ...system, settings.languages ? multilingual(paddle, settings.languages) : paddle];
}

/** The OCR worker. An image without pictures is laid out without a model, so also where none can load. */
export function ocrHandlers(settings: OcrSettings): OcrHandlers {
  const images = new Lru<string, Frame>(KEPT_IMAGES);
  const detector = new Detector(() => findModelFiles(settings.ocr_models).detection);
  let loading: Promise<OcrEngine[]> | undefined;
  return {
    async layout({ size, patches, base, keepAs }, deadline) {
      let image = base === undefined ? undefined : images.get(base);
      if (base !== undefined && !image) return undefined;
      if (base !== undefined) images.delete(base);
      if (!image && patches.length === 1) image = patches[0]!;
      else for (const patch of patches) paste((image ??= blankFrame({ x: 0, y: 0, ...size })), patch);
      if (keepAs !== undefined) images.set(keepAs, image!);
      const found = findLayout(bitmapOf(image!));
      await detector.addLines(found, image!, deadline);
      return found;
    },

    async read(lines, deadline) {
      const engines = await (loading ??= loadEngines(settings)).catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      const readings = new Map<Ink, Reading | undefined>();
      for (const engine of engines) {
        const unread = lines.filter((line) => !readings.get(line));
        const answers = await engine.read(unread, deadline);
        for (const [at, line] of unread.entries()) readings.set(line, answers[at]);
      }
      return { readings: lines.map((line) => readings.get(line)!), engines: engines.map(({ name }) => name) };
    },
  };
}
