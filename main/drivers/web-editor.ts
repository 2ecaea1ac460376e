// An editor in a web page may keep its text in a script, and show accessibility only a window onto it. What it copies
// after select-all is the whole, so that is what an edit is checked against.
import type { Passage } from '../../native/contract/accessibility.js';
import { PROVEN, unprovable, type Sent } from '../action/verdict/outcome.js';
import { SHORTCUTS } from '../conventions/shortcuts.js';
import { unless } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import { takesText } from '../perception/roles.js';
import { methodsFor, putUnpaired, type Edit } from './text/edit.js';
import { mismatch, unselectable, type FieldText } from './text/field-text.js';
import { isAppended, isSameText, plainLines, withoutSpace } from './text/text-match.js';

/** An empty editor copies nothing, which only waiting shows. */
const COPY_MS = { empty: 400, usual: 2000 };
const CARET_MS = 1500;

export async function editScripted(edit: Edit, field: FieldText, shown: Passage, did: string): Promise<Sent> {
  const { entry, text, append } = edit;
  if (append && text === '') return { did, proof: PROVEN };
  const former = await copyAll(edit, shown.text);
  const showsAll = withoutSpace(former) === withoutSpace(shown.text);
  if (append) await toEnd(edit);
  else if (!showsAll && (await reachesOthers(edit, former, shown.text))) {
    throw unselectable(`Select-all reaches other fields too. The text of ${describe(entry.element!)}`);
  }
  const isRight = (held: string, before: string): boolean =>
    append ? isAppended(held, before, text) : isSameText(held, text);
  const isShown = field.probe((now) => showsAll && now.text !== shown.text && isRight(now.text, shown.text));
  await putUnpaired(edit, methodsFor(edit, true)[0]!, isShown);
  if (await isShown()) return { did, proof: PROVEN };

  const held = await copyAll(edit, text + (append ? former : ''));
  await toEnd(edit);
  if (isRight(held, former) || (await isShown())) return { did, proof: PROVEN };
  if (held === '') return { did, proof: unprovable('the editor does not give its text') };
  throw mismatch(did, entry, held, append ? former + text : text);
}

/** Leaves it all selected. */
async function copyAll({ entry }: Edit, likely: string): Promise<string> {
  await entry.strike(SHORTCUTS.selectAll);
  return plainLines(await entry.copy(SHORTCUTS.copyInert, withoutSpace(likely) === '' ? COPY_MS.empty : COPY_MS.usual));
}

/** Text that came while all is selected would replace it. */
async function toEnd({ actor, entry }: Edit): Promise<void> {
  await entry.strike(SHORTCUTS.toEnd);
  const ref = { window: entry.window, id: entry.element!.key };
  const isClear = async (): Promise<boolean> =>
    withoutSpace((await unless(actor.accessibility.text(ref, 0, 1), 'unsupported'))?.selected ?? '') === '';
  if (!(await actor.deadline.poll(CARET_MS, isClear))) throw unselectable(`The end of ${describe(entry.element!)}`);
}

/** An editor of blocks has a field for each, and may select them all. */
async function reachesOthers({ entry }: Edit, selected: string, own: string): Promise<boolean> {
  const [all, mine] = [withoutSpace(selected), withoutSpace(own)];
  return (await entry.lookAgain()).elements
    .filter((each) => each.mark !== entry.element!.mark && takesText(each) && each.states.includes('multiline'))
    .map(({ value = '' }) => withoutSpace(value))
    .some((other) => !mine.includes(other) && (all.includes(mine + other) || all.includes(other + mine)));
}
