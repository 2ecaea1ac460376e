import { area, center, containsPoint, translate, type Rect } from '../../../native/contract/geometry.js';
import { knownWindows } from '../../action/target/choose-window.js';
import type { Sight } from '../../action/target/sight.js';
import { locateElement } from '../../action/target/target.js';
import { ToolError } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { describe, describeApp, describeRect } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { searchMemory, type Recollection } from '../../perception/memory/search.js';
import { fold, lookalike } from '../../perception/names.js';
import type { Figure } from '../../perception/pixels/controls.js';
import { sameLook } from '../../perception/pixels/layout/look.js';
import { isShown } from '../../perception/window-relations.js';
import * as shape from '../shapes.js';
import { defineTool, type Call } from '../tool.js';
import { openPicture, picture } from './sources.js';

const MOST_RECALLED = 10;
const TEXT_LENGTH = 120;
const TAUGHT_LENGTH = 80;
const MINUTE_MS = 60_000;

export const recall = defineTool({
  name: 'recall',
  description:
    'Search screens that were read from pixels before, for an element by name or by look (a picture of it, or x, y, width, height within one). Says where it was, and its mark if it is there now. With mark and teach, names a nameless icon for good in its app; with mark and forget, undoes that.',
  effect: 'read',
  input: {
    name: shape.name.optional(),
    look: picture.optional(),
    ...shape.region,
    app: shape.name.optional(),
    mark: shape.mark.optional(),
    teach: shape.name.optional().describe('The name to give it'),
    forget: shape.flag,
  },
  logged: [...shape.REGION, 'name', 'look', 'app', 'mark', 'teach', 'forget'],
  async run(args, call): Promise<void> {
    const { actor, reply, services } = call;
    if (args.mark !== undefined || args.teach !== undefined || args.forget) return teachIcon(call, args);
    const memory = services.pixels.memory();
    if (!memory) throw new ToolError('unsupported', 'Screen memory is turned off.');
    const matches = await matcherFor(call, args.name, args.look, shape.regionOf(args));
    const app = fold(args.app ?? '');
    const found = await searchMemory(
      memory,
      { matches, limit: MOST_RECALLED, admits: (window) => window.app.includes(app) && !actor.gate.hides(window) },
      actor.deadline,
    );
    if (found.length === 0)
      throw new ToolError(
        'not_found',
        'No remembered screen holds that. Only what was read from pixels is remembered.',
      );
    await actor.list();
    reply.line(`${plural(found.length, 'element')} remembered; boxes are from the window's corner`);
    for (const each of found) {
      const { figure, window, seen } = each;
      const name = figure.name && ` ${quote(figure.name, TEXT_LENGTH)}`;
      const where = `in ${quote(window.title, TEXT_LENGTH)} ${describeApp(window.app)}, ${ago(seen)}`;
      const now = await onScreen(actor, each);
      const status = now ? `now ${describe(now.element, TEXT_LENGTH)} in ${now.windowId}` : 'not on screen now';
      reply.line(`${figure.role}${name} @${describeRect(figure.bounds)} ${where}: ${status}`);
    }
  },
});

async function teachIcon(
  { actor, reply, services }: Call,
  { mark, teach, forget }: { mark?: number; teach?: string; forget?: boolean },
): Promise<void> {
  if (mark === undefined || (teach === undefined) === !forget)
    throw new ToolError('invalid_argument', 'Pass mark with either teach or forget.');
  const name = teach?.trim();
  if (name === '' || (name?.length ?? 0) > TAUGHT_LENGTH)
    throw new ToolError('invalid_argument', `A taught name has 1 to ${TAUGHT_LENGTH} characters.`);
  const { look, element } = await locateElement(actor, { mark });
  if (!services.pixels.icons.teach(look.window, element, name))
    throw new ToolError('unsupported', `${describe(element)} is not a nameless icon in view, so it cannot be taught.`);
  const where = `wherever ${describeApp(look.window.app)} shows that picture`;
  reply.line(name === undefined ? `[${mark}] has no taught name, ${where}` : `[${mark}] is ${quote(name)}, ${where}`);
}

async function matcherFor(
  call: Call,
  name?: string,
  look?: string,
  region?: Rect,
): Promise<(figure: Figure) => boolean> {
  if ((name === undefined) === (look === undefined))
    throw new ToolError('invalid_argument', 'Pass either name or look.');
  let text = name;
  if (look !== undefined) {
    const { frame } = await openPicture(call, look, region);
    const { figures } = await call.services.pixels.scan(frame, call.actor.deadline);
    const [main] = figures.filter((each) => each.name || each.look).sort((a, b) => area(b.face) - area(a.face));
    if (!main) throw new ToolError('invalid_argument', 'That picture shows no text or icon. Leave a margin around it.');
    if (main.look !== undefined && main.name.length <= 1) return (figure) => sameLook(figure.look, main.look);
    text = main.name;
  }
  const wanted = lookalike(fold(text!));
  if (wanted === '') throw new ToolError('invalid_argument', 'The name is blank.');
  return (figure) => lookalike(fold(figure.name)).includes(wanted);
}

/** Memory is only a lead: the element counts as present when a new look finds it. */
async function onScreen(
  sight: Sight,
  { figure, window }: Recollection,
): Promise<{ element: Element; windowId: string } | undefined> {
  const open = knownWindows(sight).filter((each) => isShown(each) && each.app === window.app);
  for (const candidate of open.filter((each) => each.title === window.title || open.length === 1)) {
    const place = center(translate(figure.bounds, candidate.bounds.x, candidate.bounds.y));
    const { elements } = await sight.look(candidate);
    const named = elements.filter((each) => each.source !== 'accessibility' && each.name === figure.name);
    const there = named.find((each) => each.role === figure.role && containsPoint(each.bounds, place));
    const element = there ?? (figure.name !== '' && named.length === 1 ? named[0] : undefined);
    if (element) return { element, windowId: candidate.id };
  }
  return undefined;
}

function ago(time: number): string {
  const minutes = Math.round((Date.now() - time) / MINUTE_MS);
  if (minutes < 1) return 'just now';
  if (minutes < 120) return `${plural(minutes, 'minute')} ago`;
  return `${minutes < 48 * 60 ? plural(Math.round(minutes / 60), 'hour') : plural(Math.round(minutes / 60 / 24), 'day')} ago`;
}
