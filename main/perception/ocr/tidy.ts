import type { Rect } from '../../../native/contract/geometry.js';
import { cutInk, inkBounds } from '../pixels/layout/ink.js';
import { type Ink, INK_EDGE, type InkWord } from './engine.js';
import { hanCoverage } from './foreign.js';
import { isMisspelt } from './orthography.js';
import { inkSpans } from './strip.js';

const UNSPACED = /(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) (?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])/gu;
const SHORE =
  /(?<=[A-Za-z-]) ?(?=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}])|(?<=[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]) ?(?=[A-Za-z-])/gu;
/** Small letters that differ from their capitals in little but size. */
const SMALL_CAPITAL = /^[τκποχвгжзиклмнопстхчшыэюя]/;
/** In heights of the line. */
const LETTER_WIDTH = { least: 0.35, most: 0.95 };
const SPACE = 0.27;
const SQUARE_SPACE = 0.36;
const SHORE_SPACE = { least: 0.22, sure: 0.3 };

const boxesOf = (ink: Ink): Rect[] =>
  inkSpans(ink).map((span) => inkBounds(cutInk(ink, { ...span, y: 0, height: ink.height }), INK_EDGE)!);
const isLetter = (box: Rect | undefined, ink: Ink): boolean => (box?.height ?? 0) > 0.45 * ink.height;

function gapsOf(ink: Ink): { from: number; to: number }[] {
  const spans = inkSpans(ink);
  return spans.slice(1).map(({ x }, at) => ({ from: spans[at]!.x + spans[at]!.width, to: x }));
}

/** Japanese may or may not set a Latin word or a dash off with spaces, and only the ink tells. */
export function respaced(text: string, ink: Ink): string {
  const gaps = gapsOf(ink);
  const whole = hanCoverage(text, ink);
  return text.replace(SHORE, (space, at: number) => {
    const x = (ink.width * (hanCoverage(text.slice(0, at), ink) + hanCoverage(space, ink) / 2)) / whole;
    const near = gaps.filter(({ from, to }) => Math.abs((from + to) / 2 - x) <= ink.height / 2);
    return near.some(({ from, to }) => to - from >= (space ? SHORE_SPACE.least : SHORE_SPACE.sure) * ink.height)
      ? ' '
      : '';
  });
}

/** A word that needs an accent has it where a breathing was seen. */
function monotonic(word: string): string {
  const parts = word.normalize('NFD');
  const bare = (text: string): string => text.replace(/[^\p{L}\u0301\u0308]/gu, '').normalize('NFC');
  const accented = bare(parts.replace(/[\u0313\u0314](?!.*[\u0313\u0314])/, '\u0301'));
  return isMisspelt(bare(parts)) && !isMisspelt(accented) ? accented : bare(parts);
}

/** Tesseract's text, without what the ink belies: a stop made of the margin, a capital taken for a small letter. */
export function tidied(read: string, ink: Ink): string {
  const boxes = boxesOf(ink);
  // The Greek model also knows the breathings of ancient Greek, and writes mu as the micro sign.
  let text = read
    .replace(/µ/g, 'μ')
    .replace(/\p{sc=Greek}*[\u1f00-\u1fff]\p{sc=Greek}*/gu, monotonic)
    .normalize('NFC');
  const gaps = gapsOf(ink).filter(({ from, to }) => to - from >= SQUARE_SPACE * ink.height);
  if (text.split(' ').length > gaps.length + 1) text = text.replace(UNSPACED, '');
  if (isLetter(boxes.at(-1), ink)) text = text.replace(/[ .,:_'‘’`·。、]+$/, '');
  if (isLetter(boxes[0], ink)) text = text.replace(/^[ .,_'‘’`΄"“·-]+/, '');
  return SMALL_CAPITAL.test(text) && beginsTall(ink) ? text[0]!.toUpperCase() + text.slice(1) : text;
}

/** Whether the first letter stands above the small ones. */
export function beginsTall(ink: Ink): boolean {
  const boxes = boxesOf(ink);
  const tops = boxes.flatMap((box) => (isLetter(box, ink) ? [box.y] : [])).sort((a, b) => b - a);
  return (tops[tops.length >> 2] ?? 0) - (boxes[0]?.y ?? 0) >= Math.max(2, 0.13 * ink.height);
}

/** Gives the words the stretches between the widest gaps in the ink. */
export function wordsOn(text: string, ink: Ink, offset = 0): InkWord[] {
  const words = text.split(' ');
  const gaps = gapsOf(ink)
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
