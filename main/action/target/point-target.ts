import { area, containsPoint, inflate, sameRect, type Point } from '../../../native/contract/geometry.js';
import { ToolError } from '../../core/errors.js';
import { describeRect, describeWindow } from '../../perception/describe.js';
import { isListed, type DeskWindow, type Element } from '../../perception/element.js';
import { pointOnScreen, type StoredImage } from '../../perception/image-store.js';
import { crop } from '../../perception/imaging/bitmap.js';
import { prefer } from '../../perception/match.js';
import { unpack } from '../../perception/pictures.js';
import type { Look } from '../../perception/screen-model.js';
import { hostOf, isShown, popupsOf } from '../../perception/window-relations.js';
import type { Located, Target } from '../course/aim.js';
import { chooseWindow, isDesktop } from './choose-window.js';
import type { Finder } from './finder.js';
import type { Sight } from './sight.js';

/** How far around a point an image must still match the screen. */
const SURROUNDINGS = 16;
/** A hover highlight shifts colours by less than this. */
const COLOUR_TOLERANCE = 32;
/** A caret is this many columns at most. */
const CARET_WIDTH = 2;

export async function checkOnScreen(sight: Sight, point: Point): Promise<void> {
  const monitors = await sight.display.monitors();
  if (monitors.some(({ bounds }) => containsPoint(bounds, point))) return;
  const extents = monitors.map(({ bounds }) => describeRect(bounds)).join(' and ');
  throw new ToolError(
    'invalid_argument',
    `${point.x},${point.y} is off the screen, which is ${extents} (x,y,width,height).`,
  );
}

/** The innermost listed element at a point. */
export function elementAt(look: Look, point: Point): Element | undefined {
  const popup = look.popups.find(({ frame }) => containsPoint(frame, point));
  const under = look.elements.filter((each) => isListed(each) && containsPoint(each.bounds, point));
  return prefer(under, (each) => each.popup === popup?.handle).sort((a, b) => area(a.bounds) - area(b.bounds))[0];
}

/** The window that a click there would reach, a popup counting as its owner. From the last listing. */
export async function windowAt(sight: Sight, point: Point): Promise<DeskWindow | undefined> {
  const handle = await sight.display.windowAt(point);
  if (handle === undefined) return undefined;
  const window =
    sight.windows.find((each) => each.handle === handle) ?? (await sight.list()).find((each) => each.handle === handle);
  return window && hostOf(window, sight.windows);
}

/** The screen point that `x`, `y` and `image` mean. */
export function screenPoint(finder: Finder, { x, y, image }: Target): Point {
  if (x === undefined || y === undefined) throw new ToolError('invalid_argument', 'A point needs both x and y.');
  return image === undefined ? { x, y } : pointOnScreen(finder.images.get(finder.client, image), { x, y });
}

export async function locatePoint(finder: Finder, target: Target): Promise<Located> {
  const point = screenPoint(finder, target);
  await checkOnScreen(finder, point);
  const image = target.image === undefined ? undefined : finder.images.get(finder.client, target.image);
  const named =
    target.window === undefined || isDesktop(target.window) ? undefined : await chooseWindow(finder, target.window);
  if (!named) await finder.list();

  const window = image ? await shownInImage(finder, image, point) : (named ?? (await windowAt(finder, point)));
  if (!window) return { point };
  finder.admit(window);
  if (named && ![named, ...popupsOf(named, finder.windows)].some(({ frame }) => containsPoint(frame, point))) {
    const extent = `${describeWindow(named)}, which is at ${describeRect(named.bounds)}`;
    throw new ToolError(
      'invalid_argument',
      `${point.x},${point.y} lies outside ${extent}. x and y are screen pixels unless you pass image.`,
    );
  }
  if (target.window === undefined && !image && (await finder.hostsClient(window))) {
    throw new ToolError(
      'obscured',
      `${point.x},${point.y} lies in ${describeWindow(window)}, which hosts this client. Pass window.`,
    );
  }
  const look = await finder.look(window);
  if (image) await checkSurroundings(finder, image, window, point);
  return { look, point, element: elementAt(look, point) };
}

async function shownInImage(sight: Sight, image: StoredImage, point: Point): Promise<DeskWindow | undefined> {
  const { windows } = image;
  if (!windows)
    throw new ToolError(
      'invalid_argument',
      `Image ${image.id} is not of the screen, so its pixels are no place to act.`,
    );
  const topmost = windows.find((each) => isShown(each) && each.kind !== 'tooltip' && containsPoint(each.frame, point));
  const then = image.window ?? (topmost && hostOf(topmost, windows));
  const now = then ? sight.byId(then.id) : await windowAt(sight, point);
  if (then ? now && sameRect(now.bounds, then.bounds) : !now) return now;
  const what = then ? `${then.id} has ${now ? 'moved' : 'closed'}` : 'A window has opened there';
  throw new ToolError('stale', `${what} since image ${image.id}. Take a new screenshot.`);
}

async function checkSurroundings(sight: Sight, image: StoredImage, window: DeskWindow, point: Point): Promise<void> {
  const then = await unpack(image.frame, inflate({ ...point, width: 1, height: 1 }, SURROUNDINGS));
  // A covered window is raised before the act, and its target is then found again.
  if (image.window && (await windowAt(sight, point))?.id !== window.id) return;
  const now = await sight.display.capture(then.bounds);
  const before = crop(then, now.bounds).rgba;
  const columns = new Set<number>();
  for (let index = 0; index < before.length; index++) {
    if (Math.abs(before[index]! - now.rgba[index]!) > COLOUR_TOLERANCE) columns.add((index >> 2) % now.bounds.width);
  }
  if (columns.size > CARET_WIDTH) {
    throw new ToolError(
      'stale',
      `What is around that point has changed since image ${image.id}. Take a new screenshot.`,
    );
  }
}
