import type { Frame, PictureRequest, ScreenPicture } from '../../../native/contract/desktop.js';
import { enclose, inflate, intersect, overlaps, subtract, type Rect } from '../../../native/contract/geometry.js';
import { withDeadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import { describe, describeRect, describeWindow } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { regionOnScreen } from '../../perception/image-store.js';
import { crop } from '../../perception/imaging/bitmap.js';
import { maskedPicture } from '../../perception/masked-picture.js';
import { fill, type Capture, type Packed } from '../../perception/pictures.js';
import { coversOf, hostOf, isShown, popupsOf } from '../../perception/window-relations.js';
import { chooseWindow, isDesktop } from './choose-window.js';
import type { Finder } from './finder.js';
import type { Sight } from './sight.js';

/** Pixels that this client may see, with where they came from. */
export interface Shot<Pixels extends Capture = Frame> {
  frame: Pixels;
  window?: DeskWindow;
  /** Undefined for an image that is not of the screen. */
  windows?: readonly DeskWindow[];
  note?: string;
}

/** The limits of a picture that goes to a client as it is. */
export type Sending = Required<Pick<PictureRequest, 'maxEdge' | 'maxBytes'>>;

/** A picture's exact pixels are fetched once the reply has had the machine to itself. */
const ORIGINAL = { afterMs: 50, limitMs: 10_000 };

export async function wholeDesktop(sight: Sight): Promise<Rect> {
  return enclose((await sight.display.monitors()).map(({ bounds }) => bounds));
}

/** A region in screen pixels, given in those or in an image's. */
export function screenRegion(finder: Finder, region: Rect, image: string | undefined): Rect {
  return image === undefined ? region : regionOnScreen(finder.images.get(finder.client, image), region);
}

/** The parts of a region that show what is closed to this client. */
export function maskedAreas(sight: Sight, windows: readonly DeskWindow[], region: Rect): Rect[] {
  const masked: Rect[] = [];
  // Only what the app draws is sure to be solid, so only that counts as covering what is beneath.
  const solid: Rect[] = [];
  for (const window of windows.filter(isShown)) {
    const part = intersect(window.frame, region);
    if (!part) continue;
    if (sight.sees(hostOf(window, windows))) solid.push(window.frame);
    else masked.push(...subtract(part, solid));
  }
  return sight.gate.masksBackground ? subtract(region, solid).concat(masked) : masked;
}

/** The screen, with what is closed to this client masked. With `sent`, it comes ready to send. */
export function regionShot(sight: Sight, part: Rect | 'all'): Promise<Shot>;
export function regionShot(sight: Sight, part: Rect | 'all', sent: Sending | undefined): Promise<Shot<Capture>>;
export async function regionShot(sight: Sight, part: Rect | 'all', sent?: Sending): Promise<Shot<Capture>> {
  const [before, desktop] = await Promise.all([sight.list(), wholeDesktop(sight)]);
  const region = part === 'all' ? desktop : part;
  if (!intersect(region, desktop)) {
    throw new ToolError(
      'invalid_argument',
      `${describeRect(region)} is off the screen, which is ${describeRect(desktop)}.`,
    );
  }
  const masks = maskedAreas(sight, before, region);
  let windows = before;
  const masksNow = async (): Promise<Rect[]> => maskedAreas(sight, (windows = await sight.list()), region);
  let frame: Capture;
  if (sent) {
    const request = { region, masks, ...sent, keepsOriginal: true };
    frame = packed(sight, await maskedPicture(sight.display, request, masksNow));
  } else {
    frame = await sight.display.capture(region);
    // A window may have opened or moved during the grab.
    for (const area of [...masks, ...(await masksNow())]) fill(frame, area);
  }
  const isMasked = masks.length > 0 || maskedAreas(sight, windows, region).length > 0;
  return { frame, windows, note: isMasked ? 'Grey areas are closed to you.' : undefined };
}

function packed({ desktop }: Sight, { bounds, picture, original: ticket }: ScreenPicture): Packed {
  if (ticket === undefined) return { bounds, picture, original: async () => picture.bytes };
  let fetched: Promise<Uint8Array> | undefined;
  const original = (): Promise<Uint8Array> =>
    (fetched ??= withDeadline(ORIGINAL.limitMs, (deadline) => desktop.display(deadline).original(ticket)));
  // Whoever needs the pixels meets the failure again.
  setTimeout(() => void original().catch(() => undefined), ORIGINAL.afterMs).unref();
  return { bounds, picture, original };
}

/** A window with its open menus, and its own pixels where another covers it. */
export function windowShot(sight: Sight, window: DeskWindow): Promise<Shot>;
export function windowShot(sight: Sight, window: DeskWindow, sent: Sending | undefined): Promise<Shot<Capture>>;
export async function windowShot(sight: Sight, window: DeskWindow, sent?: Sending): Promise<Shot<Capture>> {
  sight.admit(window, sight.model.latest(window.id)?.elements);
  if (!isShown(window))
    throw new ToolError('obscured', `${describeWindow(window)} is ${window.state}. Focus it with set_window.`);
  const popups = popupsOf(window, sight.windows);
  const covered = coversOf(window, sight.windows).some(({ kind }) => kind !== 'tooltip');
  const own = covered && popups.length === 0 ? await sight.display.captureWindow(window.handle) : undefined;
  if (own) return { frame: own, window, windows: sight.windows };
  const shot = await regionShot(sight, enclose([window, ...popups].map(({ bounds }) => bounds)), sent);
  return { ...shot, window, note: shot.note ?? (covered ? 'Other windows cover part of it.' : undefined) };
}

/** The desktop, or the window that is named or the client's default. */
export async function takeShot(finder: Finder, window: string | undefined): Promise<Shot> {
  if (isDesktop(window)) return regionShot(finder, 'all');
  return windowShot(finder, await chooseWindow(finder, window));
}

export async function elementShot(sight: Sight, window: DeskWindow, element: Element, margin = 0): Promise<Shot> {
  const shot = await windowShot(sight, window);
  if (element.states.includes('offscreen') || !overlaps(element.bounds, shot.frame.bounds))
    throw new ToolError('obscured', `${describe(element)} is out of view. Use act with scroll_into_view.`);
  return { ...shot, frame: crop(shot.frame, inflate(element.bounds, margin)) };
}
