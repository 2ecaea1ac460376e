// A code with one box for each character, or for each group of them.
import { right } from '../../native/contract/geometry.js';
import { recheck } from '../action/course/act.js';
import { Entry } from '../action/keyboard/entry.js';
import { holdsFocus } from '../action/keyboard/focus.js';
import { Disappointment, PROVEN, unprovable, type Sent } from '../action/verdict/outcome.js';
import { SHORTCUTS } from '../conventions/shortcuts.js';
import { ToolError, unless } from '../core/errors.js';
import { plural, quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import type { Driver } from './driver.js';
import { editField } from './field.js';
import type { Edit } from './text/edit.js';

const FEWEST = 3;
/** The most that a box is wider than high. */
const SHAPE = 3.5;
const GAP = 48;
const SLACK = 3;
const ADVANCE_MS = 300;
const FOCUS_MS = 1000;
const READ_BACK_MS = 1500;

/** The small fields of one size that stand in a row, from this one on. */
export function boxesFrom(first: Element, { elements }: Look): Element[] {
  const { y, width, height } = first.bounds;
  // Select-all is sure to stay inside a field only if that has one line.
  const isLine = first.source === 'accessibility' && takesText(first) && !first.states.includes('multiline');
  if (!isLine || width > SHAPE * height) return [];
  const isLike = ({ role, bounds, states }: Element): boolean =>
    role === first.role &&
    !states.includes('multiline') &&
    Math.abs(bounds.y - y) <= SLACK &&
    Math.abs(bounds.width - width) <= SLACK;
  const boxes = [first];
  for (const box of elements.filter(isLike).sort((a, b) => a.bounds.x - b.bounds.x)) {
    const gap = box.bounds.x - right(boxes.at(-1)!.bounds);
    if (gap >= -SLACK && gap <= GAP) boxes.push(box);
  }
  return boxes.length >= FEWEST ? boxes : [];
}

export const codeBoxes: Driver = {
  matches: (element, look) => ['edit', 'spinbutton'].includes(element.role) && boxesFrom(element, look).length > 0,
  enter: enterCode,
};

/** Small fields in a row may be unrelated, so the text is spread only once the first has shown that it takes no more. */
async function enterCode(edit: Edit): Promise<Sent> {
  const { actor, look, entry } = edit;
  const boxes = boxesFrom(entry.element!, look);
  const characters = [...edit.text.replace(/[ -]/g, '')];
  if (edit.append || edit.method === 'paste' || characters.length < 2 || /[\n\t]/.test(edit.text))
    return editField(edit);

  await entry.strike(SHORTCUTS.selectAll);
  await entry.keys(characters[0]!);
  const advances = await actor.deadline.poll(ADVANCE_MS + look.lagMs, () => holdsFocus(actor, look, boxes[1]!));
  if (advances) return spread(edit, boxes, characters, 1);
  try {
    return await editField(edit);
  } catch (error) {
    const size = characters.length / boxes.length;
    const groups = boxes.map((_, at) => characters.slice(at * size, (at + 1) * size).join(''));
    const held = (await actor.node(look.window, boxes[0]!))?.value;
    if (!(error instanceof Disappointment) || !Number.isInteger(size) || held !== groups[0]) throw error;
    return spread(edit, boxes, groups, 1);
  }
}

async function spread({ actor, look }: Edit, boxes: Element[], pieces: string[], done: number): Promise<Sent> {
  const { window, elements } = look;
  const did = `typed into ${describe(boxes[0]!)} and the boxes after it`;
  const fail = (message: string): Disappointment => new Disappointment({ did, looks: [], target: boxes[0] }, message);
  actor.attention.touch(look);
  if (pieces.length > boxes.length)
    throw fail(`they hold only ${plural(boxes.length, 'character')}. Only the first was sent.`);

  for (const [at, element] of [...boxes.entries()].slice(done, pieces.length)) {
    const text = pieces[at]!;
    await recheck(actor, { kind: 'text', window, elements, element, text }, `Typing stopped at ${describe(element)}.`);
    const isFocused = (limitMs: number): Promise<true | undefined> =>
      actor.deadline.poll(limitMs, () => holdsFocus(actor, look, element));
    if (!(await isFocused(0)) && !((await actor.ask(window, element, 'focus')) && (await isFocused(FOCUS_MS))))
      throw new ToolError('focus_lost', `${describe(element)} did not take the focus, so typing stopped there.`);
    const entry = new Entry(actor, look, element);
    await entry.strike(SHORTCUTS.selectAll);
    await entry.keys(text);
    // The page's own move of the focus must not come in the middle of the next box's keys.
    const next = boxes[at + 1];
    if (next) await actor.deadline.poll(ADVANCE_MS + look.lagMs, () => holdsFocus(actor, look, next));
  }
  if (boxes[0]!.states.includes('password')) return { did, proof: unprovable('a password is not read back') };

  let held: (string | undefined)[] = [];
  const isIn = await actor.deadline.poll(READ_BACK_MS, async () => {
    const nodes = await Promise.all(boxes.map((box) => unless(actor.node(window, box), 'stale')));
    held = nodes.map((node) => node && (node.value ?? ''));
    return held.includes(undefined) || held.join('') === pieces.join('');
  });
  if (!isIn) throw fail(`they hold ${quote(held.join(''), 80)}.`);
  return { did, proof: held.includes(undefined) ? unprovable('the boxes have gone') : PROVEN };
}
