import type { Span } from '../../../native/contract/accessibility.js';

/** A text, and the span that it takes the place of. */
export interface Splice extends Span {
  text: string;
}

const words = new Intl.Segmenter(undefined, { granularity: 'word' });
const wordsOf = (text: string): string[] => Array.from(words.segment(text), ({ segment }) => segment);

/** The same change without the words at either end that stay as they are, and so keep their formatting. */
export function narrowed(whole: string, { start, end, text }: Splice): Splice {
  const [former, wanted] = [wordsOf(whole.slice(start, end)), wordsOf(text)];
  const most = Math.min(former.length, wanted.length);
  let [lead, tail] = [0, 0];
  while (lead < most && former[lead] === wanted[lead]) lead++;
  while (lead + tail < most && former.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  return {
    start: start + former.slice(0, lead).join('').length,
    end: end - former.slice(former.length - tail).join('').length,
    text: wanted.slice(lead, wanted.length - tail).join(''),
  };
}

export const spliced = (whole: string, { start, end, text }: Splice): string =>
  whole.slice(0, start) + text + whole.slice(end);
