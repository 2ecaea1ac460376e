import { bottom, center, isEmpty, right, sameRect } from '../../../native/contract/geometry.js';
import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { VIEWPORTS } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import type { Actor } from '../course/actor.js';
import { raise } from '../course/readiness.js';
import type { Tried } from '../course/tried.js';
import { wheelAt, wheelPoint } from './wheel-point.js';

const MOVE_MS = 700;
/** A low guess of one notch in pixels would overshoot, so this is a high one. */
const NOTCH = 120;
const MAX_NOTCHES = 40;

/** Makes one try at scrolling an element into view: by asking the app, or else with the wheel. */
export async function bringIntoView(actor: Actor, look: Look, element: Element, tried: Tried): Promise<void> {
  const { window } = look;
  const moved = (): Promise<true | undefined> =>
    actor.deadline.poll(MOVE_MS + look.lagMs, async () => {
      const now = (await actor.lookAgain(window)).elements.find(({ mark }) => mark === element.mark);
      return !now || !now.states.includes('offscreen') || !sameRect(now.bounds, element.bounds);
    });

  if (tried.may('scrollByApp') && (await actor.ask(window, element, 'scroll_into_view')) && (await moved())) return;
  if (!window.focused && tried.may('raiseWindow')) await raise(actor, window);

  const holders = new Family(look.elements).ancestors(element);
  const view = holders.find((each) => VIEWPORTS.has(each.role) && !each.states.includes('offscreen'))?.bounds;
  if (view && !isEmpty(element.bounds)) {
    const notches = (distance: number): number =>
      Math.sign(distance) * Math.min(MAX_NOTCHES, Math.ceil(Math.abs(distance) / NOTCH));
    const { x, y } = center(element.bounds);
    const dy = notches(y < view.y ? y - view.y : Math.max(0, y - bottom(view)));
    const dx = dy === 0 ? notches(x < view.x ? x - view.x : Math.max(0, x - right(view))) : 0;
    const point = wheelPoint(look, view);
    const guard = { under: { point, window: element.popup ?? window.handle } };
    if ((await actor.display.input(wheelAt(point, dx, dy), guard)) === 'sent' && (await moved())) return;
  }
  throw new ToolError(
    'obscured',
    `${describe(element)} is out of view, and did not scroll into it. Enlarge the window, or use act.`,
  );
}
