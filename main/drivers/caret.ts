// Types wherever the caret is, in place of whatever is selected.
import type { Passage } from '../../native/contract/accessibility.js';
import { tellsFocus } from '../action/keyboard/focus.js';
import { PROVEN, unprovable, type Sent } from '../action/verdict/outcome.js';
import { isTerminal } from '../conventions/apps.js';
import { unless } from '../core/errors.js';
import { plural } from '../core/text.js';
import { describe } from '../perception/describe.js';
import { drawsItsText, seenTyped } from './drawn.js';
import { KEYS_UP_TO, methodsFor, put, putUnpaired, type Edit } from './text/edit.js';
import { awaited, FieldText, mismatch } from './text/field-text.js';
import { isInserted, isSpliced } from './text/text-match.js';

export async function typeAtCaret(edit: Edit): Promise<Sent> {
  const { actor, look, entry, text, method = 'auto' } = edit;
  const { element } = entry;
  const terminal = isTerminal(look.window, element);
  const isField = tellsFocus(element) && !terminal;
  const did = `typed ${plural([...text].length, 'character')} into ${isField ? describe(element) : look.window.id}`;
  if (text === '') return { did };
  const field = new FieldText(actor, entry);
  const former = isField ? await field.read() : undefined;
  const isEditor = !!former && (element!.states.includes('multiline') || former.scope !== 'whole');
  const breaks = /[\n\t]/.test(text);

  // In a one-line field, Tab and Enter move on, and the text is no longer one field's.
  if (!former || (breaks && !isEditor)) {
    entry.followsFocus = true;
    const isLong = text.length > KEYS_UP_TO && !breaks && !edit.interval_ms && terminal;
    await put(edit, method === 'paste' || (method === 'auto' && isLong) ? 'paste' : 'keys');
    if (element?.states.includes('password'))
      return { did: `typed into ${describe(element)}`, proof: unprovable('a password is not read back') };
    const isSought = !breaks && text.trim() !== '' && !(terminal && edit.submit) && drawsItsText(look, element);
    return isSought ? { did, ...(await seenTyped(edit)) } : { did };
  }

  const ref = { window: look.window, id: element!.key };
  const selected = former.selection
    ? undefined
    : (await unless(actor.accessibility.text(ref, 0, 1), 'unsupported'))?.selected;
  // Without a selection that lies in this one text, what is replaced is not known.
  const isExact =
    former.scope === 'whole'
      ? !!former.selection || !selected
      : former.scope === 'part' && !!former.selection && !reachesEdge(former);
  const isRight = (now: Passage): boolean => {
    if (former.selection && isSpliced(now, former, former.selection, text)) return true;
    return isInserted(now.text, former.text, text, selected) || (!isExact && endsAtCaret(now, former, text));
  };
  const arrived = field.probe(isRight);
  const chosen = methodsFor(edit, isEditor)[0]!;
  field.expect(former, text);
  await (former.scope === 'unsure' ? putUnpaired : put)(edit, chosen, isRight(former) ? undefined : arrived);
  const now = await field.readBack(isRight);
  if (now && isRight(now)) return { did, proof: PROVEN };
  if (now?.text === former.text && isExact) return awaited(did, arrived, chosen);
  if (!now || !isExact) return { did, proof: unprovable('the editor shows only a part of its text') };
  throw mismatch(did, entry, now.text, former.text.slice(0, former.selection?.start) + text);
}

/** A selection that goes on into the next paragraph is reported only as far as this one's end. */
function reachesEdge({ selection, text }: Passage): boolean {
  return selection!.start < selection!.end && (selection!.start === 0 || selection!.end === text.length);
}

/** Whether the text has changed, and now has what was typed just before its caret, or once more than it had. */
function endsAtCaret(now: Passage, former: Passage, typed: string): boolean {
  if (now.text === former.text && now.before === former.before) return false;
  if (now.selection) return (now.before + now.text.slice(0, now.selection.end)).endsWith(typed);
  return now.text.split(typed).length > former.text.split(typed).length;
}
