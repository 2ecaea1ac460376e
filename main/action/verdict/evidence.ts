import { containsRect, enclose, inflate, overlaps, sameRect, type Rect } from '../../../native/contract/geometry.js';
import { diff, onlyFocus } from '../../perception/delta.js';
import { isListed, type DeskWindow, type Element } from '../../perception/element.js';
import { CONTAINERS, isControl } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';
import { isBareTime, isClock, rewritesIn, type Rewrite } from '../../perception/tickers.js';

/**
 * How well the changes show that an act had an effect. `weak` is only that something went away, which is often
 * followed by what it made way for. `doubtful` is text that may have changed by itself.
 */
export type Evidence = 'none' | 'doubtful' | 'weak' | 'strong';

const RANK: readonly Evidence[] = ['none', 'doubtful', 'weak', 'strong'];
const CARET_WIDTH = 3;
const TRAVELLERS = 3;
/** How far a control's highlight, focus ring or shadow reaches beyond it. */
const HALO = 6;
/** Roles whose pixels are content. In any other, a change that the tree does not show is only one of appearance. */
const CONTENT = ['text', 'heading', 'document', 'canvas', 'terminal', 'table', 'dialog', 'alert'];

export function strongest(...evidence: Evidence[]): Evidence {
  return RANK[Math.max(0, ...evidence.map((each) => RANK.indexOf(each)))]!;
}

export interface Judgement {
  evidence: Evidence;
  /** The rewrites that are evidence only if they then rest. */
  doubts: Rewrite[];
}

/** What the elements say. `ticking` are places that were seen to go on changing. */
export function judgeElements(
  before: Look,
  after: Look,
  counts: 'focus' | 'movement' | undefined,
  target?: Element,
  ticking: readonly Rect[] = [],
): Judgement {
  if (before.elements === after.elements) return { evidence: 'none', doubts: [] };
  const delta = diff(before.elements, after.elements);
  const doubts: Rewrite[] = [];
  const discounted = new Set<Element>();
  for (const rewrite of rewritesIn(delta)) {
    const isTarget = rewrite.after.mark === target?.mark && rewrite.after.role !== 'text';
    const ticks = ticking.some((place) => overlaps(place, rewrite.after.bounds));
    const byItself = ticks || (isClock(rewrite) && !(isTarget && rewrite.before.value !== rewrite.after.value));
    const isVoid = byItself || isRemade(rewrite);
    if (!isVoid && (!after.tickers.isDoubtful(rewrite) || isEchoOf(target, rewrite))) continue;
    if (!isVoid) doubts.push(rewrite);
    discounted.add(rewrite.before).add(rewrite.after);
  }
  const tells = (element: Element): boolean => !discounted.has(element) && element.role !== 'tooltip';
  const changed = delta.changed.filter((change) => {
    if (!tells(change.after)) return false;
    if (onlyFocus(change)) return counts === 'focus' && change.after.states.includes('focused');
    // The pointer resting on a menu item selects it.
    const hovered =
      change.after.role === 'menuitem' &&
      change.before.states.includes('selected') !== change.after.states.includes('selected');
    return !hovered || counts === 'focus';
  });

  const moved = counts === 'movement' && hasMoved(before, after);
  if (moved || changed.length > 0 || delta.added.some((each) => tells(each) && !isBareTime(each)))
    return { evidence: 'strong', doubts };
  if (delta.removed.some(tells)) return { evidence: 'weak', doubts };
  return { evidence: doubts.length > 0 ? 'doubtful' : 'none', doubts };
}

/** A keypad's display takes on the digit that was pressed, where a counter would have gone on by one. */
function isEchoOf(target: Element | undefined, { before, after }: Rewrite): boolean {
  if (target?.role !== 'button' || !/^\d$/.test(target.name)) return false;
  const [was, is] = [before.value ?? before.name, after.value ?? after.name];
  return was === '0' ? is === target.name && is !== '1' : is === was + target.name;
}

/** A page may make a control anew, just as it was. That changes no pixel, so it may first be noticed after an act. */
function isRemade({ before, after }: Rewrite): boolean {
  return isControl(after) && sameRect(before.bounds, after.bounds) && onlyFocus({ before, after });
}

/** Where each text is; undefined for one that shows twice. */
export function placesByText(elements: readonly Element[]): Map<string, Rect | undefined> {
  const places = new Map<string, Rect | undefined>();
  for (const { name, value = '', bounds } of elements)
    places.set(name + value, places.has(name + value) ? undefined : bounds);
  return places;
}

function hasMoved(before: Look, after: Look): boolean {
  const places = new Map(before.elements.filter(isListed).map(({ mark, bounds }) => [mark, bounds]));
  const restless = after.tickers.restless();
  return after.elements.some(({ mark, bounds }) => {
    const former = places.get(mark);
    return former && !sameRect(former, bounds) && !restless.some((place) => overlaps(place, bounds));
  });
}

/** Whether several texts, each the only one of its kind, have moved by the same distance. */
export function haveTravelled(before: readonly Element[], after: readonly Element[]): boolean {
  if (before === after) return false;
  const [former, now] = [placesByText(before), placesByText(after)];
  const counts = new Map<string, number>();
  for (const [text, place] of now) {
    const old = former.get(text);
    if (!place || !old || (place.x === old.x && place.y === old.y)) continue;
    const way = `${place.x - old.x},${place.y - old.y}`;
    counts.set(way, (counts.get(way) ?? 0) + 1);
  }
  return [...counts.values()].some((count) => count >= TRAVELLERS);
}

/** What the window list says. Another app's windows come and go for their own reasons. */
export function judgeWindows(
  before: readonly DeskWindow[],
  after: readonly DeskWindow[],
  acted: DeskWindow | undefined,
): Evidence {
  const isInApp = acted && acted.kind !== 'panel' && acted.kind !== 'desktop';
  const relevant = ({ kind, mayBeTooltip, pid }: DeskWindow): boolean =>
    kind !== 'tooltip' && !mayBeTooltip && (isInApp ? pid === acted.pid : kind !== 'notification');
  const former = new Map(before.filter(relevant).map((window) => [window.id, window]));
  const withoutTimes = (title: string): string => title.replace(/\d+(:\d\d)+/g, '');
  for (const window of after.filter(relevant)) {
    const old = former.get(window.id);
    former.delete(window.id);
    if (!old || old.state !== window.state || !sameRect(old.bounds, window.bounds)) return 'strong';
    const isRetitled = window.id === acted?.id && withoutTimes(old.title) !== withoutTimes(window.title);
    if (acted ? isRetitled : old.focused !== window.focused) return 'strong';
  }
  return former.size > 0 ? 'weak' : 'none';
}

export const mayBeCaret = (change: Rect): boolean => change.width <= CARET_WIDTH;

/** Tells pixel changes that may mean something from carets, highlights, spinners and clocks. */
export function meaningful(look: Look, ignored: readonly Rect[] = []): (change: Rect) => boolean {
  let restless: Rect[] | undefined;
  let looks: Rect[] | undefined;
  return (change) => {
    if (mayBeCaret(change)) return false;
    restless ??= [
      ...look.tickers.restless(),
      ...ignored,
      ...look.elements.filter(showsTime).map(({ bounds }) => bounds),
    ];
    // Neighbours that change in one frame may be reported as one rectangle.
    const touched = restless.map((place) => inflate(place, HALO)).filter((place) => overlaps(place, change));
    if (touched.length > 0 && containsRect(enclose(touched), change)) return false;
    looks ??= look.elements.filter(isDecoration).map(({ bounds }) => inflate(bounds, HALO));
    return !looks.some((place) => containsRect(place, change));
  };
}

function isLeafInView({ role, states }: Element): boolean {
  return !states.includes('offscreen') && !states.includes('multiline') && !CONTAINERS.has(role);
}

const showsTime = (element: Element): boolean => /\d:\d\d/.test(element.name) && isLeafInView(element);

function isDecoration(element: Element): boolean {
  return element.source === 'accessibility' && !CONTENT.includes(element.role) && isLeafInView(element);
}
