// Replaces or extends the text of a field or a paragraph, and nothing around it.
import type { Passage, Span } from '../../native/contract/accessibility.js';
import { ToolError, unless } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import type { Sent } from '../action/course/act.js';
import { methodsFor, put, type Edit } from './text/edit.js';
import { editScripted } from './web-editor.js';
import { FieldText, mismatch, unselectable } from './text/field-text.js';
import { isAppended, isSpliced } from './text/text-match.js';

const BY_CARET = 'Select with click and press, then pass only window to type at the caret.';
const SPLIT = `A paragraph that runs over a page's end is whole in the web view. Or else: ${BY_CARET.toLowerCase()}`;

export async function editField(edit: Edit): Promise<Sent> {
  const { scene, entry, text, append } = edit;
  const element = entry.element!;
  const did = `typed into ${describe(element)}`;
  const field = new FieldText(scene, entry);
  const former = await field.read();
  if (former?.scope === 'unsure') return editScripted(edit, field, former, did);
  const isEditor = element.states.includes('multiline') || former?.scope === 'part';
  if (text.includes('\n') && !isEditor) {
    throw new ToolError(
      'invalid_argument',
      `${describe(element)} holds one line, and the text has several. To press Enter, pass submit.`,
    );
  }
  if (!former) return editUnread(edit, did);
  if (append && text === '') return { did, proven: true };

  // Only what has changed nothing is tried again, and only where text that comes late would be replaced too.
  const methods = methodsFor(edit, isEditor).slice(0, append ? 1 : undefined);
  const sets =
    !append && former.scope === 'whole' && element.actions.includes('set_value') && (edit.method ?? 'auto') === 'auto';
  for (const method of [...methods, ...(sets ? (['set'] as const) : [])]) {
    const span = method === 'set' ? { start: 0, end: former.text.length } : await selectScope(field, former, append);
    if (!span && sets) continue;
    if (!span)
      throw unselectable(
        `The ${append ? 'end' : 'text'} of ${describe(element)}`,
        former.scope === 'part' ? SPLIT : BY_CARET,
      );
    field.expect(former, text);
    const isRight = (now: Passage): boolean =>
      isSpliced(now, former, span, text) ||
      (!!append && former.scope === 'whole' && isAppended(now.text, former.text, text));
    const arrived = async (): Promise<boolean> => {
      const now = await field.read();
      return now !== undefined && isRight(now);
    };
    if (method === 'set')
      await unless(
        scene.accessibility.perform({ window: entry.window, id: element.key }, 'set_value', text),
        'unsupported',
      );
    else if (text !== '' || span.start < span.end) await put(edit, method, isRight(former) ? undefined : arrived);

    const now = await field.readBack(isRight);
    if (!now) return { did, unverifiable: 'the field has gone' };
    if (isRight(now)) return { did, proven: true };
    if (now.text !== former.text) throw mismatch(did, entry, now.text, former.text.slice(0, span.start) + text);
    if (append)
      return { did, proof: arrived, advice: `if nothing follows, try method ${method === 'keys' ? 'paste' : 'keys'}` };
  }
  throw mismatch(did, entry, former.text, text);
}

/** Selects all of the text, or puts the caret at its end. Gives what is then selected. */
async function selectScope(field: FieldText, former: Passage, append = false): Promise<Span | undefined> {
  const end = former.text.length;
  const span = { start: append ? end : 0, end };
  if (former.scope === 'part') {
    // A list's bullet is in the text, and the caret goes no further back than behind it.
    const start = append
      ? end
      : (
          await field.select(
            { start: 0, end: 0 },
            (caret) => caret.start === caret.end && caret.end <= Math.max(0, former.text.search(/\s/) + 1),
          )
        )?.selection?.start;
    return start === undefined ? undefined : (await field.select({ start, end }))?.selection;
  }
  if (end === 0 || (former.selection && (await field.select(span)))) return span;
  return (await field.selectBy(append ? ['ctrl', 'end'] : ['ctrl', 'a'], span)) ? span : undefined;
}

/** A password, or a field that gives no text. Select-all is sure to stay inside it only if it has one line. */
async function editUnread(edit: Edit, did: string): Promise<Sent> {
  const { entry, append, text } = edit;
  const { states } = entry.element!;
  if (!append && states.includes('multiline')) throw unselectable(`The text of ${describe(entry.element!)}`, BY_CARET);
  await entry.strike(append ? ['ctrl', 'end'] : ['ctrl', 'a']);
  if (!append || text !== '') await put(edit, methodsFor(edit, false)[0]!);
  return { did, unverifiable: states.includes('password') ? 'a password is not read back' : 'its text cannot be read' };
}
