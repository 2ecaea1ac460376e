import { bottom, center, sameRect, type Point, type Rect } from '../../../native/contract/geometry.js';
import { ToolError, unless } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { plural, quote } from '../../core/text.js';
import type { Element } from '../../perception/element.js';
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
import { Stillness } from '../verdict/stillness.js';
import { describeLocated, pointerIntent } from './pointer.js';
import { reach, type Reached } from './reach.js';
import { adjoin, contentOf, distanceByNumber, scrollersFor, travelBetween } from './scroll-search.js';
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
const MAX_SCROLLERS = 8;
const MAX_LEAPS = 5;
/** How much of the view one step of a search may move, so that nothing passes unseen. */
const STEP_SHARE = 0.9;
/** A page joins the notches of one frame, and moves one view at most for them. */
const PACE = { ms: 12, bursts: 100 };
/** After a leap, a page glides in fits and starts. */
const GLIDE = { quietMs: 200, limitMs: 3000 };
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
      if (!(await turnWheel(actor, reached, direction, notches, !!look?.lagMs))) return undefined;
      const what = element || aim.point ? describeLocated(aim) : look?.window.id;
      return {
        did: `scrolled ${what} ${direction}`,
        proof: { by: 'change', counts: 'movement' },
        advice: 'it may be at its end',
      };
    },
  };
}

/** Whether any notch was sent. Negative notches go against the direction. */
async function turnWheel(
  actor: Actor,
  { point, guard }: Reached,
  direction: Direction,
  notches: number,
  isPaced: boolean,
): Promise<boolean> {
  const sign = Math.sign(direction === 'down' || direction === 'right' ? notches : -notches);
  const total = Math.abs(notches);
  const burst = isPaced ? Math.ceil(total / PACE.bursts) : total;
  for (let sent = 0; sent < total; sent += burst) {
    if (sent > 0) await actor.deadline.sleep(PACE.ms);
    const turn = sign * Math.min(burst, total - sent);
    const events = isVertical(direction) ? wheelAt(point, 0, turn) : wheelAt(point, turn, 0);
    if ((await actor.display.input(events, guard)) !== 'sent') return sent > 0;
  }
  return true;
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
  { direction: given, amount, until }: Scroll,
  expected: Expected,
): Promise<Outcome> {
  const direction = given ?? 'down';
  if (until === undefined) return perform(actor, wheelAct(target, direction, amount ?? DEFAULT_NOTCHES), expected);

  const first = await wheelAct(target, direction, 0).aim(actor);
  if (!first.look) throw new ToolError('not_found', 'No window lies at that point.');
  const search = new Search(actor, first.look, until, amount, direction, given === undefined);
  const isFree = !hasTarget(target) && first.look.popups.length === 0;
  const scrollers = isFree ? scrollersFor(first.look, until).slice(0, MAX_SCROLLERS) : [];
  let shown = await search.shown();
  for (const scroller of scrollers) shown ??= await search.inScroller(scroller);
  if (!shown && scrollers.length === 0) {
    const view = viewOf(first.look, first.element);
    // The target may itself scroll away, so the wheel stays where it began.
    const point = first.point ?? (view ? wheelPoint(first.look, view) : center(first.element!.bounds));
    shown = await search.at(point, view ?? first.look.window.bounds);
  }
  if (!shown)
    throw new ToolError('not_found', `${search.sofar}, and ${first.look.window.id} scrolls no further that way.`);
  const did = `scrolled to ${describeLocated({ element: shown })}`;
  return { ...(await perform(actor, reached(shown, search.look), expected)), did };
}

/** One search for a text, through any number of scrollers. */
class Search {
  private turned = 0;
  private asked = false;

  constructor(
    private readonly actor: Actor,
    public look: Look,
    private readonly text: string,
    private readonly amount: number | undefined,
    private readonly direction: Direction,
    /** Whether it may go against `direction`, where the rows' numbers say so. */
    private readonly mayReverse: boolean,
  ) {}

  get sofar(): string {
    return `${quote(this.text, 80)} did not appear in ${plural(this.turned, 'notch')} ${this.direction}`;
  }

  /** The text, if it is in view or the app brings it there on request. */
  async shown(): Promise<Element | undefined> {
    const { actor, text } = this;
    const { elements, window } = this.look;
    const whole = match(elements, { name: text });
    const matches =
      whole.length > 0 ? whole : match(elements, { name: text }, true).filter((each) => endsWord(each, text));
    const shown = matches.find(({ states }) => !states.includes('offscreen'));
    if (shown || !matches[0] || this.asked) return shown;
    this.asked = true;
    await unless(perform(actor, controlAct({ mark: matches[0].mark }, 'scroll_into_view')), 'obscured', 'stale');
    this.look = await actor.lookAgain(window);
    return this.shown();
  }

  async inScroller({ mark }: Element): Promise<Element | undefined> {
    const current = (): Element | undefined => this.look.elements.find((each) => each.mark === mark);
    if (current()?.states.includes('offscreen')) {
      await unless(perform(this.actor, controlAct({ mark }, 'scroll_into_view')), 'obscured', 'stale');
      this.look = await this.actor.lookAgain(this.look.window);
    }
    const scroller = current();
    if (!scroller || scroller.states.includes('offscreen')) return undefined;
    return (await this.shown()) ?? this.at(wheelPoint(this.look, scroller.bounds), scroller.bounds, scroller);
  }

  /** Turns the wheel at a point, until the text shows or `view` has come to its end. */
  async at(point: Point, view: Rect, scroller?: Element): Promise<Element | undefined> {
    const vertical = isVertical(this.direction);
    const sign = this.direction === 'up' ? -1 : 1;
    // One notch shows how far a notch goes here.
    let stride = this.amount ?? 1;
    let notch = 0;
    let leaps = this.amount === undefined && vertical ? MAX_LEAPS : 0;
    let leapt = 0;
    let origin: Element[] = [];
    for (;;) {
      const before = contentOf(this.look, view);
      if (leapt === 0) origin = before;
      const ahead = sign * ((leaps > 0 && distanceByNumber(before, this.text)) || 0);
      const far = notch ? Math.round(ahead / notch) : Math.sign(ahead);
      let notches = far > 0 || this.mayReverse || leapt !== 0 ? far : 0;
      const isLeap = notches !== 0;
      if (isLeap) [leaps, notches] = [leaps - 1, Math.sign(notches) * Math.min(Math.abs(notches), LIMITS.keyRepeats)];
      // The numbers have misled, so what was leapt over is searched after all.
      else if (leapt > stride) [leaps, notches] = [0, -leapt];
      else notches = stride;
      leapt = isLeap ? leapt + notches : 0;

      const moved = await (notches < 0 && !isLeap
        ? this.goBack(point, notches, view, origin)
        : this.turn(point, notches));
      if (isLeap && Math.abs(notches) > stride) await this.rest();
      const shown = await this.shown();
      if (shown) return this.uncut(shown, point, view);
      const place = scroller && this.look.elements.find(({ mark }) => mark === scroller.mark)?.bounds;
      // At its end, a scroller passes the wheel on to the page around it.
      if (!moved || (scroller && (!place || !sameRect(place, view)))) {
        if (!isLeap && notches > 0) return undefined;
        if (isLeap && moved && leapt > stride) await this.goBack(point, -leapt, view, origin);
        leaps = 0;
        if (moved) return undefined;
        continue;
      }
      if (this.amount !== undefined) continue;
      const after = contentOf(this.look, view);
      if (!isLeap && notches > 1 && !adjoin(before, after)) {
        // A notch that was measured in mid-glide seemed short, and rows have passed unseen.
        await this.turn(point, -notches);
        notch *= 2;
        stride = Math.floor(notches / 2);
        continue;
      }
      const { shift, extent } = travelBetween(before, after, vertical);
      if (shift === 0) continue;
      notch = Math.max(notch, shift / Math.abs(notches));
      stride = Math.max(1, Math.min(MAX_NOTCHES, Math.floor((STEP_SHARE * extent) / notch)));
    }
  }

  /** A row that the view's edge cuts off gets one more notch. */
  private async uncut(shown: Element, point: Point, view: Rect): Promise<Element | undefined> {
    const whole = shown.source === 'accessibility' && (await this.actor.node(this.look.window, shown));
    if (!whole || !isVertical(this.direction) || whole.bounds.height > view.height / 2) return shown;
    const isLow = bottom(shown.bounds) >= bottom(view) - 1;
    if (!isLow && whole.bounds.y >= view.y) return shown;
    const way = (isLow ? 1 : -1) * (this.direction === 'up' ? -1 : 1);
    await this.turn(point, way);
    return (await this.shown()) ?? ((await this.turn(point, -way)) ? this.shown() : undefined);
  }

  /** A busy Chromium moves one view at most for many notches, so it is turned until it shows what it did, or has come to its start. */
  private async goBack(point: Point, notches: number, view: Rect, origin: Element[]): Promise<boolean> {
    let moved = false;
    while (await this.turn(point, notches)) {
      moved = true;
      await this.rest();
      if (adjoin(origin, contentOf(this.look, view))) break;
    }
    return moved;
  }

  private async rest(): Promise<void> {
    const { actor } = this;
    const stillness = new Stillness(this.look, GLIDE.quietMs);
    await actor.deadline.poll(GLIDE.limitMs, async () =>
      stillness.update(actor.windows, [(this.look = await actor.lookAgain(this.look.window))]),
    );
  }

  /** Whether anything moved. Negative notches go back. */
  private async turn(point: Point, notches: number): Promise<boolean> {
    const { actor } = this;
    const { window } = this.look;
    if (actor.deadline.remainingMs < RESERVE_MS) throw new ToolError('timeout', `${this.sofar}. Call again to go on.`);
    const step = await perform(actor, wheelAct({ window: window.id, ...point }, this.direction, notches));
    this.look = step.looks.find((each) => each.window.id === window.id) ?? (await actor.lookAgain(window));
    if (step.verdict === 'no change') return false;
    this.turned += Math.abs(notches);
    actor.deadline.progress(this.turned, undefined, `Scrolled ${plural(this.turned, 'notch')}`);
    return true;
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
