import { type Ink, INK_EDGE, type Reading } from './engine.js';
import { HAN } from './spelling.js';

/** In heights of the line. Anything shorter may be an icon or two. */
const MIN_LENGTH = 2.5;
const MIN_HEIGHT = 8;
/** Taller ink that reads as nothing is more often a row of buttons. */
const MAX_UNREAD_HEIGHT = 24;
const SURE = 0.92;
/** What the recogniser makes of Cyrillic and Greek: capitals and signs in the midst of small letters. */
const JUMBLED = /[a-z][A-Z]+[a-z]*[A-Z]|[a-z][A-Z]\b|[a-z]\p{sc=Greek}|\p{sc=Greek}[a-z]|\p{sc=Cyrillic}/u;
/** Letters with a loose part on top. */
const DOTTED = /[ij\P{ASCII}]/gu;

/** How much of the line's length the characters account for, where Han characters are square. */
export function hanCoverage(text: string, { width, height }: Ink): number {
  const cells = [...text].reduce((sum, letter) => sum + (letter > '\u2e80' ? 1 : letter === ' ' ? 0.3 : 0.6), 0);
  return (cells * height * 1.06) / width;
}

/** Small pieces of ink that float above a letter: dots and accents. */
function marksAbove({ width, height, data }: Ink): number {
  const seen = new Uint8Array(data.length);
  let marks = 0;
  for (let start = 0; start < width * Math.ceil(height / 4); start++) {
    if (seen[start] || data[start]! < INK_EDGE) continue;
    const part = [start];
    seen[start] = 1;
    let lowest = start;
    for (const at of part) {
      lowest = Math.max(lowest, at);
      const x = at % width;
      for (let row = at - width; row <= at + width; row += width) {
        for (let next = x > 0 ? row - 1 : row; next <= (x < width - 1 ? row + 1 : row); next++) {
          if (seen[next] !== 0 || data[next]! < INK_EDGE) continue;
          seen[next] = 1;
          part.push(next);
        }
      }
    }
    let below = lowest + width;
    while (below < data.length && data[below]! < INK_EDGE) below += width;
    if (lowest < 0.3 * data.length && below < data.length) marks++;
  }
  return marks;
}

/** Whether the ink shows signs of letters that the reading lacks: accents, or another script. */
export function looksForeign({ text, confidence }: Reading, ink: Ink): boolean {
  if (ink.width < MIN_LENGTH * ink.height || ink.height < MIN_HEIGHT) return false;
  if (text === '') return ink.height <= MAX_UNREAD_HEIGHT;
  if (HAN.test(text)) return hanCoverage(text, ink) < 0.7;
  if (confidence < SURE && JUMBLED.test(text)) return true;
  return /^[\p{L} ,.-]{3,}$/u.test(text) && marksAbove(ink) > (text.match(DOTTED)?.length ?? 0);
}
