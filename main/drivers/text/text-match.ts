// Whether a text is what an edit should have made of it.
import type { Passage, Span } from '../../../native/contract/accessibility.js';
import type { Splice } from './splice.js';

/** How much of the paragraphs on either side is compared. */
export const CONTEXT = 80;
/** A list's bullet or number, which an app counts as text and makes up by itself. */
const LIST_MARKER = /^(\p{Co}|[•◦▪‣–]|\w{1,4}[.)](\d+\.?)*)[ \t]/gmu;

export const plainLines = (text: string): string => text.replace(/\r\n?/g, '\n');

/** A web page turns spaces into no-break ones. */
const spaced = (text: string): string => text.replaceAll('\u00a0', ' ');

export const withoutSpace = (text: string): string => text.replace(/[\s\u200b]/g, '');

/** An editor may keep a last line break of its own. */
export function isSameText(held: string, wanted: string): boolean {
  const [a, b] = [spaced(held), spaced(wanted)];
  return a === b || a === `${b}\n`;
}

export function isAppended(held: string, former: string, text: string): boolean {
  // The last line break that was read may have been the editor's own.
  return held !== former && [former, former.replace(/\n$/, '')].some((kept) => isSameText(held, kept + text));
}

export const withoutMarkers = (text: string): string => text.replace(LIST_MARKER, '');

/** A paragraph that runs over a page's end is given as two, the first ending in a space. */
const flowing = (text: string): string => withoutMarkers(spaced(text)).replace(/ \n/g, ' ');

/** Whether `text` has taken the place of the span, and all around it is as it was. */
export function isSpliced(now: Passage, former: Passage, { start, end }: Span, text: string): boolean {
  const wanted = former.text.slice(0, start) + text + former.text.slice(end);
  if (former.scope !== 'part') return isSameText(now.text, wanted) && (now.text !== former.text || now.text === wanted);
  const around = (before: string, middle: string, after: string): string =>
    flowing(`\0\n${before}${middle}${after}\n\0`);
  const whole = around(former.before, wanted, former.after);
  // Where the document goes on, only its nearest part is sure to be in both readings.
  const from = former.before.length >= CONTEXT ? Math.max(2, flowing(former.before).length - CONTEXT / 2) : 0;
  const spare = former.after.length >= CONTEXT ? Math.max(2, flowing(former.after).length - CONTEXT / 2) : 0;
  return around(now.before, now.text, now.after).includes(whole.slice(from, whole.length - spare));
}

/**
 * As `isSpliced`, for two views of a document that may begin and end anywhere. The caret must stand behind `text`, and
 * the rest of its paragraph be as it was, as far as both show it.
 */
export function isAround(now: string, caret: number, former: string, { start, end, text }: Splice): boolean {
  const plain = (part: string): string =>
    spaced(text.includes('\n') ? withoutMarkers(part) : part).replaceAll('\t', '\n');
  const from = Math.max(0, plain(former.slice(0, start)).lastIndexOf('\n'));
  const before = (plain(former.slice(0, start)).slice(from) || '\n') + plain(text);
  const after = /^.*\n?/.exec(plain(former.slice(end)))![0];
  const [lead, rest] = [plain(now.slice(0, caret)), plain(now.slice(caret))];
  const isLed = `\n${lead}`.endsWith(before) || (lead.length > text.length && before.endsWith(lead));
  return isLed && (rest.startsWith(after) || after.startsWith(rest));
}

/** Whether two places have the same words on either side, as far as both texts go. Layout and list labels may differ. */
export function hasSameSurroundings(text: string, place: Span, other: string, otherPlace: Span): boolean {
  const sides = (whole: string, { start, end }: Span): string[] =>
    [whole.slice(Math.max(0, start - CONTEXT), start), whole.slice(end, end + CONTEXT)].map((side) =>
      withoutSpace(withoutMarkers(side.replace(/^ +/gm, ''))),
    );
  const [[lead, rest], [otherLead, otherRest]] = [sides(text, place), sides(other, otherPlace)];
  const near = CONTEXT / 4;
  const [a, b, c, d] = [lead!.slice(-near), otherLead!.slice(-near), rest!.slice(0, near), otherRest!.slice(0, near)];
  return (a.endsWith(b) || b.endsWith(a)) && (c.startsWith(d) || d.startsWith(c));
}

/** For an app that does not say where its caret is: whether `text` has come in, in place of nothing but `selected`. */
export function isInserted(held: string, former: string, text: string, selected = ''): boolean {
  let [now, before] = [spaced(held), spaced(former)];
  const typed = spaced(text);
  // The editor's own last line break may have come or gone.
  const surplus = now.length - (before.length + typed.length - selected.length);
  if (surplus === 1 && now.endsWith('\n')) now = now.slice(0, -1);
  else if (surplus === -1 && before.endsWith('\n') && held !== former) before = before.slice(0, -1);
  else if (surplus !== 0) return false;
  for (let at = now.indexOf(typed); at >= 0; at = now.indexOf(typed, at + 1)) {
    if (!before.startsWith(now.slice(0, at))) return false;
    if (before.slice(at + selected.length) === now.slice(at + typed.length)) return true;
  }
  return false;
}

/** The passage as it would be without its selection, where an app may have put the rest of a word that it guesses. */
export function withoutSelection(passage: Passage): Passage | undefined {
  const { text, selection } = passage;
  if (!selection || selection.start === selection.end || selection.start === 0) return undefined;
  return { ...passage, text: text.slice(0, selection.start) + text.slice(selection.end) };
}

/** The part of `held` that begins just before it departs from `wanted`. */
export function departure(held: string, wanted: string, leadIn = 40): { from: number; text: string } {
  let at = 0;
  while (at < held.length && held[at] === wanted[at]) at++;
  const from = held.length <= 5 * leadIn ? 0 : Math.max(0, at - leadIn);
  return { from, text: held.slice(from) };
}

/** Whether a text is the same but for its layout: spacing and punctuation, or a number's groups and decimals. */
export function isReformatted(given: string, held: string): boolean {
  const number = (text: string): number =>
    /\d/.test(text) ? Number(text.replace(/[\s\p{Sc}]|,(?=\d{3}(\D|$))/gu, '')) : NaN;
  if (!Number.isNaN(number(given)) && !Number.isNaN(number(held)))
    return (number(given) === number(held) && !/^0\d/.test(given)) || given === held;
  // Marks may be added, and none that was given may go.
  const wanted = withoutSpace(given);
  let at = 0;
  for (const character of withoutSpace(held)) {
    if (wanted.startsWith(character, at)) at += character.length;
    else if (/[\p{L}\p{N}]/u.test(character)) return false;
  }
  return at === wanted.length;
}
