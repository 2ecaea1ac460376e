import { containsRect } from '../../../native/contract/geometry.js';
import type { Reading } from '../ocr/engine.js';
import { HAN } from '../ocr/spelling.js';
import type { TextLine } from '../pixel-perception.js';
import type { Line } from './layout/index.js';

export interface ReadLine extends Line {
  /** Undefined where the ink is not text: an icon, a checkbox. */
  content?: TextLine;
}

const MIN_CONFIDENCE = 0.6;
/** An icon often looks somewhat like one letter or two. */
const MIN_SHORT_CONFIDENCE = 0.8;
const MIN_PLAUSIBLE_CONFIDENCE = 0.4;
/**
 * Short texts that a recogniser is often right and unsure about, as when it cannot choose between c and C,
 * and how wide each character of them may be against its height.
 */
const LIKELY_TEXT: [RegExp, number][] = [
  [/^\d+$/, 0.8],
  [/^[a-z]{2}$/i, 0.95],
  [/^[CSVXZ]$/, 1],
  [/^[()[\]{}]$/, 0.55],
];
const WIDEST_LETTER = 1.7;

export function needsReading(line: Line): boolean {
  return line.sign === undefined && !line.solid;
}

/** Tells text from other ink. A line that is still unread is left out. */
export function withContent(lines: readonly Line[], readings: Pick<Map<string, Reading>, 'get'>): ReadLine[] {
  const chinese = lines.some(({ hash }) =>
    /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{2}/u.test(readings.get(hash)?.text ?? ''),
  );
  return lines
    .flatMap((line): ReadLine[] => {
      const { bounds, sign } = line;
      if (sign !== undefined) return [{ ...line, content: { text: sign, bounds, words: [{ text: sign, bounds }] } }];
      const reading = readings.get(line.hash);
      if (!reading) return line.marker || line.solid ? [line] : [];
      if (!isText(line, reading, chinese)) return [line];
      const words = reading.words.map(({ text, from, to }) => ({
        text,
        bounds: { ...bounds, x: bounds.x + from, width: to - from },
      }));
      return [{ ...line, marker: undefined, content: { text: reading.text, bounds, words } }];
    })
    .filter(
      (line, _, all) => line.content || !all.some((other) => other !== line && containsRect(line.bounds, other.bounds)),
    );
}

function isText({ marker, bounds }: Line, { text, confidence }: Reading, chinese: boolean): boolean {
  // Only the fixed-font engine reports full confidence.
  if (confidence === 1 && !marker) return true;
  if (text.length > 2) return confidence >= MIN_CONFIDENCE;
  if (/^[\s\p{So}√]*$/u.test(text)) return false;
  if (HAN.test(text)) return chinese && confidence >= MIN_CONFIDENCE && !(marker && /[口回区]/.test(text));
  if (marker && text.length === 1) return false;
  const aspect = bounds.width / bounds.height / text.length;
  const plausible = aspect <= (LIKELY_TEXT.find(([pattern]) => pattern.test(text))?.[1] ?? 0);
  return confidence >= (plausible ? MIN_PLAUSIBLE_CONFIDENCE : MIN_SHORT_CONFIDENCE) && aspect <= WIDEST_LETTER;
}
