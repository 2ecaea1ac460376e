import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from '../../../native/contract/desktop.js';
import { type Rect, translate } from '../../../native/contract/geometry.js';
import { ROOT } from '../../core/installation.js';
import { bitmapOf } from '../imaging/bitmap.js';
import { loadModel, type Model } from '../ocr/runtime.js';
import { GLYPH_EDGE, glyphOf } from './glyph.js';
import { type Fit, isolateIcon } from './isolate.js';
import { drawTheme, type Odds, type ThemeIcon, withTheme } from './theme.js';
import { themeFiles } from './theme-files.js';

/** A control, with a margin of what lies around it. */
export interface Picture {
  frame: Frame;
  bounds: Rect;
  fit: Fit;
}

export interface Seen {
  glyph: Uint8Array;
  /** The meanings that it may have, likeliest first. */
  odds: Odds;
}

export type IconHandlers = {
  /** Undefined for a control that shows no icon. */
  classify(pictures: Picture[]): Promise<(Seen | undefined)[]>;
};

const FOLDER = join(ROOT, 'resources', 'icon-model');
const LEAST_ODDS = 0.1;

async function load(env: NodeJS.ProcessEnv): Promise<{ model: Model; meanings: string[]; theme: ThemeIcon[] }> {
  const { meanings } = JSON.parse(readFileSync(join(FOLDER, 'icons.json'), 'utf8')) as { meanings: string[] };
  const [theme, model] = await Promise.all([
    drawTheme(themeFiles(env)),
    loadModel(readFileSync(join(FOLDER, 'icons.onnx'))),
  ]);
  return { meanings, model, theme };
}

/** The icon worker. The model's last output stands for every picture that has none of the meanings. */
export function iconHandlers(env = process.env): IconHandlers {
  let loading: ReturnType<typeof load> | undefined;
  return {
    async classify(pictures) {
      const glyphs = pictures.map(({ frame, bounds, fit }) => {
        const ink = isolateIcon(bitmapOf(frame), translate(bounds, -frame.bounds.x, -frame.bounds.y), fit);
        return ink && glyphOf(ink);
      });
      const drawn = glyphs.filter((glyph) => glyph !== undefined);
      if (drawn.length === 0) return glyphs.map(() => undefined);
      const { model, meanings, theme } = await (loading ??= load(env));
      const input = new Float32Array(Buffer.concat(drawn)).map((value) => value / 255);
      const { data } = await model({ data: input, dims: [drawn.length, 1, GLYPH_EDGE, GLYPH_EDGE] });
      let row = 0;
      return glyphs.map((glyph) => {
        if (!glyph) return undefined;
        const from = row++ * (meanings.length + 1);
        const odds = meanings.map((meaning, at): [string, number] => [meaning, data[from + at]!]);
        const likely = odds.filter(([, each]) => each >= LEAST_ODDS).sort((a, b) => b[1] - a[1]);
        return { glyph, odds: withTheme(likely, glyph, theme) };
      });
    },
  };
}
