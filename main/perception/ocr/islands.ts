// The words of a line that are certainly in Latin letters, as a product's name is in a Russian or Korean label.
import { cutInk, inkBounds } from '../pixels/layout/ink.js';
import { type Ink, INKED, type InkWord, type Reading } from './engine.js';
import { isListed, ONLY_LATIN } from './english.js';
import { inkSpans } from './strip.js';
import type { Attempt } from './tesseract.js';
import { narrowed } from './tidy.js';

type Letter = NonNullable<Reading['letters']>[number];

export const PLAIN_WORD = /^(?!.*[\p{sc=Greek}\p{sc=Cyrillic}])[("]?(?:\p{Lu}?\p{Ll}+|\p{Lu}+)[)".,:!?]*$/u;
const CLEAR_LETTER = 0.9;
const LEGIBLE = { letter: 0.4, run: 0.75 };
/** What PP-OCR makes of a Hangul syllable with the vowel ae. */
const SYLLABLE = /^[A-Z]H$/;
/** In heights of the line: from one letter's middle to the next, to its own edge, and the least that a space takes. */
const ADVANCE = 0.95;
const REACH = 0.42;
const SPACE = 0.27;
const PARTICLE = /^[은는이가을를의에로으와과도만입]/;

/** Those that both engines saw, and that no Cyrillic or Greek word passes for. */
export function islandsOf(reading: Reading, attempts: readonly Attempt[], ink: Ink): InkWord[] {
  return reading.words.flatMap((word) => {
    const { text } = word;
    const own = reading.letters?.filter(({ x }) => x >= word.from && x < word.to) ?? [];
    const isClear = text.length > 3 && own.length > 0 && own.every(({ confidence }) => confidence >= CLEAR_LETTER);
    const isLatin =
      (text.length > 2 || (/^[A-Z]{2}$/.test(text) && !SYLLABLE.test(text))) &&
      PLAIN_WORD.test(text) &&
      (ONLY_LATIN.test(text) || /^[A-Z]*I[A-Z]+$/.test(text) || (isClear && isListed(text)));
    const seen = isLatin && attempts.find((attempt) => attempt.text.includes(text));
    return (seen && narrowed(word, ink, seen.text.startsWith(text) ? 'first' : 'last')) || [];
  });
}

/** PP-OCR passes over Hangul, and reads the Latin letters amid it well, with or without a space. */
export function latinRuns({ letters = [], words }: Reading, ink: Ink): InkWord[] {
  const wordAt = ({ x }: Letter): number => words.findLastIndex(({ from }) => from <= x);
  const runs: Letter[][] = [];
  for (const [at, letter] of letters.entries()) {
    if (!/^[!-{]$/.test(letter.text) || letter.confidence < LEGIBLE.letter) continue;
    const last = runs.at(-1)?.at(-1);
    const goesOn = last && last === letters[at - 1] && letter.x - last.x <= ADVANCE * ink.height;
    if (goesOn && wordAt(last) === wordAt(letter)) runs.at(-1)!.push(letter);
    else runs.push([letter]);
  }
  const spans = inkSpans(ink);
  return runs.flatMap((run) => {
    const text = run.map((letter) => letter.text).join('');
    const confidence = run.reduce((sum, letter) => sum + letter.confidence, 0) / run.length;
    const [left, right] = [run[0]!.x - REACH * ink.height, run.at(-1)!.x + REACH * ink.height];
    const own = spans.filter(({ x, width }) => x + width / 2 >= left && x + width / 2 <= right);
    if (!/[a-z]{2}/i.test(text) || SYLLABLE.test(text) || confidence < LEGIBLE.run || own.length === 0) return [];
    return { text, from: own[0]!.x, to: own.at(-1)!.x + own.at(-1)!.width };
  });
}

/** The stretches of a line between its islands. */
export function inkBetween(islands: readonly InkWord[], ink: Ink): { ink: Ink; from: number }[] {
  return [0, ...islands.map(({ to }) => to)].flatMap((from, at) => {
    const width = (islands[at]?.from ?? ink.width) - from;
    const rest = width > 0 && cutInk(ink, { x: from, y: 0, width, height: ink.height });
    const box = rest && inkBounds(rest, INKED / 3);
    return box && box.width > 2 ? [{ ink: cutInk(rest, box), from: from + box.x }] : [];
  });
}

/** Korean writes a particle straight after a word in Latin letters. `words` are in order, with the `runs` among them. */
export function withParticles(words: readonly InkWord[], runs: readonly InkWord[], ink: Ink): InkWord[] {
  const spans = inkSpans(ink);
  const joined: InkWord[] = [];
  for (const [at, word] of words.entries()) {
    const last = joined.at(-1);
    const next = last && runs.includes(words[at - 1]!) ? spans.find(({ x }) => x >= last.to) : undefined;
    if (last && next && PARTICLE.test(word.text) && next.x - last.to < SPACE * ink.height)
      joined[joined.length - 1] = { text: last.text + word.text, from: last.from, to: word.to };
    else joined.push(word);
  }
  return joined;
}
