// Replaces or extends the text of a field or a paragraph, and nothing around it.
import type { Passage, Span } from '../../native/contract/accessibility.js';
import { PROVEN, unprovable, type Sent } from '../action/verdict/outcome.js';
import { SHORTCUTS } from '../conventions/shortcuts.js';
import { ToolError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import type { Driver } from './driver.js';
import { methodsFor, put, type Edit } from './text/edit.js';
import { awaited, BY_CARET, FieldText, mismatch, unselectable } from './text/field-text.js';
import { isAppended, isReformatted, isSpliced } from './text/text-match.js';
import { editScripted } from './web-editor.js';

const SPLIT = `A paragraph that runs over a page's end is whole in the web view. ${BY_CARET}`;

/** Ten digits or more, in three groups or more. */
const PHONE = /^(?=(?:\D*\d){10})\+?\(?\d+(?:[ ()-]+\d+){2,}$/;

/** An editable combo box may keep its text in a field inside it. */
export const hasEntry = (element: Element, { elements }: Look): boolean =>
  takesText(element) ||
  (element.role === 'combobox' && elements.some((each) => each.parent === element.key && takesText(each)));

export const field: Driver = {
  matches: (element, look) =>
    element.source === 'accessibility' &&
    element.role !== 'list' &&
    (element.role === 'edit' || hasEntry(element, look)),
  enter: editField,
};

export async function editField(edit: Edit): Promise<Sent> {
  const { actor, entry, text, append } = edit;
  const element = entry.element!;
  const did = `typed into ${describe(element)}`;
  const content = new FieldText(actor, entry);
  const former = await content.read();
  if (former?.scope === 'unsure') return editScripted(edit, content, former, did);
  const isEditor = element.states.includes('multiline') || former?.scope === 'part';
  if (text.includes('\n') && !isEditor) {
    throw new ToolError(
      'invalid_argument',
      `${describe(element)} holds one line, and the text has several. To press Enter, pass submit.`,
    );
  }
  if (!former) return editUnread(edit, did);
  if (append && text === '') return { did, proof: PROVEN };

  // Only what has changed nothing is tried again, and only where text that comes late would be replaced too.
  const methods = methodsFor(edit, isEditor).slice(0, append ? 1 : undefined);
  const sets =
    !append && former.scope === 'whole' && element.actions.includes('set_value') && (edit.method ?? 'auto') === 'auto';
  for (const method of [...methods, ...(sets ? (['set'] as const) : [])]) {
    const span = method === 'set' ? { start: 0, end: former.text.length } : await selectScope(content, former, append);
    if (!span && sets) continue;
    const what = `The ${append ? 'end' : 'text'} of ${describe(element)}`;
    if (!span) throw unselectable(what, former.scope === 'part' ? SPLIT : BY_CARET);
    content.expect(former, text);
    const isRight = (now: Passage): boolean =>
      isSpliced(now, former, span, text) ||
      (!!append && former.scope === 'whole' && isAppended(now.text, former.text, text));
    const isMasked = (now: Passage): boolean => !append && !isEditor && isFormatted(text, now.text);
    const arrived = content.probe((now) => isRight(now) || (isMasked(now) && !isMasked(former)));
    if (method === 'set') await actor.ask(entry.window, element, 'set_value', text);
    else if (text !== '' || span.start < span.end) await put(edit, method, isRight(former) ? undefined : arrived);

    const now = await content.readBack((each) => isRight(each) || isMasked(each));
    if (!now) return { did, proof: unprovable('the field has gone') };
    if (isRight(now)) return { did, proof: PROVEN };
    if (isMasked(now)) return { did, proof: PROVEN, lines: [`formatted as ${quote(now.text, 200)}`] };
    if (now.text !== former.text) throw mismatch(did, entry, now.text, former.text.slice(0, span.start) + text);
    if (append) return awaited(did, arrived, method);
  }
  throw mismatch(did, entry, former.text, text);
}

/** Whether a mask has only laid a number out. A bracket that an editor has closed is a change. */
export function isFormatted(given: string, held: string): boolean {
  const digits = (text: string): string => text.replace(/\D/g, '');
  if (PHONE.test(given) && PHONE.test(held))
    return digits(given) === digits(held) && given.includes('+') === held.includes('+');
  return /\d/.test(given) && !/[([{<"'`]/.test(given) && isReformatted(given, held);
}

/** Selects all of the text, or puts the caret at its end. Gives what is then selected. */
async function selectScope(content: FieldText, former: Passage, append = false): Promise<Span | undefined> {
  const end = former.text.length;
  const span = { start: append ? end : 0, end };
  if (former.scope === 'part') {
    // A list's bullet is in the text, and the caret goes no further back than behind it.
    const isAtStart = (caret: Span): boolean => caret.start === caret.end && caret.end <= former.text.search(/\s/) + 1;
    const start = append ? end : (await content.select({ start: 0, end: 0 }, isAtStart))?.selection?.start;
    return start === undefined ? undefined : (await content.select({ start, end }))?.selection;
  }
  if (end === 0) return span;
  const selected = former.selection && (await content.select(span));
  // Keys that were still on their way have made the span another than the whole.
  if (selected) return selected.text.length === end ? span : undefined;
  return (await content.selectBy(append ? SHORTCUTS.toEnd : SHORTCUTS.selectAll, span)) ? span : undefined;
}

/** A password, or a field that gives no text. Select-all is sure to stay inside it only if it has one line. */
async function editUnread(edit: Edit, did: string): Promise<Sent> {
  const { entry, append, text } = edit;
  const { states } = entry.element!;
  if (!append && states.includes('multiline')) throw unselectable(`The text of ${describe(entry.element!)}`);
  await entry.strike(append ? SHORTCUTS.toEnd : SHORTCUTS.selectAll);
  if (!append || text !== '') await put(edit, methodsFor(edit, false)[0]!);
  const why = states.includes('password') ? 'a password is not read back' : 'its text cannot be read';
  return { did, proof: unprovable(why) };
}
