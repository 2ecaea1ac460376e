import { cellsBetween, cellsIn, fitGrid, type Span } from '../pixels/layout/pitch.js';
import type { Ink, InkWord, Reading } from './engine.js';
import { correctByForm } from './forms.js';
import { HAN, respell } from './spelling.js';

export interface Letter {
  text: string;
  /** Roughly its middle, as a column of the ink. */
  x: number;
  confidence: number;
  /** How likely the recogniser found a space before it. */
  spaceBefore: number;
}

interface Gap {
  before: Span;
  after: Span;
  width: number;
}

/** Pairs of characters that stand apart without a space, and how much more evidence a space between them needs. */
const ROOMY_PAIRS: [RegExp, number][] = [
  [/^\p{sc=Han}{2}$/u, 6],
  [/.[.,:;)\]!?]|[([]./, 5],
  [/[-./@\\].|.[-/@\\]/, 3],
  [/:\d/, 4],
  [/\d\d/, 2],
];
const LEAST_ODDS = 1e-3;
/** Stands in where the recogniser has no opinion: between two pieces of a line, and beside Chinese. */
export const UNKNOWN_ODDS = 0.05;

/** The log odds of a space, after a logistic fit on pages in many fonts. `room` is the gap against the letters' size. */
function spaceScore(room: number, odds: number, pair: string): number {
  const doubt = ROOMY_PAIRS.reduce((sum, [pattern, weight]) => sum + (pattern.test(pair) ? weight : 0), 0);
  return 2 + 8 * room + 2.3 * Math.log(Math.max(HAN.test(pair) ? UNKNOWN_ODDS : LEAST_ODDS, odds)) - doubt;
}

/** A recogniser drops and invents spaces, so the gaps in the ink decide, and give each word its exact box. */
export function composeWords(letters: readonly Letter[], spans: readonly Span[], ink: Ink): Reading {
  const [first, last] = [spans[0], spans.at(-1)];
  if (letters.length === 0 || !first || !last) return { text: '', confidence: 0, words: [] };
  const gaps = gapsBefore(letters, spans);
  const chinese = letters.some(({ text }) => HAN.test(text));
  const pitch = ink.pitch ?? (chinese ? undefined : ownPitch(letters, spans, gaps, ink));
  const advance = (last.x + last.width - first.x) / letters.length;

  const spacesBefore = (index: number): number => {
    const gap = gaps[index];
    if (!gap) return 0;
    const { text, spaceBefore } = letters[index]!;
    const pair = letters[index - 1]!.text + text;
    if (/[，。、：；！？（）]/.test(pair) && chinese) return 0;
    if (pitch !== undefined && !HAN.test(pair)) return cellsBetween(gap.before, gap.after, pitch);
    return spaceScore(gap.width / advance + gap.width / ink.height, spaceBefore, pair) > 0 ? 1 : 0;
  };

  const words: InkWord[] = [];
  const separators: string[] = [];
  for (const [index, letter] of letters.entries()) {
    const spaces = spacesBefore(index);
    const word = words.at(-1);
    if (word && spaces === 0) {
      word.text += letter.text;
      continue;
    }
    const gap = gaps[index];
    if (word && gap) word.to = gap.before.x + gap.before.width;
    words.push({ text: letter.text, from: (gap?.after ?? first).x, to: last.x + last.width });
    separators.push(' '.repeat(spaces));
  }
  if (!chinese) correctByForm(words, spans, ink, pitch);
  respell(words, ink);
  return {
    text: words.map((word, index) => separators[index] + word.text).join(''),
    confidence: letters.reduce((sum, letter) => sum + letter.confidence, 0) / letters.length,
    words,
    letters,
  };
}

/** For each letter, the widest gap between it and the one before. */
function gapsBefore(letters: readonly Letter[], spans: readonly Span[]): (Gap | undefined)[] {
  const gaps: (Gap | undefined)[] = letters.map(() => undefined);
  let index = 0;
  for (let at = 1; at < spans.length; at++) {
    const [before, after] = [spans[at - 1]!, spans[at]!];
    const width = after.x - before.x - before.width;
    while (index < letters.length && letters[index]!.x < after.x - width / 2) index++;
    if (index > 0 && index < letters.length && width > (gaps[index]?.width ?? 0))
      gaps[index] = { before, after, width };
  }
  return gaps;
}

/** A grid that the line itself shows, unless it is only that of a number's digits. */
function ownPitch(
  letters: readonly Letter[],
  spans: readonly Span[],
  gaps: readonly (Gap | undefined)[],
  ink: Ink,
): number | undefined {
  if (letters.filter(({ text }) => !/\d/.test(text)).length < 4) return undefined;
  const pitch = fitGrid(spans, 0.82 * ink.height)?.pitch;
  if (pitch === undefined) return undefined;
  // Proportional letters fit some grid now and then, but not at one letter to a cell.
  const cells = spans.reduce((sum, span) => sum + cellsIn(span, pitch), 0);
  const swallowed = gaps.some(
    (gap, at) =>
      gap &&
      letters[at]!.spaceBefore > 0.5 &&
      gap.width > pitch / 3 &&
      cellsBetween(gap.before, gap.after, pitch) === 0,
  );
  return Math.abs(cells - letters.length) <= 0.06 * letters.length && !swallowed ? pitch : undefined;
}
