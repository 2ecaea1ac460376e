import { bottom, type Rect } from '../../../native/contract/geometry.js';
import { coverage, cutInk, inkBounds } from '../pixels/layout/ink.js';
import { cellsIn, type Span } from '../pixels/layout/pitch.js';
import { type Ink, INK_EDGE, type InkWord } from './engine.js';

/** One letter, with ink that it shares with no other. */
interface Form {
  word: InkWord;
  index: number;
  text: string;
  bounds: Rect;
}

interface Guides {
  baseline: number;
  /** The heights of an x and of a capital, where the line has one to show. */
  small?: number;
  tall?: number;
  fixed: boolean;
}

/** Chooses between lookalikes by measuring their ink, because the recogniser mostly ignores size and stroke details. */
export function correctByForm(words: InkWord[], spans: readonly Span[], ink: Ink, pitch: number | undefined): void {
  const forms = words.flatMap((word) => formsOf(word, spans, ink, pitch));
  const middle = (letters: RegExp, measure: (bounds: Rect) => number): number | undefined => {
    const values = forms.filter(({ text }) => letters.test(text)).map(({ bounds }) => measure(bounds));
    return values.sort((a, b) => a - b)[values.length >> 1];
  };
  const baseline = middle(/[a-eh-ik-or-xzA-IK-PR-Z0-9]/, bottom);
  if (baseline === undefined) return;
  const small = middle(/[aemnr]/, ({ height }) => height);
  const tall = middle(/[ABDEFGHKLMNRTYbdhk2-9]/, ({ height }) => height);
  for (const form of forms) {
    const text = corrected(form, cutInk(ink, form.bounds), { baseline, small, tall, fixed: pitch !== undefined });
    const { word, index } = form;
    word.text = word.text.slice(0, index) + text + word.text.slice(index + 1);
  }
}

/** None where the word's letters touch or fall apart, so that they cannot be paired with its ink. */
function formsOf(word: InkWord, spans: readonly Span[], ink: Ink, pitch: number | undefined): Form[] {
  const own = spans
    .filter(({ x }) => x >= word.from && x < word.to)
    .flatMap((span) => {
      const count = pitch === undefined ? 1 : cellsIn(span, pitch);
      const edge = (at: number): number => span.x + Math.round((at * span.width) / count);
      return Array.from({ length: count }, (_, at) => ({ x: edge(at), width: edge(at + 1) - edge(at) }));
    });
  if (own.length !== word.text.length) return [];
  return own.flatMap((span, index) => {
    const inked = inkBounds(cutInk(ink, { ...span, y: 0, height: ink.height }), INK_EDGE);
    return inked ? [{ word, index, text: word.text[index]!, bounds: { ...inked, x: span.x + inked.x } }] : [];
  });
}

function corrected({ text, bounds, word, index }: Form, ink: Ink, { baseline, small, tall, fixed }: Guides): string {
  const capital = tall ?? (small === undefined ? undefined : small * 1.35);
  if (capital === undefined) return text;
  const { width, height } = bounds;
  const neighbours = (word.text[index - 1] ?? '') + (word.text[index + 1] ?? '');
  const drop = bottom(bounds) - baseline;
  const descends = drop >= Math.max(2, 0.15 * capital);
  const isTall = height > (capital + (small ?? 0.74 * capital)) / 2;
  if (/[.,·_-]/.test(text) && height <= 0.55 * capital) {
    if (width >= 2 * height && width >= 0.3 * capital) return drop > 0 ? '_' : drop < -1 ? '-' : text;
    return drop < 0 ? text : descends ? ',' : drop === 0 ? '.' : text;
  }
  if (/[:;]/.test(text)) return descends ? ';' : drop <= 0 ? ':' : text;
  if (/['*"]/.test(text) && width <= 0.2 * capital + 0.5) return "'";
  if (/[0Oo]/.test(text)) {
    if (!isTall) return 'o';
    if (!fixed) return width >= 0.82 * height ? 'O' : text === 'o' ? '0' : text;
    const marked = coverage(ink, { x: width >> 1, y: (height >> 1) - 1, width: 1, height: 2 }) > 0;
    return marked ? '0' : /[1-9]/.test(word.text) || !/[a-np-z]/i.test(neighbours) ? text.replace('o', 'O') : 'O';
  }
  if (/[csuvwxz]/i.test(text) && Math.abs(drop) <= 1) return isTall ? text.toUpperCase() : text.toLowerCase();
  if (/[1lI|丨/\\]/.test(text) && isTall) return stroke(text, ink, descends, fixed, /[a-z]/.test(neighbours));
  return text;
}

/** Tells the characters that are mostly one stroke apart. */
function stroke(text: string, ink: Ink, descends: boolean, fixed: boolean, amongLetters: boolean): string {
  const { width, height } = ink;
  const row = (y: number): Rect | undefined => inkBounds(cutInk(ink, { x: 0, y, width, height: 1 }), INK_EDGE);
  const [high, waist, low] = [0.25, 0.55, 0.75].map((share) => row(Math.floor(share * height)));
  if (!high || !waist || !low) return text;
  const lean = low.x + low.width / 2 - high.x - high.width / 2;
  if (lean >= 0.12 * height && high.width <= low.width + 1) return '\\';
  if (width <= waist.width + 1) return descends ? '|' : text;
  if (!fixed || descends || /[/\\]/.test(text)) return text;
  // A fixed-width I has a bar on both sides of its top, an l has one on the left, and the flag of a 1 slopes.
  const top = cutInk(ink, { x: 0, y: 0, width, height: Math.ceil(0.4 * height) });
  const head = inkBounds(top, INK_EDGE)!;
  if (head.x + head.width > waist.x + waist.width + 1) return head.x < waist.x && amongLetters ? 'I' : text;
  if (head.x >= waist.x - 1) return text;
  const slope = centroid(top, head.x) - centroid(top, Math.max(head.x + 1, waist.x - 2));
  return slope > 0.6 ? '1' : slope < 0.15 && amongLetters ? 'l' : text;
}

/** The mean row of the ink in one column. */
function centroid({ width, height, data }: Ink, x: number): number {
  const column = Array.from({ length: height }, (_, y) => data[y * width + x]!);
  return column.reduce((sum, value, y) => sum + value * y, 0) / column.reduce((sum, value) => sum + value, 0);
}
