// Moves a slider or a spin button with its keys, whose steps are learnt by trying them.
import type { AccessibleNode } from '../../../native/contract/accessibility.js';
import type { Key } from '../../../native/contract/input.js';
import type { ControlKeys } from '../../action/keyboard/control-keys.js';
import { ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { describe } from '../../perception/describe.js';
import { fold } from '../../perception/names.js';
import { isAt, numberAmong, positionOf } from '../../perception/ranges.js';

/** The key that should raise the value, and the one that should lower it. */
type Pair = readonly [Key, Key];

const ACROSS: Pair = ['right', 'left'];
const UPRIGHT: Pair = ['up', 'down'];
const PAGES: Pair = ['pageup', 'pagedown'];
const ANSWER_MS = 700;
const KEY_MS = 60;
const BUSY_MS = 3000;
/** With more small steps than this to go, the large one is worth trying. */
const FEW_STEPS = 60;
const MAX_BURSTS = 8;
const MAX_TEXTS = 200;
const OFFERED = 12;

const arrowsOf = ({ element }: ControlKeys): Pair[] => (element.role === 'slider' ? [ACROSS, UPRIGHT] : [UPRIGHT]);
const position = async (keys: ControlKeys): Promise<number> => positionOf(await keys.node());

/** Presses a key once, and gives how far that moved it. */
async function tryKey(keys: ControlKeys, key: Key): Promise<number> {
  const from = await position(keys);
  await keys.press(key);
  const moved = await keys.until((node) => positionOf(node) !== from, ANSWER_MS);
  return moved ? positionOf(moved) - from : 0;
}

/** What the pair's first key adds, which is negative where the scale is reversed; 0 if neither key does anything. */
async function stepOf(keys: ControlKeys, [up, down]: Pair, rises: boolean): Promise<number> {
  const tries = [() => tryKey(keys, up), async () => -(await tryKey(keys, down))];
  if (!rises) tries.reverse();
  return (await tries[0]!()) || tries[1]!();
}

async function firstThatMoves(keys: ControlKeys, rises: boolean): Promise<{ pair: Pair; step: number } | undefined> {
  for (const pair of arrowsOf(keys)) {
    const step = await stepOf(keys, pair, rises);
    if (step) return { pair, step };
  }
  return undefined;
}

/** Takes this many steps, and waits until it has arrived or come to rest. */
async function walk(keys: ControlKeys, [up, down]: Pair, step: number, count: number): Promise<void> {
  let at = await position(keys);
  const goal = at + count * step;
  await keys.press(count > 0 ? up : down, Math.abs(count));
  const { min, max } = keys.element.range ?? {};
  while (!isAt(at, goal)) {
    // A page that redraws for every key may tell nothing until it has worked through them all.
    const busyMs = at === min || at === max ? 0 : KEY_MS * Math.abs((goal - at) / step);
    const moved = await keys.until((node) => positionOf(node) !== at, ANSWER_MS + Math.min(busyMs, BUSY_MS));
    if (!moved) return;
    at = positionOf(moved);
  }
}

/** Goes as near as the keys allow. False when they do nothing, or would take too long. */
export async function stepTo(keys: ControlKeys, wanted: number): Promise<boolean> {
  const left = async (): Promise<number> => wanted - (await position(keys));
  if (isAt(await position(keys), wanted)) return true;
  const arrows = await firstThatMoves(keys, (await left()) > 0);
  if (!arrows) return false;
  let { step } = arrows;
  if (Math.abs((await left()) / step) > FEW_STEPS) {
    const page = await stepOf(keys, PAGES, (await left()) > 0);
    const pages = page && Math.trunc((await left()) / page);
    if (pages && Math.abs(pages) <= LIMITS.keyRepeats) await walk(keys, PAGES, page, pages);
  }
  for (let bursts = 0; bursts < MAX_BURSTS; bursts++) {
    const before = await left();
    const count = Math.round(before / step);
    if (Math.abs(count) > LIMITS.keyRepeats) return false;
    if (count === 0) break;
    await walk(keys, arrows.pair, step, count);
    const gone = before - (await left());
    if (gone === 0) break;
    // The first step may have been a short one, onto the scale's grid.
    step = gone / count;
  }
  return true;
}

/** Goes up and then down the scale until it shows the text. Throws, back where it began, if it never does. */
export async function stepToText(keys: ControlKeys, text: string): Promise<void> {
  const seen = new Map<number, string>();
  const shows = (node: AccessibleNode): boolean => {
    const { value = '', range } = node;
    seen.set(positionOf(node), value);
    return [value, range?.shown?.text ?? value].some(
      (shown) => fold(shown) === fold(text) || isAt(numberAmong(shown), Number(text || NaN)),
    );
  };
  const start = await keys.node();
  if (shows(start)) return;
  const arrows = await firstThatMoves(keys, true);
  for (const key of arrows?.pair ?? []) {
    // A spin button may go round.
    const visited = new Set<number>();
    for (let node = await keys.node(); visited.size < MAX_TEXTS; node = await keys.node()) {
      if (shows(node)) return;
      if (visited.has(positionOf(node))) break;
      visited.add(positionOf(node));
      await tryKey(keys, key);
    }
  }
  if (arrows) await stepTo(keys, positionOf(start));
  const texts = [...seen].sort(([a], [b]) => a - b).map(([, each]) => quote(each, 40));
  const offer = `There are: ${texts.slice(0, OFFERED).join(', ')}${texts.length > OFFERED ? ', and more' : ''}.`;
  throw new ToolError('not_found', `${describe(keys.element)} has no value ${quote(text, 80)}. ${offer}`);
}
