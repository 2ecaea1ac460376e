import type { Bitmap, RecognisedWord, SystemOcr } from '../../../native/contract/backend.js';
import { PIXEL_BYTES } from '../../../native/frames/pixels.js';
import { findPlatform } from '../../../native/platforms.js';
import { VERSION } from '../../core/installation.js';
import type { Ink, InkWord, OcrEngine, OcrSettings, Reading } from './engine.js';
import { inkSpans } from './strip.js';

/** A line's place on a sheet. */
interface Row {
  index: number;
  ink: Ink;
  top: number;
  scale: number;
}

/** Windows reads small print badly, so each line is enlarged to about this height. */
const ROW_HEIGHT = 28;
const MAX_SCALE = 3;
/** Around each line. It also brings a sheet up to the 40 pixels that Windows needs. */
const MARGIN = 24;
/** In line heights. Windows misses a character or two that stand alone. */
const MIN_LENGTH = 2;
/** How far a word's box may fall short of its ink, in the line's own pixels. */
const SLACK = 2;
/** A letter's width, in line heights. Outside these, letters were lost or made up. */
const LETTER_WIDTH = { least: 0.25, most: 1.4 };
/** Windows gives no confidence. This is below that of an exact match, and above any doubt. */
const CONFIDENCE = 0.9;
/** A word or a number. Windows mixes up 0 and O, and 1, l and I, which shows as a word that is neither. */
const PLAIN_WORD =
  /^[("]?(?:(?:\p{Lu}?\p{Ll}+|\p{Lu}{2,}|[AI])(?:['’-]\p{Ll}+)*|\d+(?:[.,:/-]\d+)*)[)"]?(?:[.,:;!?…]|\.{3})?$/u;
/** Windows gives each character of Chinese and Japanese as a word. */
const UNSPACED = /^[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]+$/u;
const HANGUL_WORD = /^\p{sc=Hangul}+[.,:!?]?$/u;
const WHITE = 255;

/** The system's own OCR, where the settings allow it. With models that the person chose, only when it is set `on`. */
export async function systemOcrEngines(settings: OcrSettings): Promise<OcrEngine[]> {
  const { system_ocr: choice, ocr_models: models, folder } = settings;
  const wanted = choice === 'on' || (choice === 'auto' && models === undefined);
  if (folder === undefined || !wanted) return [];
  const system = await findPlatform()?.openSystemOcr?.(choice, { dataDir: folder, version: VERSION });
  return system ? [systemEngine(system)] : [];
}

/** Reads many lines in one image, and keeps only readings that are plain words and account for all the ink. */
export function systemEngine(system: SystemOcr): OcrEngine {
  return {
    get name() {
      if (!system.trusted) return 'Windows OCR (not trusted)';
      return system.trouble === undefined ? 'Windows OCR' : `Windows OCR (failing: ${system.trouble})`;
    },
    async read(lines, deadline) {
      const readings: (Reading | undefined)[] = lines.map(() => undefined);
      const maxEdge = await system.maxEdge();
      for (const rows of maxEdge === undefined ? [] : sheetsOf(lines, maxEdge)) {
        deadline.check();
        const words = await system.read(draw(rows));
        if (!words) break;
        for (const row of rows) readings[row.index] = readingOf(row, words);
      }
      return readings;
    },
  };
}

const bottomOf = ({ top, ink, scale }: Row): number => top + ink.height * scale;

function sheetsOf(lines: readonly Ink[], maxEdge: number): Row[][] {
  const sheets: Row[][] = [];
  for (const [index, ink] of lines.entries()) {
    const scale = Math.min(MAX_SCALE, Math.max(1, Math.round(ROW_HEIGHT / ink.height)));
    const fits = Math.max(ink.width, ink.height) * scale + 2 * MARGIN <= maxEdge;
    // Text on a grid is code or a terminal's, where the count of spaces matters and a dictionary misleads.
    if (!fits || ink.pitch !== undefined || ink.width < MIN_LENGTH * ink.height) continue;
    const sheet = sheets.at(-1);
    const row = { index, ink, scale, top: sheet ? bottomOf(sheet.at(-1)!) + MARGIN : 0 };
    if (sheet && bottomOf(row) + MARGIN <= maxEdge) sheet.push(row);
    else sheets.push([{ ...row, top: MARGIN }]);
  }
  return sheets;
}

/** Bilinear, with paper all around. */
function inkAt({ width, height, data }: Ink, x: number, y: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const at = (u: number, v: number): number => (u < 0 || v < 0 || u >= width || v >= height ? 0 : data[v * width + u]!);
  const across = (v: number): number => at(left, v) + (at(left + 1, v) - at(left, v)) * (x - left);
  return across(top) + (across(top + 1) - across(top)) * (y - top);
}

/** Black on white. */
function draw(rows: readonly Row[]): Bitmap {
  const width = Math.max(...rows.map(({ ink, scale }) => ink.width * scale)) + 2 * MARGIN;
  const height = bottomOf(rows.at(-1)!) + MARGIN;
  const bgra = new Uint8Array(width * height * PIXEL_BYTES).fill(WHITE);
  for (const { ink, top, scale } of rows) {
    for (let y = 0; y < ink.height * scale; y++) {
      for (let x = 0; x < ink.width * scale; x++) {
        const at = ((top + y) * width + MARGIN + x) * PIXEL_BYTES;
        const grey = WHITE - Math.round(inkAt(ink, (x + 0.5) / scale - 0.5, (y + 0.5) / scale - 0.5));
        bgra[at] = bgra[at + 1] = bgra[at + 2] = grey;
      }
    }
  }
  return { width, height, bgra };
}

function readingOf(row: Row, onSheet: readonly RecognisedWord[]): Reading | undefined {
  const { ink, top, scale } = row;
  const found = onSheet
    .filter(({ bounds }) => bounds.y < bottomOf(row) && bounds.y + bounds.height > top)
    .sort((a, b) => a.bounds.x - b.bounds.x);
  const spans = inkSpans(ink);
  const words: InkWord[] = [];
  for (const { text, bounds } of found) {
    const [left, right] = [(bounds.x - MARGIN) / scale, (bounds.x + bounds.width - MARGIN) / scale];
    const beyond = spans.findIndex(({ x }) => x >= right);
    const own = spans.splice(0, beyond < 0 ? spans.length : beyond);
    if (own.length === 0) return undefined;
    const [from, to] = [own[0]!.x, own.at(-1)!.x + own.at(-1)!.width];
    const letterWidth = (to - from) / [...text].length / ink.height;
    const fits = Math.abs(from - left) <= SLACK && Math.abs(to - right) <= SLACK;
    const likely = letterWidth <= LETTER_WIDTH.most && (letterWidth >= LETTER_WIDTH.least || text.length === 1);
    if (!fits || !likely || ![PLAIN_WORD, UNSPACED, HANGUL_WORD].some((form) => form.test(text))) return undefined;
    const last = words.at(-1);
    const joins = last && UNSPACED.test(last.text + text) && from - last.to < ink.height / 2;
    if (joins) Object.assign(last, { text: last.text + text, to });
    else words.push({ text, from, to });
  }
  if (words.length === 0 || spans.length > 0) return undefined;
  return { text: words.map(({ text }) => text).join(' '), confidence: CONFIDENCE, words };
}
