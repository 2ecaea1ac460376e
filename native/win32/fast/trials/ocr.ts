import type { Bitmap } from '../../../contract/backend.js';
import { gdi32 as plainGdi32 } from '../../api/gdi.tables.js';
import { scoped, scopedAsync } from '../../ffi/scope.js';
import { BYTES_PER_PIXEL, Surface } from '../../surface.js';
import { gdi32, WIN } from '../api/desktop.tables.js';
import { Recogniser } from '../recogniser.js';

/** Each word with the column at which it is drawn. */
const SAMPLE = [
  { text: 'Invoice', x: 30 },
  { text: 'total', x: 150 },
  { text: '4729', x: 230 },
];
const SIZE = { width: 330, height: 90 };
const TOP = 28;
const FONT_PIXELS = 30;
/** A letter starts a little after the point at which it is drawn. */
const BOX_TOLERANCE = 8;
const OPAQUE = 255;

export function drawSample(): Bitmap {
  return scoped((own) => {
    const font = gdi32.CreateFontW(-FONT_PIXELS, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, WIN.ANTIALIASED_QUALITY, 0, 'Arial');
    own({ release: () => plainGdi32.DeleteObject(font) });
    const surface = own(new Surface(SIZE));
    plainGdi32.SelectObject(surface.dc, font);
    gdi32.PatBlt(surface.dc, 0, 0, SIZE.width, SIZE.height, WIN.WHITENESS);
    for (const { text, x } of SAMPLE) gdi32.TextOutW(surface.dc, x, TOP, text, text.length);
    const bgra = surface.read().map((value, at) => (at % BYTES_PER_PIXEL === BYTES_PER_PIXEL - 1 ? OPAQUE : value));
    return { ...SIZE, bgra };
  });
}

export function tryOcr(): Promise<string> {
  return scopedAsync(async (own) => {
    const recogniser = own(new Recogniser());
    const words = await recogniser.read(drawSample());
    const [read, drawn] = [words, SAMPLE].map((each) => JSON.stringify(each.map(({ text }) => text).join(' ')));
    if (read !== drawn) throw new Error(`In ${recogniser.language} it read ${drawn} as ${read}.`);
    if (!words.every(({ bounds }, at) => Math.abs(bounds.x - SAMPLE[at]!.x) <= BOX_TOLERANCE)) {
      throw new Error('It put the words of its sample in the wrong places.');
    }
    return `reads ${recogniser.language}; installed: ${recogniser.installed.join(', ')}`;
  });
}
