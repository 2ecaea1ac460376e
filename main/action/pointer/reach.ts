import type { InputGuard } from '../../../native/contract/desktop.js';
import {
  area,
  center,
  containsPoint,
  containsRect,
  inflate,
  intersect,
  sameRect,
  subtract,
  type Point,
  type Rect,
} from '../../../native/contract/geometry.js';
import { isKind } from '../../conventions/apps.js';
import { ToolError, unless } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { isControl } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import { isShown } from '../../perception/window-relations.js';
import type { Intent } from '../../supervision/gate/gate.js';
import { recheck } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import type { Located } from '../course/aim.js';
import { checkEnabled, checkReceptive, describeCover, isSteady, raise } from '../course/readiness.js';
import type { Tried } from '../course/tried.js';
import type { Sight } from '../target/sight.js';
import { bringIntoView } from './bring-into-view.js';
import { isPaintedOver, modalOver, rivalAt } from './covers.js';
import { glide } from './motion.js';

/** Where to press, and what must still hold in the instant before. */
export interface Reached {
  point: Point;
  guard: InputGuard;
}

/** How far around the point the pixels must not have changed since the target was checked. */
const GUARDED = 12;
/** Checks in a row with the same bounds, after which changing pixels are the target's own animation. */
const STEADY_CHECKS = 3;
const DOUBLE_CLICK_MS = 520;
const DOUBLE_CLICK_REACH = 7;
const RECHECK_MS = 20;
const DIALOG_GUARD_MS = 600;
const TITLE_HEIGHT = 22;
/** Other places in a target to try when its middle is covered, as shares of its size. */
// prettier-ignore
const OTHER_SPOTS = [[0.15, 0.5], [0.85, 0.5], [0.5, 0.2], [0.5, 0.8]] as const;

/**
 * Makes sure that a press would land on the target: enabled, in view, uncovered, still, and what the app itself
 * finds under the point. Undefined when something was prepared, and the target must be found again.
 */
export async function reach(
  actor: Actor,
  located: Located & { intent?: Intent },
  tried: Tried,
  presses = true,
): Promise<Reached | undefined> {
  const { look, intent } = located;
  const element = located.point ? undefined : located.element;
  if (presses) checkEnabled(located.element);
  await checkReceptive(actor, look, located.point);
  if (!look) return located.point && { point: located.point, guard: {} };

  if (!isShown(look.window) && tried.may('raiseWindow')) return void (await raise(actor, look.window));
  if (element?.states.includes('offscreen')) return void (await bringIntoView(actor, look, element, tried));
  if (!(await isSteady(actor, look, tried))) return undefined;

  if (presses && element && !(await takesPresses(actor, look, element))) return undefined;

  const bounds = (element && pressedPart(element)) ?? {
    ...(located.point ?? center(look.window.bounds)),
    width: 1,
    height: 1,
  };
  const open = await uncovered(actor, look, bounds, element, tried);
  if (!open) return undefined;
  let point = presses ? await apartFromLastClick(actor, open.part) : center(open.part);
  if (!point) return undefined;
  if (actor.settings.motion === 'natural' && tried.may('glide')) return void (await glide(actor, point));

  if (element?.source === 'accessibility') {
    const verified = await verifiedPoint(actor, look, element, [point, ...otherSpots(open.part)], tried, presses);
    if (!verified) return undefined;
    point = verified;
  } else if (element && presses) {
    const dialog = modalOver(look, point);
    if (dialog)
      throw new ToolError('obscured', `${describe(element)} lies behind ${describe(dialog)}. Dismiss that first.`);
  }
  // The point may not be the middle that the policy judged.
  if (intent?.kind === 'pointer' && (point.x !== intent.point.x || point.y !== intent.point.y))
    await recheck(actor, { ...intent, point }, 'The press would land on such a control. Name that control itself.');
  const guard: InputGuard = { under: { point, window: open.surface.handle } };
  const checks = tried.checksAt(bounds);
  if (checks > 0) await actor.deadline.sleep(RECHECK_MS);
  if (presses && (checks < STEADY_CHECKS || (element && element.source !== 'accessibility'))) {
    guard.unchanged = { region: inflate({ ...point, width: 1, height: 1 }, GUARDED), since: look.version };
  }
  return { point, guard };
}

/** A browser ignores a press on a button of its own dialog for a moment, so that no page can slip one under a click. */
async function takesPresses(actor: Actor, look: Look, element: Element): Promise<boolean> {
  if (element.role !== 'button' || !isKind('browser', look.window.app)) return true;
  const holders = new Family(look.elements).ancestors(element);
  const dialog = holders.find(({ role }) => role === 'dialog');
  const isOwn = dialog && !holders.some(({ url }) => url !== undefined);
  const leftMs = isOwn ? DIALOG_GUARD_MS - actor.attention.dialogs.ageMs(look, dialog) : 0;
  if (leftMs > 0) await actor.deadline.sleep(leftMs);
  return leftMs <= 0;
}

/** A column's header may have a filter box under its title, and count that as part of itself. */
function pressedPart({ role, bounds, source }: Element): Rect {
  const isTall = role === 'header' && source === 'accessibility' && bounds.height > 1.5 * TITLE_HEIGHT;
  return isTall ? { ...bounds, height: TITLE_HEIGHT } : bounds;
}

function otherSpots({ x, y, width, height }: Rect): Point[] {
  return OTHER_SPOTS.map(([across, down]) => ({ x: Math.floor(x + width * across), y: Math.floor(y + height * down) }));
}

/** Two clicks close in time and place are a double click to the app. Undefined when only waiting could part them. */
async function apartFromLastClick(actor: Actor, part: Rect): Promise<Point | undefined> {
  const middle = center(part);
  const last = actor.holds.lastClick;
  const leftMs = last ? last.time + DOUBLE_CLICK_MS - performance.now() : 0;
  const isApart = ({ x, y }: Point): boolean =>
    !last || leftMs <= 0 || Math.max(Math.abs(x - last.point.x), Math.abs(y - last.point.y)) >= DOUBLE_CLICK_REACH;
  const aside = [0, DOUBLE_CLICK_REACH, -DOUBLE_CLICK_REACH].map((dx) => ({ ...middle, x: middle.x + dx }));
  const point = aside.find((each) => isApart(each) && (each.x === middle.x || containsPoint(inflate(part, -2), each)));
  if (!point) await actor.deadline.sleep(leftMs);
  return point;
}

/** The largest part of `bounds` that is on a screen and under no other window. */
async function uncovered(
  sight: Sight,
  look: Look,
  bounds: Rect,
  element: Element | undefined,
  tried: Tried,
): Promise<{ part: Rect; surface: DeskWindow } | undefined> {
  const what = element ? describe(element) : `${bounds.x},${bounds.y} in ${look.window.id}`;
  const byPlace =
    element?.source === 'accessibility'
      ? undefined
      : look.popups.find(({ frame }) => containsPoint(frame, center(bounds)));
  const surface = look.popups.find(({ handle }) => handle === element?.popup) ?? byPlace ?? look.window;
  const place = look.windows.findIndex(({ id }) => id === surface.id);
  const covers = look.windows.filter((each, at) => at < place && isShown(each) && intersect(each.frame, bounds));
  const onScreen = (await sight.display.monitors()).flatMap((monitor) => intersect(monitor.bounds, bounds) ?? []);
  if (onScreen.length === 0)
    throw new ToolError('obscured', `${what} is off the screen. Move or maximize ${look.window.id} with set_window.`);

  const largest = (rects: Rect[]): Rect | undefined => rects.sort((a, b) => area(b) - area(a))[0];
  const frames = covers.map(({ frame }) => frame);
  const free = largest(onScreen.flatMap((piece) => subtract(piece, frames)));
  // A window's rectangle is not always solid: it may be shaped, or let clicks through.
  const parts = [free && area(free) >= Math.min(area(bounds), 16) ? free : undefined, largest(onScreen)];
  let handle: string | undefined;
  for (const part of parts.filter((each) => each !== undefined)) {
    handle = await sight.display.windowAt(center(part));
    if (handle === surface.handle) return { part, surface };
  }

  const onTop = (): Promise<string | undefined> => sight.display.windowAt(center(bounds));
  const cover = look.windows.find((each) => each.handle === handle) ?? covers[0];
  const holdsTooltip = look.elements.some(({ role, popup }) => role === 'tooltip' && popup === cover?.handle);
  if ((cover?.kind === 'tooltip' || (cover?.mayBeTooltip && holdsTooltip)) && tried.may('leaveTooltip')) {
    // A tooltip goes when the pointer leaves what it describes.
    await sight.display.input([{ type: 'move', ...center(bounds) }], {});
    await sight.deadline.poll(500, async () => (await onTop()) !== cover.handle);
    return undefined;
  }
  if (cover && look.popups.some(({ id }) => id === cover.id)) {
    throw new ToolError('obscured', `${what} lies under an open menu. Choose from it, or press escape.`);
  }
  if (tried.may('raiseWindow')) return void (await raise(sight, look.window));
  if (tried.may('awaitRestacking'))
    return void (await sight.deadline.poll(300, async () => (await onTop()) === surface.handle));
  throw new ToolError(
    'obscured',
    `${what} lies under ${cover ? describeCover(sight, cover) : 'another window'}. Close or move that window.`,
  );
}

/** Asks the app where the element is now, and what lies under the point. */
async function verifiedPoint(
  actor: Actor,
  look: Look,
  element: Element,
  points: Point[],
  tried: Tried,
  presses: boolean,
): Promise<Point | undefined> {
  const { window } = look;
  const family = new Family(look.elements);

  let cover: Element | undefined;
  for (const point of points) {
    const chain = await unless(actor.accessibility.hitTest(window, point), 'unsupported');
    // The hit test made a browser publish what it had kept back, which must not pass for the effect of the press.
    const [node, now] = await Promise.all([
      actor.node(window, element),
      look.lagMs > 0 && tried.may('catchUp') ? actor.look(window, { ocr: 'never' }) : undefined,
    ]);
    if (now && now.reread !== 'nothing') return undefined;
    const name = node?.name.trim();
    const isRenamed = name && !element.name.includes(name.replace(/\s*[:：]$/, '')) && !element.aliases?.includes(name);
    // An element's bounds may be clipped to what is in view.
    const isInPlace =
      node && (element.words || sameRect(node.bounds, element.bounds) || containsRect(node.bounds, element.bounds));
    if (!isInPlace || (presses && node.states.includes('disabled')) || (isRenamed && tried.may('acceptName'))) {
      return void (await actor.look(window, { fresh: !tried.may('rereadChanges') && tried.may('rereadTree') }));
    }
    const tested = chain !== undefined && chain.length > 0;
    const hit = tested
      ? chain.map((key) => family.get(key)).find((each) => each !== undefined)
      : rivalAt(look, family, element, point);
    const lands = tested
      ? chain.includes(element.key) || (hit !== undefined && accepts(family, element, hit, hit.key === chain[0]))
      : hit === undefined;
    if (!lands) cover ??= hit;
    else if (presses && (await isPaintedOver(actor, look, element, tested))) break;
    else return point;
  }
  if (tried.may('repeatHitTest')) return void (await actor.deadline.sleep(Math.max(RECHECK_MS, look.lagMs)));
  // A sticky header or footer covers what was scrolled beneath it.
  const inPage = family.ancestors(element).some(({ url }) => url !== undefined);
  if ((inPage || element.actions.includes('scroll_into_view')) && tried.may('scrollFromCover')) {
    await actor.ask(window, element, 'scroll_into_view');
    return void (await actor.deadline.sleep(Math.max(RECHECK_MS, look.lagMs)));
  }
  const named =
    cover && [cover, ...family.ancestors(cover)].find((each) => each.name && !family.ancestors(element).includes(each));
  throw new ToolError(
    'obscured',
    `${describe(element)} lies under ${named ? describe(named) : `something else in ${window.id}`}. Dismiss that first.`,
  );
}

/** Whether pressing `hit` is pressing `element`, though the app does not name that. */
function accepts(family: Family, element: Element, hit: Element, direct: boolean): boolean {
  // A styled checkbox lies under its own label.
  if (!isControl(hit) && hit.name !== '' && hit.name === element.name) return true;
  const holders = family.ancestors(element);
  if (!holders.includes(hit)) return false;
  // A web page finds every control, so there a container in its place is a nameless layer over it.
  return holders.some(({ role }) => role === 'document') ? !isControl(element) && direct : true;
}
