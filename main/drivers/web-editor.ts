// An editor in a web page may keep its text in a script, and show accessibility only a window onto it. What it copies
// after select-all is the whole, so that is what an edit is checked against.
import type { Passage, Span } from '../../native/contract/accessibility.js';
import type { Actor } from '../action/course/actor.js';
import type { Entry } from '../action/keyboard/entry.js';
import { PROVEN, unprovable, type Proof, type Sent } from '../action/verdict/outcome.js';
import { SHORTCUTS } from '../conventions/shortcuts.js';
import { unless } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import { takesText } from '../perception/roles.js';
import { isPaired, methodsFor, putUnpaired, type Edit, type Method } from './text/edit.js';
import { extendSelection } from './text/extend.js';
import { mismatch, unselectable, type FieldText } from './text/field-text.js';
import type { LongText } from './text/long-text.js';
import { spliced, type Splice } from './text/splice.js';
import { isAppended, isSameText, plainLines, withoutSpace } from './text/text-match.js';

/** An empty editor copies nothing, which only waiting shows. */
const COPY_MS = { empty: 400, usual: 2000, afterKeys: 15_000 };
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
  const probe = field.probe((now) => now.text !== shown.text && isRight(now.text, shown.text));
  const isShown = async (): Promise<boolean> => showsAll && probe();
  if (await putIn(edit, methodsFor(edit, true)[0]!, isShown)) return { did, proof: PROVEN };

  const held = await copyAll(edit, text + (append ? former : ''));
  await toEnd(edit);
  if (isRight(held, former) || (await isShown())) return { did, proof: PROVEN };
  if (held === '') return { did, proof: unprovable('the editor does not give its text') };
  if (append && former === '' && withoutSpace(held).endsWith(withoutSpace(text)))
    return { did, proof: unprovable('the editor was slow to give what it held before') };
  throw mismatch(did, entry, held, append ? former + text : text);
}

/** One place of such an editor's text. What it copies of a selection tells how far that reaches. */
export class CopiedText implements LongText {
  private constructor(
    private readonly entry: Entry,
    readonly text: string,
  ) {}

  static async read(actor: Actor, entry: Entry): Promise<CopiedText> {
    // An editor may show nothing of its text, and one that is searched is seldom empty.
    const text = await copyAll({ entry });
    await toEnd({ actor, entry });
    return new CopiedText(entry, text);
  }

  async select({ start, end }: Span): Promise<boolean> {
    const { entry } = this;
    await entry.strike(['ctrl', 'home']);
    if (!(await this.extend(0, start))) return false;
    if (start > 0) await entry.strike(['right']);
    return this.extend(start, end);
  }

  async replace(edit: Edit, splice: Splice, method: Method, did: string): Promise<Proof> {
    const { entry } = this;
    const wanted = spliced(this.text, splice);
    await putIn({ ...edit, text: splice.text }, method);
    const held = await copyAll(edit, wanted);
    await toEnd(edit);
    // A page copies a blank line between its paragraphs, so a new one may bring that too.
    const plain = (text: string): string => (splice.text.includes('\n') ? text.replace(/\n+/g, '\n') : text);
    if (isSameText(held, wanted) || (this.text.includes('\n\n') && isSameText(plain(held), plain(wanted))))
      return PROVEN;
    if (held === '') return unprovable('the editor does not give its text');
    throw mismatch(did, entry, held, wanted);
  }

  private extend(anchor: number, to: number): Promise<boolean> {
    const { entry, text } = this;
    const measure = async (): Promise<number | undefined> => {
      const copied = plainLines(await entry.copy(SHORTCUTS.copyInert, COPY_MS.afterKeys));
      return isSameText(copied, text.slice(anchor, anchor + copied.length)) ? anchor + copied.length : undefined;
    };
    return extendSelection({ press: (keys, times) => entry.strike(keys, times), measure }, text, anchor, to);
  }
}

/** Tells whether `isShown` has seen the text arrive. Otherwise all may be left selected. */
async function putIn(edit: Edit, method: Method, isShown?: () => Promise<boolean>): Promise<boolean> {
  const { entry, text } = edit;
  if (method === 'paste' && text !== '' && !isPaired(text)) return entry.pasteAndSelectAll(text, isShown);
  await putUnpaired(edit, method);
  return (await isShown?.()) ?? false;
}

/** Leaves it all selected. */
async function copyAll({ entry }: Pick<Edit, 'entry'>, likely?: string): Promise<string> {
  await entry.strike(SHORTCUTS.selectAll);
  const seemsEmpty = likely !== undefined && withoutSpace(likely) === '';
  return plainLines(await entry.copy(SHORTCUTS.copyInert, seemsEmpty ? COPY_MS.empty : COPY_MS.usual));
}

/** Text that came while all is selected would replace it. */
async function toEnd({ actor, entry }: Pick<Edit, 'actor' | 'entry'>): Promise<void> {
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
