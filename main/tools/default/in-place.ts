// What `type`, `click` and `menu` do with a place in long content, which need not be in view.
import type { Target } from '../../action/course/aim.js';
import { perform } from '../../action/course/perform.js';
import { press } from '../../action/keyboard/press.js';
import { menuAct } from '../../action/pointer/menu.js';
import { isExpecting, type Expected } from '../../action/verdict/expectation.js';
import type { Outcome } from '../../action/verdict/outcome.js';
import { ToolError } from '../../core/errors.js';
import { cellsAct } from '../../drivers/cells.js';
import { phraseAct, PLACINGS, type Placing } from '../../drivers/document.js';
import { reachingRow, selectIcon } from '../../drivers/items.js';
import type { Typing } from '../../drivers/text/edit.js';
import { dialogsOf } from '../../perception/window-relations.js';
import { report } from '../report.js';
import type { Call } from '../tool.js';

export const PLACES = [...PLACINGS, 'cell'] as const;
type Places = Partial<Record<Placing | 'cell', string>>;

const CONTEXT_MENU = ['shift', 'f10'];

export const namesPlace = (args: Places): boolean => PLACES.some((key) => args[key] !== undefined);

export async function typeInPlace(call: Call, args: Target & Typing & Places & Expected): Promise<void> {
  const given = [...PLACES, 'append' as const].filter((key) => args[key]);
  if (given.length > 1) throw new ToolError('invalid_argument', `Pass only one of ${given.join(' and ')}.`);
  const placing = PLACINGS.find((key) => args[key] !== undefined);
  if (placing && args.submit)
    throw new ToolError('invalid_argument', `${placing} takes no submit. Use press afterwards.`);
  const act = placing ? phraseAct(args, placing, args[placing]!, args) : cellsAct(args, args.cell!, args.text);
  await reportBriefly(call, await perform(call.actor, act, args), args);
}

/** Going to a place scrolls much into view that nobody asked for. That delta is left for the window's next reply. */
export async function reportBriefly(call: Call, outcome: Outcome, expected: Expected): Promise<void> {
  const { actor } = call;
  const window = actor.aims.at(-1)?.look?.window;
  const isPlain = outcome.verdict === 'confirmed' && !outcome.closed && !isExpecting(expected);
  if (window && isPlain && actor.settings.observation === 'delta' && dialogsOf(window, actor.windows).length === 0)
    actor.attention.touched.delete(window.id);
  await report(call, outcome);
}

/** A file in an icon view is worked with the keys that stand for a click. */
export async function clickItem(
  { actor }: Call,
  args: Target & Expected & { button?: string; count?: number },
  click: () => Promise<Outcome>,
): Promise<Outcome> {
  const { button = 'left', count = 1 } = args;
  const keys = button === 'right' ? CONTEXT_MENU : count === 2 ? ['enter'] : undefined;
  const selected = button === 'middle' ? undefined : await selectIcon(actor, args, keys ? {} : args);
  if (!selected) return reachingRow(actor, args, click);
  if (!keys) return selected;
  const outcome = await press(actor, { window: args.window, chords: [keys] }, args);
  return { ...outcome, did: `${selected.did} and ${outcome.did}` };
}

export async function menuOfItem({ actor }: Call, args: Target & Expected, path: string[]): Promise<Outcome> {
  const { window } = args;
  if (!(await selectIcon(actor, args, {})))
    return reachingRow(actor, args, () => perform(actor, menuAct(args, path), args));
  await press(actor, { window, chords: [CONTEXT_MENU] });
  return perform(actor, menuAct({ window }, path), args);
}
