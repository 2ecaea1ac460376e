import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../core/installation.js';
import type { Ink, Reading } from './engine.js';
import { looksForeign } from './foreign.js';
import type { LanguagePlan } from './languages.js';
import { inkSpans } from './strip.js';
import { isUnaccented } from './unaccented.js';

/** What PP-OCR reads for the letters that have nothing above or below them to tell them by. */
// prettier-ignore
export const STAND_INS: Record<string, string[]> = {
  ł: ['l', 't'], ø: ['o'], đ: ['d'], ð: ['d', 'o'], þ: ['p', 'b'], æ: ['ae'], œ: ['oe', 'ce'], ď: ['d'], ť: ['t'], ľ: ['l'],
};
const LEGIBLE = 0.9;
const CERTAIN = 0.98;
/** In heights of the line: ink that lies this far from every letter was passed over. */
const UNREAD = 0.8;
/** Latin letters that nothing in Cyrillic or Greek passes for. */
export const ONLY_LATIN = /[dfghjlqsDFGJLQRSV]/;
/** Cyrillic and Greek are read as capitals among small letters. */
const JUMBLED = /[a-z][A-Z]/;

let listed: Map<string, string> | undefined;

/** Undefined for a word that is not listed. `scripts/english-words.ts` explains the marks. */
function markOf(word: string): string | undefined {
  if (!listed) {
    const list = readFileSync(join(ROOT, 'resources', 'english-words.txt'), 'utf8');
    listed = new Map([...list.matchAll(/([a-z]+)([?!]?)/g)].map(([, each, mark]) => [each!, mark!]));
  }
  return listed.get(word.toLowerCase());
}

export const isListed = (word: string): boolean => markOf(word) !== undefined;

/** PP-OCR passes over Hangul and kana, and is then sure of the rest. */
export function isAllRead({ letters = [] }: Pick<Reading, 'letters'>, ink: Ink): boolean {
  const isRead = (column: number): boolean => letters.some(({ x }) => Math.abs(x - column) <= UNREAD * ink.height);
  return inkSpans(ink).every(({ x, width }) => isRead(x) && isRead(x + width));
}

/** Whether a line is surely in the letters of English alone, so that no other model need be started for it. */
export function isEnglish(reading: Reading, ink: Ink, { letters, others }: LanguagePlan): boolean {
  const { text, confidence } = reading;
  if (confidence < LEGIBLE || /[^ -~…“”‘’]/.test(text) || looksForeign(reading, ink) || !isAllRead(reading, ink))
    return false;
  if (text === 'OK') return true;
  const words = text.match(/[a-z]+(?:\d+[a-z]+)*/gi) ?? [];
  const isKnown = (word: string): boolean => word.length > 1 && !JUMBLED.test(word) && isListed(word);
  // Short capitals, as in BEC or TO, are the same in three scripts.
  const mayBeOther = !ONLY_LATIN.test(text) && !(words.every(isKnown) && /[a-z]{2}/.test(text));
  if (words.length === 0 || (mayBeOther && others.some(({ script }) => /Cyrillic|Greek/.test(script)))) return false;
  const doubtful = words.filter((word) => JUMBLED.test(word) || markOf(word) !== '');
  if (doubtful.length === 0) return true;
  const standIns = [...letters].flatMap((letter) => STAND_INS[letter] ?? []);
  const mayBeStruck = (word: string): boolean =>
    markOf(word) !== '?' && standIns.some((each) => word.toLowerCase().includes(each));
  return confidence >= CERTAIN && (letters === '' || (!doubtful.some(mayBeStruck) && isUnaccented(reading, ink)));
}
