import { center, enclose } from '../../../native/contract/geometry.js';
import { ToolError, unless } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { isListed, type Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { match } from '../../perception/match.js';
import { VIEWPORTS } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import type { Act } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import type { Target } from '../course/aim.js';
import { perform } from '../course/perform.js';
import { chooseWindow } from '../target/choose-window.js';
import { controlAct } from '../target/control.js';
import { hasTarget, locate } from '../target/target.js';
import type { Expected } from '../verdict/expectation.js';
import { PROVEN, type Outcome } from '../verdict/outcome.js';
import { describeLocated, pointerIntent } from './pointer.js';
import { reach } from './reach.js';
import { mainView, wheelAt, wheelPoint } from './wheel-point.js';

export const DIRECTIONS = ['down', 'up', 'left', 'right'] as const;
type Direction = (typeof DIRECTIONS)[number];

export interface Scroll {
  direction?: Direction;
  amount?: number;
  until?: string;
}

const DEFAULT_NOTCHES = 3;
const MAX_NOTCHES = 30;
/** How much of the view one step of a search may move, so that nothing passes unseen. */
const STEP_SHARE = 0.8;
/** A search stops this long before its call ends, to say how far it got. */
const RESERVE_MS = 4000;

const isVertical = (direction: Direction): boolean => direction === 'down' || direction === 'up';

function wheelAct(target: Target, direction: Direction, notches: number): Act {
  return {
    async aim(actor) {
      const located = hasTarget(target)
        ? await locate(actor, target)
        : { look: await actor.look(await chooseWindow(actor, target.window)) };
      return { ...located, intent: pointerIntent(located, undefined) };
    },
    async attempt(actor, aim, tried) {
      const { look, element } = aim;
      const view = look && !aim.point ? viewOf(look, element) : undefined;
      const reached = await reach(actor, look && view ? { look, point: wheelPoint(look, view) } : aim, tried, false);
      if (!reached) return undefined;
      const sign = direction === 'down' || direction === 'right' ? notches : -notches;
      const [dx, dy] = isVertical(direction) ? [0, sign] : [sign, 0];
      if ((await actor.display.input(wheelAt(reached.point, dx, dy), reached.guard)) !== 'sent') return undefined;
      const what = element || aim.point ? describeLocated(aim) : look?.window.id;
      return {
        did: `scrolled ${what} ${direction}`,
        proof: { by: 'change', counts: 'movement' },
        advice: 'it may be at its end',
      };
    },
  };
}

/** What scrolls when the wheel turns over an element; undefined to turn it over the element itself. */
function viewOf(look: Look, element: Element | undefined): Element['bounds'] | undefined {
  if (!element) return mainView(look);
  if (!element.states.includes('offscreen'))
    return element.structural || VIEWPORTS.has(element.role) || element.table ? element.bounds : undefined;
  return new Family(look.elements).ancestors(element).find(({ states }) => !states.includes('offscreen'))?.bounds;
}

export async function scroll(
  actor: Actor,
  target: Target,
  { direction = 'down', amount, until }: Scroll,
  expected: Expected,
): Promise<Outcome> {
  if (until === undefined) return perform(actor, wheelAct(target, direction, amount ?? DEFAULT_NOTCHES), expected);

  const first = await wheelAct(target, direction, 0).aim(actor);
  if (!first.look) throw new ToolError('not_found', 'No window lies at that point.');
  let look = first.look;
  const { window } = look;
  const view = viewOf(look, first.element);
  // The target may itself scroll away, so the wheel stays where it began.
  const point = first.point ?? (view ? wheelPoint(look, view) : center(first.element!.bounds));
  const place = { window: window.id, ...point };

  // One notch shows how far a notch goes here.
  let notches = amount ?? 1;
  let turned = 0;
  let asked = false;
  for (;;) {
    const whole = match(look.elements, { name: until });
    const matches =
      whole.length > 0 ? whole : match(look.elements, { name: until }, true).filter((each) => endsWord(each, until));
    const shown = matches.find(({ states }) => !states.includes('offscreen'));
    if (shown)
      return {
        ...(await perform(actor, reached(shown, look), expected)),
        did: `scrolled to ${describeLocated({ element: shown })}`,
      };
    if (matches[0] && !asked) {
      asked = true;
      await unless(perform(actor, controlAct({ mark: matches[0].mark }, 'scroll_into_view')), 'obscured', 'stale');
      look = await actor.lookAgain(window);
      continue;
    }
    const sofar = `${quote(until, 80)} did not appear in ${plural(turned, 'notch')} ${direction}`;
    if (actor.deadline.remainingMs < RESERVE_MS) throw new ToolError('timeout', `${sofar}. Call again to go on.`);
    const step = await perform(actor, wheelAct(place, direction, notches));
    if (step.verdict === 'no change')
      throw new ToolError('not_found', `${sofar}, and ${window.id} scrolls no further that way.`);
    turned += notches;
    actor.deadline.progress(turned, undefined, `Scrolled ${plural(turned, 'notch')}`);
    const after = step.looks.find((each) => each.window.id === window.id) ?? (await actor.lookAgain(window));
    const { shift, extent } = travelBetween(look, after, isVertical(direction) ? 'height' : 'width');
    if (amount === undefined && shift > 0)
      notches = Math.max(1, Math.min(MAX_NOTCHES, Math.floor((STEP_SHARE * extent * notches) / shift)));
    look = after;
  }
}

/** "Row 4" has not appeared when "Row 40" has. */
function endsWord({ name, value = '' }: Element, text: string): boolean {
  const pieces = `${name}\n${value}`.toLowerCase().split(text.toLowerCase());
  return !/\d$/.test(text) || pieces.slice(1).some((rest) => !/^\d/.test(rest));
}

/** Sends nothing, and so lets a finished search be reported and verified as any action is. */
function reached(element: Element, look: Look): Act {
  const located = { look, element };
  return {
    aim: () => Promise.resolve({ ...located, intent: pointerIntent(located, undefined) }),
    attempt: () => Promise.resolve({ did: 'scrolled', proof: PROVEN }),
  };
}

/** How far the content moved, by the elements that are in both looks, and how much of it is in view. */
function travelBetween(before: Look, after: Look, side: 'width' | 'height'): { shift: number; extent: number } {
  const places = new Map(before.elements.filter(isListed).map((each) => [`${each.mark} ${each.name}`, each.bounds]));
  const travelled = after.elements.filter(isListed).flatMap(({ mark, name, bounds }) => {
    const former = places.get(`${mark} ${name}`);
    const shift = former && Math.abs(former.x - bounds.x) + Math.abs(former.y - bounds.y);
    return shift === 0 ? [] : { bounds, shift: shift ?? 0 };
  });
  return {
    shift: Math.max(0, ...travelled.map(({ shift }) => shift)),
    extent: enclose(travelled.map(({ bounds }) => bounds))[side],
  };
}
