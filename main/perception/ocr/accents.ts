import { editDistance } from '../../core/text.js';
import type { Ink, Reading } from './engine.js';
import type { Attempt } from './tesseract.js';
import { wordsOn } from './tidy.js';

const LEAST_CONFIDENCE = 0.3;
const CERTAIN = 0.92;
const AGREEING_CONFIDENCE = 0.6;
/** What PP-OCR makes of the letters that are no accented form of another. */
const STAND_INS: Record<string, string> = { ß: 'b', ł: 'l', ø: 'o', đ: 'd', ı: 'l', i: 'l', 0: 'o', 6: 'o' };

/** A text without whatever PP-OCR loses or confuses. */
function skeleton(text: string): string {
  const bare = text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\p{M}\s¿¡]/gu, '');
  return bare.replace(/./gu, (letter) => STAND_INS[letter] ?? letter);
}

/**
 * PP-OCR is the surer of the two about plain letters, and blind to most accents. So its reading stands, except for
 * the words in which Tesseract sees one of `letters`, or of which only Tesseract is certain.
 * `agreed` says that both saw the same Latin text.
 */
export function withAccents(
  first: Reading,
  attempts: readonly Attempt[],
  letters: string,
  ink: Ink,
): { reading: Reading; agreed: boolean } {
  const accents = (text: string): number => [...text].filter((letter) => letters.includes(letter)).length;
  const strays = (text: string): number => (text.match(/(?![a-z])\p{L}/giu)?.length ?? 0) - accents(text);
  const apart = ({ text }: Attempt): number => editDistance(skeleton(text), skeleton(first.text));
  const score = (attempt: Attempt): number =>
    attempt.confidence +
    0.1 * attempts.filter(({ text }) => text === attempt.text).length -
    0.15 * apart(attempt) -
    0.3 * Math.max(0, strays(attempt.text));
  const [best] = attempts.toSorted((a, b) => score(b) - score(a));
  if (!best || best.confidence < LEAST_CONFIDENCE) return { reading: first, agreed: false };
  const near = apart(best) <= accents(best.text) + best.text.length / 12;
  const agreed = near && best.confidence >= AGREEING_CONFIDENCE && first.confidence >= 0.93;
  // PP-OCR has the accented vowels of Pinyin, and may see one where there is none.
  const unanimous = best.confidence >= CERTAIN && attempts.every(({ text }) => text === best.text);
  const differs = (own: string, other: string): boolean =>
    accents(other) > 0 ||
    /(?![a-z])\p{sc=Latin}/iu.test(own) ||
    (unanimous && first.confidence < 0.995 && /^[A-Za-z ]+$/.test(other));
  if (!near || !differs(first.text, best.text)) return { reading: first, agreed };

  const seen = best.text.split(' ');
  const confidence = Math.max(first.confidence, best.confidence);
  if (seen.length !== first.words.length) {
    return { reading: { text: best.text, confidence, words: wordsOn(best.text, ink) }, agreed };
  }
  const words = first.words.map((word, at) => (differs(word.text, seen[at]!) ? { ...word, text: seen[at]! } : word));
  let at = 0;
  return { reading: { text: first.text.replace(/[^ ]+/g, () => words[at++]!.text), confidence, words }, agreed };
}
