import { editDistance } from '../../core/text.js';
import type { Ink, Reading } from './engine.js';
import { PLAIN_WORD } from './islands.js';
import type { LanguagePlan } from './languages.js';
import { isInOneAlphabet } from './orthography.js';
import type { Attempt } from './tesseract.js';
import { beginsTall, wordsOn } from './tidy.js';

const LEAST_CONFIDENCE = 0.3;
const CERTAIN = 0.92;
const AGREEING_CONFIDENCE = 0.6;
/** What PP-OCR makes of the letters that are no accented form of another. */
const STAND_INS: Record<string, string> = { ß: 'b', ł: 'l', ø: 'o', đ: 'd', ı: 'l', i: 'l', 0: 'o', 6: 'o' };

/** Small letters that differ from their capitals in little but size. */
const SAME_SHAPE = /^[cosuvwxz]/;

const MIXED_CASE = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u;
const SHARP_S = /(?<=\p{L}[aeiou])B(?!\p{Lu})/u;

/** A text without whatever PP-OCR loses or confuses. */
function skeleton(text: string): string {
  const bare = text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\p{M}\s¿¡]/gu, '');
  return bare.replace(/./gu, (letter) => STAND_INS[letter] ?? letter);
}

/** Whether Tesseract's reading is PP-OCR's but for accents and case, and is spelt in one of the languages. */
export function isBorneOut({ text }: Attempt, first: Reading, { alphabets }: LanguagePlan): boolean {
  const isWords = text.split(/[ -]/).every((word) => PLAIN_WORD.test(word));
  const accents = text.match(/\P{ASCII}/gu)?.length ?? 0;
  return (
    isWords && editDistance(skeleton(text), skeleton(first.text)) <= accents / 2 && isInOneAlphabet(text, alphabets)
  );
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
  const { reading, agreed } = merged(first, attempts, letters, ink);
  const capital = reading.text.charAt(0).toUpperCase();
  const sees = ({ text }: Attempt): boolean => text.startsWith(capital);
  const isCapital = (agreed && attempts.every(sees)) || ([first, ...attempts].some(sees) && beginsTall(ink));
  if (!SAME_SHAPE.test(reading.text) || !isCapital) return { reading, agreed };
  const words = reading.words.map((word, at) => (at === 0 ? { ...word, text: capital + word.text.slice(1) } : word));
  return { reading: { ...reading, text: capital + reading.text.slice(1), words }, agreed };
}

/** Tesseract's word, but for what PP-OCR sees better: the case of a first i, and a sharp s, which it reads as B. */
function bestOf(own: string, other: string, letters: string, isFirst: boolean): string {
  const sharp = letters.includes('ß') && !other.includes('ß') ? own.search(SHARP_S) : -1;
  const word =
    sharp < 0 ? other : other.slice(0, sharp) + 'ß' + (own.length === other.length ? other : own).slice(sharp + 1);
  if (!/^i/i.test(own) || !/^[ií]/i.test(word) || (isFirst && word.startsWith('Í'))) return word;
  return (own.startsWith('I') ? word[0]!.toUpperCase() : word[0]!.toLowerCase()) + word.slice(1);
}

function merged(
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
  const unanimous = best.confidence >= CERTAIN && attempts.every(({ text }) => text === best.text);
  // PP-OCR may make two letters of one that has an accent.
  const near = apart(best) <= accents(best.text) * (unanimous ? 2 : 1) + best.text.length / 12;
  const agreed = near && best.confidence >= AGREEING_CONFIDENCE && first.confidence >= 0.93;
  // PP-OCR has the accented vowels of Pinyin, and may see one where there is none.
  const differs = (own: string, other: string): boolean =>
    accents(other) > 0 ||
    (MIXED_CASE.test(own) && !MIXED_CASE.test(other) && own.toLowerCase() === other.toLowerCase()) ||
    (letters.includes('ß') && SHARP_S.test(own) && !other.includes('B')) ||
    /(?![a-z])\p{sc=Latin}/iu.test(own) ||
    (unanimous && first.confidence < 0.995 && /^[A-Za-z ]+$/.test(other));
  if (!near || !differs(first.text, best.text)) return { reading: first, agreed };

  const seen = best.text.split(' ');
  const confidence = Math.max(first.confidence, best.confidence);
  if (seen.length !== first.words.length) {
    return { reading: { text: best.text, confidence, words: wordsOn(best.text, ink) }, agreed };
  }
  const words = first.words.map((word, at) =>
    differs(word.text, seen[at]!) ? { ...word, text: bestOf(word.text, seen[at]!, letters, at === 0) } : word,
  );
  let at = 0;
  return { reading: { text: first.text.replace(/[^ ]+/g, () => words[at++]!.text), confidence, words }, agreed };
}
