// Text that is known only from its pixels.
import { containsRect, inflate, intersect } from '../../native/contract/geometry.js';
import { meaningful } from '../action/verdict/evidence.js';
import { PROVEN, unprovable, type Sent } from '../action/verdict/outcome.js';
import { SHORTCUTS } from '../conventions/shortcuts.js';
import { unless } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { fold, formsOf, holdsText, lookalike } from '../perception/names.js';
import { takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import type { Driver } from './driver.js';
import { methodsFor, put, type Edit } from './text/edit.js';
import { unselectable } from './text/field-text.js';

/** How long a highlight is given to show. An empty field has none. */
const HIGHLIGHT_MS = 200;
const BORDER = 8;
const SEEN_MS = 1500;

export const drawnField: Driver = {
  matches: ({ source, role }) => source !== 'accessibility' && role !== 'combobox' && role !== 'list',
  enter: editDrawnField,
};

async function editDrawnField(edit: Edit): Promise<Sent> {
  const { actor, entry, text, append } = edit;
  const element = entry.element!;
  if (append) await entry.strike(SHORTCUTS.toEnd);
  else await selectAll(edit);
  if (!append || text !== '') await put(edit, methodsFor(edit, false)[0]!);
  // A misread digit is a different number, so only a text with letters may match loosely.
  const form = (each: string): string =>
    /\p{L}{3}/u.test(text) ? lookalike(fold(each)) : fold(each).replaceAll(' ', '');
  const wanted = form(append ? (element.value ?? '') + text : text);
  const proof = ({ elements }: Look): boolean =>
    elements.some(
      (each) => each.role === 'edit' && intersect(each.bounds, element.bounds) && form(each.value ?? '') === wanted,
    );
  const did = `typed into ${describe(element)}`;
  const isSeen = await actor.deadline.poll(SEEN_MS, async () => proof(await actor.lookAgain(entry.window)));
  return isSeen ? { did, proof: PROVEN } : { did, proof: unprovable('the text is not seen in the field') };
}

/** Only the highlight shows how far select-all reaches. */
async function selectAll({ actor, look, entry }: Edit): Promise<void> {
  const element = entry.element!;
  const { version } = await actor.display.changes(undefined);
  await entry.strike(SHORTCUTS.selectAll);
  await actor.deadline.sleep(HIGHLIGHT_MS);
  const { changes } = await actor.display.changes(version);
  const outside = changes
    .flatMap(({ rect }) => intersect(rect, look.window.bounds) ?? [])
    .filter(meaningful(look))
    .filter((rect) => !containsRect(inflate(element.bounds, BORDER), rect));
  if (outside.some(({ width, height }) => width * height > (element.bounds.width * element.bounds.height) / 2)) {
    throw unselectable(
      `Select-all has selected more than the field. The text of ${describe(element)}`,
      'Select it with the pointer, then pass only window.',
    );
  }
}

/** Whether the keys go to something whose text no tree gives. */
export function drawsItsText({ elements }: Look, focus: Element | undefined): boolean {
  if (focus && !focus.structural) return focus.source !== 'accessibility' || focus.role === 'canvas';
  const told = elements.filter(({ source, structural }) => source === 'accessibility' && !structural);
  return told.length === 0 || told.some(({ role }) => role === 'canvas');
}

/** Looks for text that was typed at the caret. */
export async function seenTyped({ actor, look, entry, text }: Edit): Promise<Pick<Sent, 'proof'>> {
  const wanted = fold(text);
  const count = (each: Element): number => Math.max(1, formsOf(each).text.split(wanted).length - 1);
  const timesIn = ({ elements }: Look): number =>
    elements.reduce((sum, each) => sum + (holdsText(each, wanted) ? count(each) : 0), 0);
  const former = new Map(look.elements.map(({ mark, value }) => [mark, value]));
  const isMirror = (each: Element): boolean =>
    each.source === 'accessibility' && takesText(each) && each.value === text && former.get(each.mark) !== text;
  const seen = await actor.deadline.poll(SEEN_MS, async () => {
    const now = await unless(actor.lookAgain(look.window), 'stale');
    return !now || ((timesIn(now) > timesIn(look) || now.elements.some(isMirror)) && now);
  });
  if (!seen) return { proof: unprovable('the text is not seen') };
  // A drawn sheet repeats the entry in its input line, without the completion that Enter would accept.
  if (seen !== true && seen.elements.some(isMirror) && /\p{L}/u.test(text)) {
    await actor.deadline.sleep(HIGHLIGHT_MS);
    await entry.strike(['delete']);
  }
  return { proof: PROVEN };
}
