import { setTimeout as sleep } from 'node:timers/promises';
import { type NodeText, pieceOf } from '../../../contract/accessibility.js';
import { isEmpty, type Rect } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { toRect, unpadded } from '../cache/facts.js';
import { isPlaced, isUnreadFrame, type Item, subtree } from '../cache/item.js';
import { leafText, textOfPage, withoutObjects, withoutPadding } from './prose.js';
import { EMBEDDED_OBJECT, ROLE, Text } from '../bus/protocol.js';
import { inLogicalPixels } from './runs.js';

const INCOMPLETE =
  '[Parts of this text are left out: it has more elements than Deskhand reads. Scroll, and read by OCR.]';
const UNREAD_FRAME = '[A frame is left out here: the browser gives its text once it is scrolled into view.]';
/** Qt spoils a surrogate pair that a range ends in, so more is asked for than is kept. */
const SPARE = 2;
const MAX_MATCHES = 200;
const MEASURING_MS = 2000;
const MEASURING_POLL_MS = 20;

/** Whether an item's text lies in the nodes within it. */
export function holdsRuns(item: Item): boolean {
  const { text } = item.facts;
  return (text === undefined || text.includes(EMBEDDED_OBJECT)) && item.children.some((child) => !child.hidden);
}

export async function readText(app: App, item: Item, start: number, maxLength: number): Promise<NodeText> {
  if (item.facts.role === ROLE.passwordText) return { text: '', length: 0, end: 0 };
  if (holdsRuns(item)) {
    return { ...pieceOf(await wholeTextOf(app, item), start, maxLength), selected: await selectionWithin(app, item) };
  }
  const count = item.run ? undefined : await app.get(item.path, Text.length);
  if (count === undefined) return pieceOf(item.facts.choice ?? item.facts.name, start, maxLength);
  const [piece, selected] = await Promise.all([readPiece(app, item, count, start, maxLength), selectionOf(app, item)]);
  return { ...piece, selected };
}

/** Where each node's last piece began, in our unit and the app's, so that paging need not count from the start. */
const bookmarks = new WeakMap<Item, { units: number; offset: number }>();

/** `count` is the text's length in the app's offsets. */
async function readPiece(app: App, item: Item, count: number, start: number, maxLength: number): Promise<NodeText> {
  const known = app.toolkit.unitOffsets ? { units: start, offset: start } : bookmarks.get(item);
  const { units, offset } = known && known.units <= start ? known : { units: 0, offset: 0 };
  const skip = start - units;
  const last = Math.min(count, offset + skip + maxLength + SPARE);
  const text = unpadded(app, (offset < last && (await app.get(item.path, Text.slice(offset, last)))) || '');
  if (text.length <= skip) return { text: '', length: count, end: Math.min(count, start + maxLength) };
  const piece = pieceOf(text, skip, maxLength);
  bookmarks.set(item, { units: start, offset: offset + offsetsIn(app, text, skip) });
  const [end, unread] = [units + piece.end, count - offset - offsetsIn(app, text, piece.end)];
  return { text: withoutObjects(piece.text), length: end + unread, end };
}

export function charactersIn(text: string, units: number): number {
  let count = 0;
  for (let at = 0; at < units; count++) at += text.codePointAt(at)! > 0xffff ? 2 : 1;
  return count;
}

export function unitsIn(text: string, characters: number): number {
  let at = 0;
  for (let left = characters; left > 0 && at < text.length; left--) at += text.codePointAt(at)! > 0xffff ? 2 : 1;
  return at;
}

const offsetsIn = (app: App, text: string, units = text.length): number =>
  app.toolkit.unitOffsets ? units : charactersIn(text, units);

/** The tree holds only the start of a long field, and only as many nodes as it has room for. */
async function wholeTextOf(app: App, item: Item): Promise<string> {
  const parts = subtree(item);
  const long = parts.filter(({ facts }) => facts.textLength && facts.role !== ROLE.passwordText);
  const texts = await Promise.all(long.map(({ path, facts }) => app.get(path, Text.slice(0, facts.textLength!))));
  const whole = new Map(long.map((part, at) => [part, texts[at] && withoutObjects(texts[at])]));
  const text = textOfPage(item, (leaf) => (isUnreadFrame(leaf) ? UNREAD_FRAME : (whole.get(leaf) ?? leafText(leaf))));
  return parts.some(({ incomplete }) => incomplete) ? `${INCOMPLETE}\n${text}` : text;
}

async function selectionOf(app: App, item: Item): Promise<string | undefined> {
  if (item.facts.role === ROLE.passwordText || !(await app.get(item.path, Text.selections))) return undefined;
  const told: number[] = (await app.get(item.path, Text.selection(0))) ?? [];
  const isEarly = app.toolkit.earlySelectionEnds && item.facts.attributes.tag === 'textarea';
  const whole = isEarly ? ((await app.get(item.path, Text.whole)) ?? '') : '';
  const [from = 0, to = 0] = told.map((offset) => (isEarly ? unitsIn(whole, offset) : offset));
  const start = Math.max(Math.min(from, to), item.run?.start ?? 0);
  const end = Math.min(Math.max(from, to), item.run?.end ?? Infinity);
  const text = start < end ? await app.get(item.path, Text.slice(start, end)) : undefined;
  return text && withoutPadding(text);
}

async function selectionWithin(app: App, item: Item): Promise<string | undefined> {
  if (app.toolkit.showsPages && (await selectionOf(app, item)) === undefined) return undefined;
  const leaves = leavesOf(item);
  const texts = await Promise.all(leaves.map((leaf) => selectionOf(app, leaf)));
  const selected = new Map(leaves.map((leaf, i) => [leaf, withoutObjects(texts[i] ?? '')]));
  return textOfPage(item, (leaf) => selected.get(leaf) ?? '').trim() || undefined;
}

const leavesOf = (item: Item): Item[] => subtree(item).filter((part) => part.children.every((child) => child.hidden));

/** Where a text is drawn, in the app's coordinates. */
export async function locateText(app: App, item: Item, wanted: string): Promise<Rect[]> {
  if (wanted === '') return [];
  const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'giu');
  const mayHold = ({ facts }: Item): boolean => !!facts.textLength || (facts.text || facts.name).search(pattern) >= 0;
  const holders = holdsRuns(item) ? leavesOf(item).filter(mayHold) : [item];
  const found = await Promise.all(holders.slice(0, MAX_MATCHES).map((holder) => locateIn(app, holder, pattern)));
  return found.flat().slice(0, MAX_MATCHES);
}

async function locateIn(app: App, { path, facts, run }: Item, pattern: RegExp): Promise<Rect[]> {
  const length = facts.role === ROLE.passwordText ? 0 : await app.get(path, Text.length);
  if (!length) return [];
  const text = (await app.get(path, Text.slice(run?.start ?? 0, run?.end ?? length))) ?? '';
  const count = (part: string): number => offsetsIn(app, unpadded(app, part));
  const calls = [];
  let [index, offset] = [0, run?.start ?? 0];
  for (const match of text.matchAll(pattern)) {
    offset += count(text.slice(index, match.index));
    index = match.index;
    if (calls.push(Text.extents(offset, offset + count(match[0]), app.toolkit.coordinates)) === MAX_MATCHES) break;
  }
  const deadline = performance.now() + (app.toolkit.measuresLazily && calls.length > 0 ? MEASURING_MS : 0);
  for (;;) {
    const places = (await app.ask(path, calls))
      .map(toRect)
      .filter((rect): rect is Rect => isPlaced(rect) && !isEmpty(rect));
    if (places.length > 0 || performance.now() >= deadline) return places.map((box) => inLogicalPixels(app, box));
    await sleep(MEASURING_POLL_MS);
  }
}
