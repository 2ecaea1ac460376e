import type { Point } from '../../../native/contract/geometry.js';
import { ToolError } from '../../core/errors.js';
import { describe, describeWindow } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { trailing, type Look } from '../../perception/screen-model.js';
import { dialogsOf, hostOf, isShown } from '../../perception/window-relations.js';
import type { Sight } from '../target/sight.js';
import { mayBeCaret } from '../verdict/evidence.js';
import type { Actor } from './actor.js';
import type { Tried } from './tried.js';

// Each check either passes, refuses, or prepares something and returns false so that the target is found again.

/** A window that has just appeared or moved may not take input yet. */
const NEW_WINDOW_MS = 120;

/** Names a window that is in the way, without giving away one that is closed to this client. */
export function describeCover(sight: Sight, cover: DeskWindow): string {
  const host = hostOf(cover, sight.windows);
  if (!sight.sees(host)) return 'a window that is closed to you';
  return host === cover ? describeWindow(cover) : `a menu of ${describeWindow(host)}`;
}

export function checkEnabled(element: Element | undefined): void {
  if (!element?.states.includes('disabled')) return;
  throw new ToolError('disabled', `${describe(element)} is disabled. Something else must be done first.`);
}

/** A held modifier would turn text into shortcuts that nobody judged. */
export function checkNoKeyHeld(actor: Actor): void {
  if (!actor.isHolding('key')) return;
  throw new ToolError('busy', 'You are holding a key down. Release it first, with press and hold up.');
}

/** Refuses a window that input would not reach. */
export async function checkReceptive(sight: Sight, look: Look | undefined, point?: Point): Promise<void> {
  const window = look?.window;
  const modal = window && dialogsOf(window, sight.windows).find((dialog) => dialog.modal);
  if (window && modal) {
    const where = point ? `${point.x},${point.y} in ${window.id}` : describeWindow(window);
    throw new ToolError(
      'obscured',
      `${where} is blocked by the dialog ${describeCover(sight, modal)}. Answer that first.`,
    );
  }
  const obstacle = await sight.display.inputObstacle(window?.handle);
  if (obstacle !== undefined) throw new ToolError('denied', obstacle);
}

/** Waits until a new or moved window can take input and, with `tried`, until its tree shows what was just drawn. */
export async function isSteady(sight: Sight, look: Look, tried?: Tried): Promise<boolean> {
  const restless = look.tickers.restless();
  const unread = trailing(look).filter(
    ({ rect }) =>
      !mayBeCaret(rect) &&
      !restless.some((place) => place.y <= rect.y && rect.y < place.y + place.height && rect.height <= place.height),
  );
  const forTree =
    unread.length > 0 && tried?.may('awaitTree')
      ? Math.max(...unread.map(({ time }) => time)) + look.lagMs - performance.now()
      : undefined;
  const forWindow = NEW_WINDOW_MS - sight.registry.stillForMs(look.window);
  if (forTree === undefined && forWindow <= 0) return true;
  await sight.deadline.sleep(Math.max(forTree ?? 0, forWindow));
  return false;
}

export async function raise(sight: Sight, window: DeskWindow): Promise<boolean> {
  sight.deadline.doing = `bringing ${window.id} forward`;
  return sight.display.focusWindow(window.handle);
}

/** Gives the window the keyboard. */
export async function hasKeyboard(sight: Sight, look: Look, tried: Tried): Promise<boolean> {
  const { window } = look;
  if (isShown(window) && (await keyboardOwner(sight, look)) !== undefined) return true;
  if (tried.may('focusWindow')) {
    await raise(sight, window);
    return false;
  }
  throw await focusLost(sight, window, 'so nothing was sent');
}

/** The handle that has the keyboard, if that is the window or one of its popups. */
export async function keyboardOwner(sight: Sight, { window, popups }: Look): Promise<string | undefined> {
  const focused = await sight.display.focusedWindow();
  return [window, ...popups].find(({ handle }) => handle === focused)?.handle;
}

export async function focusLost(sight: Sight, window: DeskWindow, consequence: string): Promise<ToolError> {
  const holder = (await sight.list()).find((each) => each.focused && each.id !== window.id);
  const who = holder
    ? `${describeCover(sight, holder)} has the keyboard, not ${window.id}`
    : `${describeWindow(window)} does not have the keyboard`;
  return new ToolError('focus_lost', `${who}, ${consequence}. Observe before you go on.`);
}
