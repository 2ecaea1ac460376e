import { z } from 'zod';
import type { Frame } from '../../../native/contract/desktop.js';
import { area, inflate, intersect, type Rect } from '../../../native/contract/geometry.js';
import { chooseWindow, isDesktop } from '../../action/target/choose-window.js';
import type { Finder } from '../../action/target/finder.js';
import { regionShot, wholeDesktop } from '../../action/target/view.js';
import { hasCode, messageOf, ToolError } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import { describeRect, describeWindow } from '../../perception/describe.js';
import type { Word } from '../../perception/element.js';
import { describeBurst, type Activity } from '../../perception/imaging/activity.js';
import { crop } from '../../perception/imaging/bitmap.js';
import { NEAR, recordBurst } from '../../perception/imaging/burst.js';
import { isShown } from '../../perception/window-relations.js';
import { sendShot } from '../images.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

const DURATION_MS = 2000;
const LONGEST_MS = 30_000;
const MOST_PLACES = 20;
const MOST_TEXTS = 30;
const TEXT_LENGTH = 300;

export const watch = defineTool({
  name: 'watch',
  description:
    'Watch the screen where a window ("desktop" for all) or a region is, for a moment. Reads text that comes and goes, such as a toast, and tells moving parts from still ones.',
  effect: 'read',
  input: {
    ...shape.window,
    ...shape.region,
    duration_ms: z.number().min(50).max(LONGEST_MS).optional().describe(`${DURATION_MS}`),
    picture: shape.flag.describe('Add a picture of what flashed'),
  },
  logged: [...shape.REGION, 'window', 'duration_ms'],
  async run(args, call): Promise<void> {
    const { actor, reply, services } = call;
    const place = await placeOf(actor, args.window, shape.regionOf(args));
    const capture = async (region: Rect): Promise<Frame> => (await regionShot(actor, region)).frame;
    const durationMs = args.duration_ms ?? DURATION_MS;
    const burst = await recordBurst(place, durationMs, { display: actor.display, capture }, actor.deadline);
    let unreadable: string | undefined;
    const read = (frame: Frame): Promise<Word[]> =>
      services.pixels.readText(frame, actor.deadline).catch((error: unknown) => {
        if (!hasCode(error, 'unsupported')) throw error;
        unreadable = messageOf(error);
        return [];
      });
    const activities = await describeBurst(burst, read);
    reply.data.activities = activities.map(({ frame, ...facts }) => facts);

    const still = Math.floor(100 - (100 * activities.reduce((sum, { bounds }) => sum + area(bounds), 0)) / area(place));
    reply.line(
      `watched @${describeRect(place)} for ${burst.ms} ms: ${activities.length === 0 ? 'all' : `${still}%`} still`,
    );
    reply.lines(activities, activityLines, (left) => `${left.length} more places changed`, MOST_PLACES);
    if (unreadable) reply.line(unreadable);
    const { frame, bounds } = activities.find(({ kind }) => kind === 'flashed') ?? activities[0] ?? {};
    const shown = args.picture && frame && bounds && intersect(inflate(bounds, NEAR), frame.bounds);
    if (shown) await sendShot(call, { frame: crop(frame, shown), windows: actor.windows }, {});
  },
});

/** A toast is often a window of its own, so it is the screen that is watched and not one window's pixels. */
async function placeOf(finder: Finder, query: string | undefined, region: Rect | undefined): Promise<Rect> {
  const desktop = await wholeDesktop(finder);
  const window = region || isDesktop(query) ? undefined : await chooseWindow(finder, query);
  if (window && !isShown(window)) {
    throw new ToolError('obscured', `${describeWindow(window)} is ${window.state}. Focus it with set_window.`);
  }
  const place = intersect(region ?? window?.bounds ?? desktop, desktop);
  if (!place) throw new ToolError('invalid_argument', `That lies off the screen, which is ${describeRect(desktop)}.`);
  return place;
}

function activityLines({ kind, bounds, times, texts }: Activity): string {
  const when = kind === 'moving' || times.length > 4 ? `${times.length} times` : `at ${times.join(', ')} ms`;
  const lines = texts.slice(0, MOST_TEXTS).map(({ text, fromMs, untilMs }) => {
    return `  text ${quote(text, TEXT_LENGTH)} from ${fromMs} ms${untilMs === undefined ? ', still there' : ` to ${untilMs} ms`}`;
  });
  if (texts.length > MOST_TEXTS) lines.push(`  ${texts.length - MOST_TEXTS} more lines`);
  return [`${kind} @${describeRect(bounds)} ${when}`, ...lines].join('\n');
}
