import { z } from 'zod';
import { lookAtAll } from '../../action/target/cascade.js';
import { isDesktop } from '../../action/target/choose-window.js';
import { scopeOf } from '../../action/target/target.js';
import { ToolError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { Bars, barsOf } from '../../perception/bars.js';
import { describeRect, describeWindow, elementLine } from '../../perception/describe.js';
import { isListed, type Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import type { Look } from '../../perception/screen-model.js';
import { dialogsOf } from '../../perception/window-relations.js';
import { changesSince } from '../changes.js';
import { elementData, windowData } from '../reply.js';
import { windowLine } from '../report.js';
import * as shape from '../shapes.js';
import { type Arguments, defineTool, type Call } from '../tool.js';

const input = {
  ...shape.window,
  mode: z.enum(['delta', 'full']).optional(),
  role: shape.role.describe('Only this role'),
  boxes: shape.flag.describe('Add @x,y,width,height'),
  ocr: z.enum(['auto', 'always', 'never']).optional(),
  tree: shape.flag.describe('Show containers and nesting'),
  cursor: shape.cursor,
};
type TableOptions = Arguments<typeof input>;

export const observe = defineTool({
  name: 'observe',
  description:
    'Read a window as a table: [mark] role "name" = "value" states. Later looks give only what changed. Large toolbars fold to a line: click their buttons by name, or list them with find within or mode full. Far cheaper than a screenshot.',
  effect: 'read',
  input,
  logged: ['window', 'mode', 'role', 'ocr', 'cursor'],
  async run(args, call): Promise<void> {
    const { actor, reply } = call;
    const windows = await scopeOf(actor, args.window);
    const everything = isDesktop(args.window);
    const looks = await lookAtAll(actor, windows, { ocr: args.ocr });
    reply.data.windows = looks.map(({ window }) => windowData(window));
    if (looks.length === 0) reply.line('No window is open.');
    const start =
      args.cursor === undefined
        ? 0
        : looks.findIndex(({ elements }) => elements.some(({ mark }) => mark === Number(args.cursor)));
    if (start < 0)
      throw new ToolError('stale', 'The window has changed where that page began. Observe without cursor.');

    for (const [index, look] of looks.entries()) {
      if (index < start) continue;
      const special =
        args.role ?? args.tree ?? args.cursor ?? args.boxes ?? (args.ocr === 'auto' ? undefined : args.ocr);
      const wantsDelta =
        args.mode === 'delta' ? !(args.role ?? args.tree ?? args.cursor) : args.mode === undefined && !special;
      if (!(wantsDelta && (await tellDelta(call, look, args.boxes)))) {
        if (!tellTable(call, look, { ...args, cursor: index === start ? args.cursor : undefined })) break;
      }
      const dialog = everything ? undefined : dialogsOf(look.window, actor.windows).find((each) => actor.sees(each));
      if (dialog) reply.line(`open over it: ${windowLine(dialog)}`);
    }
    if (!everything && looks[0]) actor.workIn(looks[0].window);
  },
});

/** False when the client has no table to apply a delta to, or the table is the shorter. */
async function tellDelta({ actor, reply }: Call, look: Look, boxes: boolean | undefined): Promise<boolean> {
  const { window } = look;
  const told = actor.attention.told.get(window.id);
  if (!told?.complete) return false;
  const lines = await changesSince(actor, told, look, { boxes });
  if (lines.join('\n').length > reply.room) return false;
  if (lines.length === 0 && told.window.title === window.title) reply.line(`${window.id}: no change`);
  else reply.line(describeWindow(window));
  for (const line of lines) reply.line(line);
  actor.attention.tell(look, true);
  return true;
}

/** False when it did not fit. */
function tellTable({ actor, reply }: Call, look: Look, options: TableOptions): boolean {
  const { mode, role, boxes, ocr, tree, cursor } = options;
  const unfolded = mode === 'full' || !!(role ?? (tree || boxes));
  const { window, elements } = look;
  const shows = (each: Element): boolean => {
    if (each.states.includes('offscreen') || (role && each.role !== role)) return false;
    return isListed(each) || (each.extra ? ocr === 'always' : !!tree || (each.role === role && role !== 'text'));
  };
  const from = cursor === undefined ? 0 : elements.findIndex(({ mark }) => mark === Number(cursor));
  const bars = unfolded ? new Bars() : barsOf(elements);
  const rows = bars.fold(elements.slice(from).filter(shows));
  const family = tree ? new Family(elements) : undefined;
  const toLine = (each: Element): string =>
    bars.line(each) ?? ' '.repeat(family?.ancestors(each).length ?? 0) + elementLine(each, { boxes });
  const rest = (left: readonly Element[]): string => {
    reply.data.cursor = String(left[0]!.mark);
    return `${plural(left.length, 'more element')}: observe with cursor "${left[0]!.mark}", or use find`;
  };

  reply.line(`${windowLine(window)}${boxes ? ` @${describeRect(window.bounds)}` : ''}`);
  const count = reply.lines(rows, toLine, rest);
  const shown = rows.slice(0, count).flatMap((each) => bars.unfold(each));
  reply.data.elements = [...(reply.data.elements ?? []), ...shown.map(elementData)];
  const away = elements.filter(
    (each) => !each.structural && each.states.includes('offscreen') && (!role || each.role === role),
  );
  if (away.length > 0 && count === rows.length)
    reply.line(`${away.length} more out of view: scroll, or find and act by name`);
  for (const note of look.notes) reply.line(note);
  // A part of the table is no base for deltas.
  if (role || ocr === 'never') for (const each of rows) actor.attention.shownNames.set(each.mark, each.name);
  else actor.attention.tell(look, true, unfolded);
  return count === rows.length;
}
