import { z } from 'zod';
import type { Frame } from '../../../native/contract/desktop.js';
import { area, center, enclose, translate, type Rect } from '../../../native/contract/geometry.js';
import { regionShot, takeShot, windowShot, type Shot } from '../../action/target/view.js';
import { ToolError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { describeRect, elementLine } from '../../perception/describe.js';
import type { Sighting } from '../../perception/element.js';
import { crop, dominantColour } from '../../perception/imaging/bitmap.js';
import type { Figure } from '../../perception/pixels/controls.js';
import { elementData } from '../reply.js';
import * as shape from '../shapes.js';
import { defineTool, type Call } from '../tool.js';
import { openPicture, picture } from './sources.js';

const SMALLEST_SCALE = 0.25;
const LARGEST_SCALE = 4;
const THRESHOLD = 0.88;
const MOST_LISTED = 30;
/** The marks of a file's elements are given out under this name, and taken back at once. */
const NO_WINDOW = 'image';

const sizeOf = ({ bounds }: Frame): string => `${bounds.width}x${bounds.height}`;
const placed = (rect: Rect, { bounds }: Frame): Rect => translate(rect, bounds.x, bounds.y);

export const scanImage = defineTool({
  name: 'scan_image',
  description: 'List the text and the controls drawn in a PNG, JPEG or WebP file. Its marks cannot be acted on.',
  effect: 'read',
  input: { path: picture, boxes: shape.flag, cursor: shape.cursor },
  logged: ['path', 'cursor'],
  async run({ path, boxes, cursor }, call): Promise<void> {
    const { actor, reply, services } = call;
    const { frame } = await openPicture(call, path);
    const { figures, note } = await services.pixels.scan(frame, actor.deadline);
    const { marks } = actor.model;
    const elements = marks.assign(
      NO_WINDOW,
      figures.flatMap(spelledOut).map((each, index) => ({ ...each, key: `${index}` })),
    );
    marks.forget(NO_WINDOW);
    reply.line(`${plural(elements.length, 'element')} in ${sizeOf(frame)}`);
    if (note) reply.line(note);
    const page = elements.slice(Number(cursor ?? 0));
    const more = (left: readonly unknown[]): string => {
      reply.data.cursor = String(elements.length - left.length);
      return `${left.length} more: scan_image with cursor "${reply.data.cursor}"`;
    };
    const count = reply.lines(page, (each) => elementLine(each, { boxes }), more);
    reply.data.elements = page.slice(0, count).map(elementData);
  },
});

/** In a file, where each text is drawn matters more than which control it belongs to. */
function spelledOut({ face, value, words = [], ...figure }: Figure): Omit<Sighting, 'key'>[] {
  const own = { ...figure, bounds: face, actions: [] };
  if (!value) return [own];
  const bounds = enclose(words.map((word) => word.bounds));
  return [own, { source: 'text', role: 'text', name: value, bounds, states: [], actions: [] }];
}

const scale = z.number().min(SMALLEST_SCALE).max(LARGEST_SCALE).optional();

export const findImage = defineTool({
  name: 'find_image',
  description:
    'Find a picture, at 0.25 to 4 times its size, in a window ("desktop" for all) or in another image. x, y, width, height cut the template out of a larger one.',
  effect: 'read',
  input: {
    template: picture,
    ...shape.region,
    ...shape.window,
    image: picture.optional().describe('Search this file or image id, not the screen'),
    min_scale: scale,
    max_scale: scale,
    threshold: z.number().min(0.5).max(1).optional().describe(`The least score; ${THRESHOLD}`),
  },
  logged: [...shape.REGION, 'template', 'window', 'image', 'min_scale', 'max_scale', 'threshold'],
  async run(args, call): Promise<void> {
    const { actor, reply, services } = call;
    const { min_scale: minScale = SMALLEST_SCALE, max_scale: maxScale = LARGEST_SCALE, threshold = THRESHOLD } = args;
    if (minScale > maxScale) throw new ToolError('invalid_argument', 'min_scale is more than max_scale.');
    const shot = args.image === undefined ? await takeShot(actor, args.window) : await openPicture(call, args.image);
    const image = shot.frame;
    const template = (await openPicture(call, args.template, shape.regionOf(args), dominantColour(image))).frame;
    const search = { image, template, minScale, maxScale, threshold };
    const found = await services.pixels.imaging.call('findTemplate', search, actor.deadline);
    const where = shot.window?.id ?? (shot.windows ? 'the desktop' : 'the image');
    if (found.length === 0) {
      throw new ToolError(
        'not_found',
        `Nothing in ${where} scores ${threshold} against the template. Try a lower threshold.`,
      );
    }
    const matches = found.map((match) => ({ ...match, bounds: placed(match.bounds, image) }));
    reply.data.matches = matches;
    reply.line(`${plural(matches.length, 'match')} in ${where}, in ${shot.windows ? 'screen' : 'its'} pixels`);
    const toLine = ({ bounds, scale: size, score }: (typeof matches)[number]): string =>
      `centre ${center(bounds).x},${center(bounds).y} @${describeRect(bounds)} scale ${size.toFixed(2)} score ${score.toFixed(2)}`;
    reply.lines(matches, toLine, (left) => `${left.length} more, with lower scores`, MOST_LISTED);
  },
});

export const compareImages = defineTool({
  name: 'compare_images',
  description:
    'Count the pixels that differ between two images of one size, and give their bounds and regions. Without after, compares a screenshot with the same place now.',
  effect: 'read',
  input: {
    before: picture,
    after: picture.optional(),
    tolerance: z.number().int().min(0).max(255).optional().describe('Of a colour channel; 0'),
  },
  logged: ['before', 'after', 'tolerance'],
  async run(args, call): Promise<void> {
    const { actor, reply, services } = call;
    const earlier = await openPicture(call, args.before);
    const before = earlier.frame;
    const after =
      args.after === undefined ? await samePlaceNow(call, earlier) : (await openPicture(call, args.after)).frame;
    if (sizeOf(before) !== sizeOf(after)) {
      throw new ToolError('invalid_argument', `The images differ in size: ${sizeOf(before)} and ${sizeOf(after)}.`);
    }
    const pair = { before, after, tolerance: args.tolerance ?? 0 };
    const found = await services.pixels.imaging.call('compare', pair, actor.deadline);
    const regions = found.regions.map(({ bounds, pixels }) => ({ bounds: placed(bounds, after), pixels }));
    const changed = placed(found.bounds, after);
    Object.assign(reply.data, { pixels: found.pixels, bounds: changed, regions: regions.slice(0, MOST_LISTED) });
    if (found.pixels === 0) return reply.line(`0 pixels changed in ${sizeOf(after)}`);
    const share = Number(((100 * found.pixels) / area(after.bounds)).toPrecision(2));
    const bounds = describeRect(changed);
    reply.line(
      `${plural(found.pixels, 'pixel')} changed (${share}%) within @${bounds}, in ${plural(regions.length, 'region')}`,
    );
    const toLine = (region: (typeof regions)[number]): string =>
      `@${describeRect(region.bounds)} ${plural(region.pixels, 'pixel')}`;
    reply.lines(regions, toLine, (left) => `${left.length} smaller ones`, MOST_LISTED);
  },
});

async function samePlaceNow({ actor }: Call, { frame, window, windows }: Shot): Promise<Frame> {
  if (!windows) throw new ToolError('invalid_argument', 'A file has no place on the screen, so pass after.');
  if (!window) return (await regionShot(actor, frame.bounds)).frame;
  const now = await actor.refresh(window);
  const place = translate(frame.bounds, now.bounds.x - window.bounds.x, now.bounds.y - window.bounds.y);
  return crop((await windowShot(actor, now)).frame, place);
}
