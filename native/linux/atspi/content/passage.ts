// A node's text and selection as an edit needs them.
import { type Passage, PASSAGE_LIMIT, type Span, type TextScope } from '../../../contract/accessibility.js';
import { DesktopError } from '../../../contract/errors.js';
import type { App } from '../bus/app.js';
import { closest, type Item } from '../cache/item.js';
import { isOfficeParagraph, paragraphsFrom } from './office.js';
import { textOfPage, withoutPadding } from './prose.js';
import { EMBEDDED_OBJECT, has, ROLE, STATE, Text } from '../bus/protocol.js';
import type { LiveNode } from '../acting/live-node.js';
import { charactersIn, holdsRuns, unitsIn } from './text.js';

/** A code editor hides a text area of one line, or one pixel, at its caret. One that people see is larger. */
const SEEN_AREA_PIXELS = 30;
const ASTRAL = /[\u{10000}-\u{10ffff}]/u;
const DOCUMENTS = new Set([ROLE.documentText, ROLE.documentFrame, ROLE.documentPresentation, ROLE.documentEmail]);

/** `scale` is the window's, in pixels of a page for each logical one. */
function scopeOf(item: Item, scale: number): TextScope {
  if (isOfficeParagraph(item)) return 'part';
  const holder = closest(item.parent, ({ facts }) => facts.role === ROLE.documentWeb || DOCUMENTS.has(facts.role));
  if (!holder) return 'whole';
  const { tag } = item.facts.attributes;
  if (tag === 'input') return 'whole';
  if (tag === 'textarea') {
    const { width = 0, height = 0 } = item.facts.extents ?? {};
    return Math.min(width, height) >= SEEN_AREA_PIXELS * scale ? 'whole' : 'unsure';
  }
  if (has(item.parent!.facts.states, STATE.editable)) return 'part';
  return holder.facts.role === ROLE.documentWeb ? 'unsure' : 'whole';
}

/** The text, and how many offsets the app counts in it: UTF-16 units in some toolkits, characters in others. */
async function ownText(app: App, { path, facts }: Item): Promise<{ text: string; count: number } | undefined> {
  if (facts.role === ROLE.passwordText) throw new DesktopError('unsupported', 'A password is never read.');
  const count = await app.get(path, Text.length);
  if (count === undefined) return undefined;
  if (count > PASSAGE_LIMIT) {
    throw new DesktopError('invalid_argument', `That text has ${count} characters, and the limit is ${PASSAGE_LIMIT}.`);
  }
  const text = count === 0 ? '' : await app.get(path, Text.slice(0, count));
  return text === undefined ? undefined : { text: withoutPadding(text), count };
}

async function selectionOf(app: App, { path }: Item, text: string, count: number): Promise<Span | undefined> {
  const [caret = -1, selections] = await app.ask(path, [Text.caret, Text.selections]);
  const [from = caret, to = caret] = (selections ? await app.get(path, Text.selection(0)) : undefined) ?? [];
  const [start, end] = from === to ? [caret, caret] : [Math.min(from, to), Math.max(from, to)];
  if (start < 0 || (selections ?? 0) > 1 || (app.toolkit.earlySelectionEnds && ASTRAL.test(text))) return undefined;
  return count === text.length ? { start, end } : { start: unitsIn(text, start), end: unitsIn(text, end) };
}

export async function readPassage(app: App, item: Item, reach: number, scale: number): Promise<Passage> {
  const scope = scopeOf(item, scale);
  const own = item.cell ? undefined : await ownText(app, item);
  if (!own || (own.text.includes(EMBEDDED_OBJECT) && holdsRuns(item) && !isOfficeParagraph(item))) {
    if (item.cell || !holdsRuns(item)) throw new DesktopError('unsupported', 'That element has no text to edit.');
    return { scope, text: textOfPage(item), before: '', after: '' };
  }
  const { text, count } = own;
  const selection = await selectionOf(app, item, text, count);
  if (!isOfficeParagraph(item)) {
    // After a last line break, a browser's text area may show another, which the caret cannot pass.
    const hasSpare = item.facts.attributes.tag === 'textarea' && text.endsWith('\n');
    const toEnd = (at: number): number => (hasSpare && at === text.length - 1 ? text.length : at);
    const reached = selection && { start: toEnd(selection.start), end: toEnd(selection.end) };
    return { scope, text, selection: reached, before: '', after: '' };
  }
  const [before, after] = await Promise.all([
    paragraphsFrom(app, item.path, 'before', reach),
    paragraphsFrom(app, item.path, 'after', reach),
  ]);
  return {
    scope,
    text,
    // A paragraph that runs over a page's end is two nodes, and at the seam both have the caret.
    selection: before[0]?.hasCaret || after[0]?.hasCaret ? undefined : selection,
    before: before.reduce((joined, paragraph) => `${paragraph.text}\n${joined}`, ''),
    after: after.map((paragraph) => `\n${paragraph.text}`).join(''),
  };
}

/** Resolves with whether the app took the request. */
export async function selectSpan({ app, item, command }: LiveNode, span: Span): Promise<boolean> {
  const own = await ownText(app, item);
  if (!own || (own.text.includes(EMBEDDED_OBJECT) && !isOfficeParagraph(item))) return false;
  const offset = (units: number): number => (own.count === own.text.length ? units : charactersIn(own.text, units));
  const [start, end] = [offset(span.start), offset(span.end)];
  const isSelecting = !!(await app.get(item.path, Text.selections));
  if (start < end) {
    const calls = [Text.addSelection(start, end), Text.setSelection(0, start, end)];
    if (isSelecting) calls.reverse();
    return (await command(item.path, calls[0]!)) || command(item.path, calls[1]!);
  }
  // Kate and Writer move the caret and keep what is selected.
  if (isSelecting) await command(item.path, Text.removeSelection(0));
  return command(item.path, Text.setCaret(start));
}
