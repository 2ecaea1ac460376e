// Phrases and lines in a long text.
import type { Span } from '../../../native/contract/accessibility.js';
import { ToolError } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';

export interface Phrase {
  phrase: string;
  near?: string;
  nth?: number;
}

const CONTEXT = 40;
const CANDIDATES = 8;
/** What an editor makes of a typed character, or a person would not tell from it. */
const ALIKE: Record<string, string> = {
  ...Object.fromEntries([..."'‘’"].map((mark) => [mark, "['‘’]"])),
  ...Object.fromEntries([...'"“”„'].map((mark) => [mark, '["“”„]'])),
  ...Object.fromEntries([...' \u00a0\u202f'].map((mark) => [mark, '[ \\u00a0\\u202f]'])),
  ...Object.fromEntries([...'-\u2011'].map((mark) => [mark, '[-\\u2011]'])),
};

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

function patternOf(character: string): string {
  const apart = character.normalize('NFD');
  return ALIKE[character] ?? (apart === character ? escaped(character) : `(?:${escaped(character)}|${escaped(apart)})`);
}

/** Every place that holds the phrase, whatever kind of quotes, spaces and accents either has. */
export function placesOf(text: string, phrase: string, anyCase = false): Span[] {
  const source = [...phrase.replace(/\r\n?/g, '\n').normalize('NFC')].map(patternOf).join('\\u00ad?');
  const pattern = new RegExp(`${source}(?!\\p{Mn})`, anyCase ? 'giu' : 'gu');
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({ start: index, end: index + found.length }));
}

/** From 1. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** `line 12: "…the words around it…"` */
export function describePlace(text: string, { start, end }: Span): string {
  const before = /[^\n]*$/.exec(text.slice(Math.max(0, start - CONTEXT), start))![0];
  const after = /^[^\n]*/.exec(text.slice(end, end + CONTEXT))![0];
  const lead = before.length === CONTEXT ? `…${before.replace(/^\S* /, '')}` : before;
  const tail = after.length === CONTEXT ? `${after.replace(/ \S*$/, '')}…` : after;
  return `line ${lineAt(text, start)}: ${quote(lead + text.slice(start, end) + tail, 6 * CONTEXT)}`;
}

/** The one place that is meant. `where` names the text in a refusal. */
export function choosePlace(text: string, { phrase, near, nth }: Phrase, where: string): Span {
  const list = (places: Span[]): string =>
    places
      .slice(0, CANDIDATES)
      .map((place) => describePlace(text, place))
      .join(', ') + (places.length > CANDIDATES ? ', and more' : '');
  let places = placesOf(text, phrase);
  if (places.length === 0) {
    const others = placesOf(text, phrase, true);
    const advice = others.length > 0 ? `In another case: ${list(others)}.` : 'Use find with a shorter part of it.';
    throw new ToolError('not_found', `There is no ${quote(phrase, 80)} in ${where}. ${advice}`);
  }
  if (near !== undefined) {
    const anchors = placesOf(text, near, true);
    if (anchors.length === 0) throw new ToolError('not_found', `There is no ${quote(near, 80)} in ${where}.`);
    places = nearest(text, places, anchors);
  }
  const count = `${quote(phrase, 80)} has ${plural(places.length, 'match')} in ${where}`;
  if (nth === undefined && places.length > 1)
    throw new ToolError('ambiguous', `${count}: ${list(places)}. Pass nth, near, or a longer phrase.`);
  const place = places[(nth ?? 1) - 1];
  if (!place) throw new ToolError('not_found', `nth is ${nth}, but ${count}.`);
  return place;
}

/** Those with the fewest line breaks to an anchor. */
function nearest(text: string, places: Span[], anchors: Span[]): Span[] {
  const anchorLines = linesOf(text, anchors);
  let next = 0;
  const distances = linesOf(text, places).map((line) => {
    while (next < anchorLines.length - 1 && anchorLines[next]! < line) next++;
    return Math.min(Math.abs(anchorLines[next]! - line), Math.abs((anchorLines[next - 1] ?? Infinity) - line));
  });
  const least = distances.reduce((a, b) => Math.min(a, b));
  return places.filter((_, at) => distances[at] === least);
}

/** The lines of places that are in order. */
function linesOf(text: string, places: Span[]): number[] {
  let [line, lineEnd] = [1, text.indexOf('\n')];
  return places.map(({ start }) => {
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    return line;
  });
}

/** `12`, `12-20` or `12-`. */
export function parseLines(given: string): { first: number; last: number } {
  const [, first, dash, last] = /^([1-9]\d*)(?:([-–:]|\.\.)([1-9]\d*)?)?$/.exec(given.replace(/\s/g, '')) ?? [];
  const lines = { first: Number(first), last: dash ? Number(last ?? Infinity) : Number(first) };
  if (lines.first <= lines.last) return lines;
  throw new ToolError('invalid_argument', `${quote(given, 40)} is no range of lines. Write it as 12 or 12-20.`);
}

/** Without the last line's break. */
export function spanOfLines(text: string, given: string, where: string): Span {
  const { first, last } = parseLines(given);
  const lines = text.split('\n');
  if (first > lines.length)
    throw new ToolError('invalid_argument', `There is no line ${first}: ${where} has ${plural(lines.length, 'line')}.`);
  const start = lines.slice(0, first - 1).reduce((sum, line) => sum + line.length + 1, 0);
  return { start, end: start + lines.slice(first - 1, last).join('\n').length };
}
