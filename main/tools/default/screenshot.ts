import { z } from 'zod';
import { center, containsPoint, intersect, overlaps, type Rect } from '../../../native/contract/geometry.js';
import { lookAtAll } from '../../action/target/cascade.js';
import { chooseWindow, desktopWindows, isDesktop } from '../../action/target/choose-window.js';
import type { Finder } from '../../action/target/finder.js';
import { locateElement } from '../../action/target/target.js';
import {
  elementShot,
  regionShot,
  screenRegion,
  windowShot,
  type Sending,
  type Shot,
} from '../../action/target/view.js';
import { ToolError, unless } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { plural, quote } from '../../core/text.js';
import { describeWindow, elementLine } from '../../perception/describe.js';
import { isListed, type Element } from '../../perception/element.js';
import { unpack, type Capture } from '../../perception/pictures.js';
import { isControl } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import { coversOf } from '../../perception/window-relations.js';
import { permittedPath, renderShot, sending, sendShot, writeNewFile } from '../images.js';
import * as shape from '../shapes.js';
import { type Arguments, defineTool } from '../tool.js';

const MARGIN = 8;
/** More numbers than this hide the picture. */
const MOST_MARKS = 250;
const LARGEST_EDGE = 16_384;

const input = {
  ...shape.window,
  monitor: z.number().int().min(0).optional().describe('From 0'),
  mark: shape.mark.optional(),
  ...shape.region,
  image: shape.name.optional(),
  marks: shape.flag.describe('Number the elements, with a legend'),
  role: shape.role,
  max_edge: z.number().int().min(16).max(LARGEST_EDGE).optional(),
  tile: z.number().int().min(0).optional().describe('One full-resolution part, from 1'),
  save_path: shape.name.optional().describe('Also save a new PNG file'),
};
type Framing = Arguments<typeof input>;

export const screenshot = defineTool({
  name: 'screenshot',
  description:
    'A picture of a window ("desktop" for all), a monitor, a mark, or a region of the screen or of an earlier image. For layout and graphics; observe is cheaper. To click in it, pass its id as image.',
  effect: 'read',
  input,
  logged: [...shape.REGION, 'window', 'monitor', 'mark', 'image', 'role', 'max_edge', 'tile', 'save_path'],
  async run(args, call): Promise<void> {
    const { actor, reply } = call;
    const path = args.save_path === undefined ? undefined : await permittedPath(call, args.save_path, 'write');
    const plain = !args.marks && !args.role && args.tile === undefined;
    let shot = await capture(actor, args, plain ? sending(args.max_edge) : undefined);
    let tiles: Rect[] = [];
    if (args.tile !== undefined) {
      tiles = tilesOf(shot.frame.bounds, args.max_edge ?? LIMITS.imageEdge);
      const tile = tiles[Math.max(1, args.tile) - 1];
      if (!tile)
        throw new ToolError(
          'invalid_argument',
          `There is no tile ${args.tile}. This picture has ${plural(tiles.length, 'tile')}.`,
        );
      shot = { ...shot, frame: await unpack(shot.frame, tile) };
    }
    const groups = args.marks || args.role ? await markable(actor, shot, args) : undefined;
    const marked = groups?.flatMap(({ elements }) => elements).slice(0, MOST_MARKS);
    if (path) await writeNewFile(path, (await renderShot(shot, { marked, maxEdge: args.max_edge ?? Infinity })).bytes);

    await sendShot(call, shot, { marked, maxEdge: args.max_edge });
    if (args.tile !== undefined) reply.line(`tile ${Math.max(1, args.tile)} of ${tiles.length}, in reading order`);
    if (path) reply.line(`saved ${quote(path)}`);
    for (const { look, elements } of groups ?? []) {
      reply.line(describeWindow(look.window));
      const drawn = elements.filter((each) => marked?.includes(each));
      for (const each of drawn) actor.attention.shownNames.set(each.mark, each.name);
      const lines = drawn.map((each) => elementLine(each));
      reply.list(lines, (left) => `${left} more: see observe`);
      if (drawn.length < elements.length)
        reply.line(`${elements.length - drawn.length} more are not numbered: pass role or a region`);
    }
  },
});

async function capture(finder: Finder, framing: Framing, sent: Sending | undefined): Promise<Shot<Capture>> {
  const { window, monitor, mark, image } = framing;
  const region = shape.regionOf(framing);
  if (!region && (framing.x ?? framing.y) !== undefined)
    throw new ToolError('invalid_argument', 'A region needs all of x, y, width and height.');
  if (image !== undefined) {
    const { frame, window: shown, windows } = finder.images.get(finder.client, image);
    if (shown) finder.admit(shown);
    return { window: shown, windows, frame: await unpack(frame, region && screenRegion(finder, region, image)) };
  }
  if (mark !== undefined) {
    const { look, element } = await locateElement(finder, { window, mark });
    return elementShot(finder, look.window, element, MARGIN);
  }
  if (monitor !== undefined) {
    const monitors = await finder.display.monitors();
    const bounds = monitors[monitor]?.bounds;
    if (!bounds)
      throw new ToolError(
        'not_found',
        `There is no monitor ${monitor}. They are numbered 0 to ${monitors.length - 1}.`,
      );
    return regionShot(finder, (region && intersect(region, bounds)) ?? bounds, sent);
  }
  if (region && (window === undefined || isDesktop(window))) return regionShot(finder, region, sent);
  // With no window to default to, the desktop is what there is to see.
  const chosen = isDesktop(window)
    ? undefined
    : await unless(chooseWindow(finder, window), ...(window === undefined ? ['not_found'] : []));
  if (!chosen) return regionShot(finder, 'all', sent);
  finder.workIn(chosen);
  const shot = await windowShot(finder, chosen, region ? undefined : sent);
  if (region && !overlaps(region, shot.frame.bounds))
    throw new ToolError('invalid_argument', `That region lies outside ${chosen.id}. It is in screen pixels.`);
  return region ? { ...shot, frame: await unpack(shot.frame, region) } : shot;
}

function tilesOf(whole: Rect, edge: number): Rect[] {
  const spans = (start: number, length: number): [number, number][] => {
    const count = Math.ceil(length / edge);
    const at = (index: number): number => start + Math.round((index * length) / count);
    return Array.from({ length: count }, (_, index) => [at(index), at(index + 1) - at(index)]);
  };
  return spans(whole.y, whole.height).flatMap(([y, height]) =>
    spans(whole.x, whole.width).map(([x, width]) => ({ x, y, width, height })),
  );
}

/** What can be worked and shows in the picture. A static text speaks for itself, unless it is all that pixels gave. */
async function markable(
  finder: Finder,
  shot: Shot<Capture>,
  { role, image }: Framing,
): Promise<{ look: Look; elements: Element[] }[]> {
  if (image !== undefined)
    throw new ToolError('invalid_argument', 'Marks are drawn on a new screenshot, not on an earlier image.');
  const { bounds } = shot.frame;
  const windows = shot.window
    ? [shot.window]
    : (await desktopWindows(finder)).filter((each) => overlaps(each.bounds, bounds));
  return (await lookAtAll(finder, windows, {})).map((look) => {
    const covers = shot.window ? [] : coversOf(look.window, finder.windows);
    const elements = look.elements.filter((each) => {
      const middle = center(each.bounds);
      const hiders = [...covers, ...(each.source === 'accessibility' && each.popup === undefined ? look.popups : [])];
      if (!isListed(each) || !containsPoint(bounds, middle) || hiders.some(({ frame }) => containsPoint(frame, middle)))
        return false;
      return role ? each.role === role : isControl(each) || each.source !== 'accessibility';
    });
    return { look, elements };
  });
}
