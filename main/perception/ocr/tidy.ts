import { cutInk, inkBounds } from '../pixels/layout/ink.js';
import { type Ink, INK_EDGE, type InkWord } from './engine.js';
import { inkSpans } from './strip.js';

const UNSPACED = /(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])/gu;
/** Small letters that differ from their capitals in little but size. */
const SMALL_CAPITAL = /^[τκποχвгжзиклмнопстхчшыэюя]/;
/** In heights of the line. */
const LETTER_WIDTH = { least: 0.35, most: 0.95 };
const SPACE = 0.27;

/** Tesseract's text, without what the ink belies: a stop made of the margin, a capital taken for a small letter. */
export function tidied(read: string, ink: Ink): string {
  const spans = inkSpans(ink);
  const boxes = spans.map((span) => inkBounds(cutInk(ink, { ...span, y: 0, height: ink.height }), INK_EDGE)!);
  const isLetter = (height = 0): boolean => height > 0.45 * ink.height;
  // The Greek model also knows the breathings of ancient Greek, and writes mu as the micro sign.
  let text = read
    .replace(/µ/g, 'μ')
    .replace(/[\u1f00-\u1fff]/g, (letter) => letter.normalize('NFD').replace(/[^\p{L}\u0301]/gu, ''))
    .normalize('NFC')
    .replace(UNSPACED, '');
  if (isLetter(boxes.at(-1)?.height)) text = text.replace(/[ .,:_'‘’`·。、]+$/, '');
  if (isLetter(boxes[0]?.height)) text = text.replace(/^[ .,_'‘’`΄"“·-]+/, '');
  const tops = boxes.flatMap(({ y, height }) => (isLetter(height) ? [y] : [])).sort((a, b) => b - a);
  const isTall = (tops[tops.length >> 2] ?? 0) - (boxes[0]?.y ?? 0) >= Math.max(2, 0.13 * ink.height);
  return SMALL_CAPITAL.test(text) && isTall ? text[0]!.toUpperCase() + text.slice(1) : text;
}

/** Gives the words the stretches between the widest gaps in the ink. */
export function wordsOn(text: string, ink: Ink, offset = 0): InkWord[] {
  const spans = inkSpans(ink);
  const words = text.split(' ');
  const gaps = spans
    .slice(1)
    .map(({ x }, at) => ({ from: spans[at]!.x + spans[at]!.width, to: x }))
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .slice(0, words.length - 1)
    .sort((a, b) => a.from - b.from);
  if (gaps.length < words.length - 1) return [{ text, from: offset, to: offset + ink.width }];
  return words.map((word, at) => ({
    text: word,
    from: offset + (gaps[at - 1]?.to ?? 0),
    to: offset + (gaps[at]?.from ?? ink.width),
  }));
}

/** PP-OCR gives a word the ink beside it that it could not read. This is the word at one end of that, by itself. */
export function narrowed(word: InkWord, ink: Ink, end: 'first' | 'last'): InkWord | undefined {
  const fits = ({ from, to }: InkWord): boolean => {
    const letter = (to - from) / word.text.length / ink.height;
    return letter >= LETTER_WIDTH.least && letter <= LETTER_WIDTH.most;
  };
  const spans = inkSpans(ink).filter(({ x }) => x >= word.from && x < word.to);
  const cuts = spans.slice(1).map(({ x }, at) => {
    const before = spans[at]!.x + spans[at]!.width;
    return { gap: x - before, part: end === 'first' ? { ...word, to: before } : { ...word, from: x } };
  });
  const [widest] = cuts.filter(({ part }) => fits(part)).sort((a, b) => b.gap - a.gap);
  return widest && widest.gap >= SPACE * ink.height ? widest.part : fits(word) ? word : undefined;
}
