// Writer gives the text of a long document only for what is in view, and paging through takes seconds. The text that it
// offers once all is selected shows at once that a phrase stands in one place, and roughly where.
import { isDeepStrictEqual } from 'node:util';
import type { Excerpt, NodeRef, Passage } from '../../../native/contract/accessibility.js';
import type { Actor } from '../../action/course/actor.js';
import { Entry } from '../../action/keyboard/entry.js';
import { lineAt, placesOf } from '../../action/target/phrases.js';
import { PROVEN, unprovable, type Proof } from '../../action/verdict/outcome.js';
import { SHORTCUTS } from '../../conventions/shortcuts.js';
import { withDeadline } from '../../core/deadline.js';
import { unless } from '../../core/errors.js';
import type { Element } from '../../perception/element.js';
import { mismatch } from './field-text.js';
import { AccessibleText, type Reading } from './long-text.js';
import { spliced, type Splice } from './splice.js';
import { hasSameSurroundings, isAround, isSameText, plainLines } from './text-match.js';

/** Select-all takes a cell, a table or a section first. */
const SELECT_ALLS = 4;
const SELECT_MS = 200;
const OFFER_MS = 2000;
const RESTORE_MS = 5000;
const JUMPS = 8;
/** The end of a paragraph is enough to find it by, and has no list label. */
const ENDING = 60;

export class ExcerptText extends AccessibleText {
  override readonly isExcerpt = true;
  /** The whole document, and how far its offsets lie from those of the excerpt at the phrase. */
  private whole = { text: '', shift: 0 };

  /** Brings the one place that has the phrase into view. Undefined for a short document, or if that is not so simple. */
  static async around(actor: Actor, entry: Entry, element: Element, phrase: string): Promise<ExcerptText | undefined> {
    const ref = { window: entry.window, id: element.key };
    const first = await unless(actor.accessibility.excerpt(ref), 'unsupported');
    if (!first) return undefined;
    const found = new ExcerptText(actor, entry, element, first);
    return (await found.seek(phrase)) ? found : undefined;
  }

  /** The view may have moved, so the selection is placed by the text around it. */
  protected override endOfSelection({ text, selection }: Reading, start: number): number | undefined {
    if (!selection || !isAround(text, selection.start, this.text, { start, end: start, text: '' })) return undefined;
    return start + selection.end - selection.start;
  }

  protected override isEdited({ text, selection }: Passage, splice: Splice): boolean {
    if (!selection || selection.start < selection.end || text === this.text) return false;
    return isAround(text, selection.start, this.text, splice);
  }

  /** The view need not show all that was put in. */
  protected override async judge(_: Passage | undefined, splice: Splice, did: string): Promise<Proof> {
    const { text, shift } = this.whole;
    const wanted = spliced(text, { ...splice, start: splice.start + shift, end: splice.end + shift });
    const held = await this.offered();
    if (held === undefined) return unprovable('the text could not be read again');
    if (isSameText(held, wanted)) return PROVEN;
    throw mismatch(did, this.entry, held, wanted);
  }

  private get ref(): NodeRef {
    return { window: this.entry.window, id: this.element.key };
  }

  private async seek(phrase: string): Promise<boolean> {
    const text = (await this.offered()) ?? '';
    const [place, other] = placesOf(text, phrase);
    if (!place || other) return false;
    const lines = lineAt(text, Infinity);
    const shareOf = (offset: number): number => (lineAt(text, offset) - 1) / lines;
    const goal = shareOf(place.start);
    let [low, high, share] = [0, 1, goal];
    for (let jumps = 0; jumps < JUMPS && placesOf(this.text, phrase).length === 0; jumps++) {
      const now = await this.actor.accessibility.excerpt(this.ref, Math.min(1, Math.max(0, share)));
      if (!now) return false;
      this.former = now;
      const reached = placeOfView(now, text);
      if (reached === undefined) share += ((jumps % 2 ? -1 : 1) * (jumps + 1) * lineAt(now.text, Infinity)) / lines;
      else {
        if (reached < place.start) low = share;
        else high = share;
        share += goal - shareOf(reached);
        if (share <= low || share >= high) share = (low + high) / 2;
      }
    }
    const [shown, second] = placesOf(this.text, phrase);
    if (!shown || second) return false;
    this.whole = { text, shift: place.start - shown.start };
    // What shows may be a tracked deletion, which is not offered.
    return hasSameSurroundings(this.text, shown, text, place);
  }

  /** All of the text, through the primary selection: unlike a copy, that stays out of the clipboard and its history. */
  private async offered(): Promise<string | undefined> {
    const { actor, ref } = this;
    const read = (): Promise<Excerpt | undefined> => actor.accessibility.excerpt(ref);
    const caret = (await read())?.selection ?? { start: 0, end: 0 };
    await actor.accessibility.select(ref, caret);
    await this.followCaret();
    const look = await this.entry.lookAgain();
    try {
      // The focus goes to the last paragraph, which is not in view.
      const keys = new Entry(actor, look, undefined);
      for (let [presses, selection] = [0, caret]; presses < SELECT_ALLS; presses++) {
        await keys.strike(SHORTCUTS.selectAll);
        await actor.display.responds(look.window.handle, OFFER_MS);
        const grown = await actor.deadline.poll(SELECT_MS, async () => {
          const now = await read();
          return (now?.isAllSelected || !isDeepStrictEqual(now?.selection, selection)) && now;
        });
        if (grown?.isAllSelected) return await actor.deadline.poll(OFFER_MS, () => primaryText(actor));
        selection = grown?.selection ?? selection;
      }
      return undefined;
    } finally {
      // A key that came while all is selected would replace it.
      await withDeadline(RESTORE_MS, (deadline) => actor.desktop.accessibility(deadline).select(ref, caret));
    }
  }
}

/** An offset in the whole text near the excerpt's caret, by a paragraph's ending that stands only once in it. */
function placeOfView({ text, selection }: Passage, whole: string): number | undefined {
  const caret = selection?.start ?? 0;
  const endings = [...text.matchAll(/[^\n\t]+/g)].sort((a, b) => Math.abs(a.index - caret) - Math.abs(b.index - caret));
  for (const [paragraph] of endings) {
    const ending = paragraph.slice(-ENDING);
    const at = whole.indexOf(ending);
    if (at >= 0 && at === whole.lastIndexOf(ending)) return at;
  }
  return undefined;
}

async function primaryText({ display }: Actor): Promise<string | undefined> {
  return plainLines((await display.readClipboard('primary')).text ?? '') || undefined;
}
