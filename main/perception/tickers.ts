import { overlaps, translate, type Point, type Rect } from '../../native/contract/geometry.js';
import type { Delta } from './delta.js';
import type { Element } from './element.js';

/** A little more than the period of a clock that shows seconds. */
export const TICK_MS = 1150;
const PLACES_KEPT = 64;
const TIME_OF_DAY = /\d:\d\d/;

/** An element's text replaced by another in the same place, whether or not the app kept the element. */
export interface Rewrite {
  before: Element;
  after: Element;
}

const textOf = (element: Element): string => `${element.name}\n${element.value ?? ''}`;
const shapeOf = (element: Element): string => textOf(element).replace(/[\d.,]*\d/g, '0');

export function rewritesIn({ added, changed, removed }: Delta): Rewrite[] {
  const rewrites = changed.filter(({ before, after }) => textOf(before) !== textOf(after));
  if (removed.length > PLACES_KEPT) return rewrites;
  for (const before of removed) {
    const after = added.find(({ role, bounds }) => role === before.role && overlaps(bounds, before.bounds));
    if (after) rewrites.push({ before, after });
  }
  return rewrites;
}

/** Whether it shows only a time or a date, and so may be a clock that has just appeared. */
export function isBareTime(element: Element): boolean {
  return element.role === 'text' && TIME_OF_DAY.test(element.name) && /^[\d\s:./TZ-]+([ap]m)?$/i.test(element.name);
}

export function isClock({ before, after }: Rewrite): boolean {
  return TIME_OF_DAY.test(textOf(after)) && shapeOf(before) === shapeOf(after);
}

interface Place {
  /** Relative to the window. */
  bounds: Rect;
  ticks: number;
  lastTick: number;
  /** It has stayed the same for `TICK_MS` since its last change. */
  rested: boolean;
}

/** Tracks text that changes by itself, such as a clock, so that it is not taken for an action's effect. */
export class Tickers {
  private places: Place[] = [];
  private firstLook: number | undefined;
  private watchedMs = 0;
  private origin: Point = { x: 0, y: 0 };

  /** Called after every read of the window. `prompted` is whether an action was under way. */
  record(origin: Point, rewrites: readonly Rewrite[], prompted: boolean, now: number): void {
    this.origin = origin;
    this.firstLook ??= now;
    const rewritten = new Set<Place>();
    for (const { after } of rewrites.slice(0, PLACES_KEPT)) {
      let place = this.placeOf(after.bounds);
      if (!place) {
        // Text that stayed the same from the first read until an action changed it does not change by itself.
        const rested = prompted && this.watchedMs >= TICK_MS;
        place = { bounds: translate(after.bounds, -origin.x, -origin.y), ticks: 0, lastTick: now, rested };
        this.places = [...this.places.slice(1 - PLACES_KEPT), place];
      }
      rewritten.add(place);
      place.lastTick = now;
      if (!prompted) Object.assign(place, { ticks: place.ticks + 1, rested: false });
    }
    for (const place of this.places) if (now - place.lastTick >= TICK_MS) place.rested = true;
    this.watchedMs = now - this.firstLook;
  }

  /** Whether a counter or a carousel may have made this change. False once the text has stayed the same for a tick. */
  isDoubtful({ before, after }: Rewrite): boolean {
    const place = this.placeOf(after.bounds);
    if (!place || place.rested) return false;
    return place.ticks >= 2 || shapeOf(before) === shapeOf(after);
  }

  /** Where the window is known to be changing by itself. */
  restless(): Rect[] {
    const ticking = this.places.filter((place) => place.ticks > 0 && !place.rested);
    return ticking.map((place) => translate(place.bounds, this.origin.x, this.origin.y));
  }

  private placeOf(bounds: Rect): Place | undefined {
    const relative = translate(bounds, -this.origin.x, -this.origin.y);
    return this.places.findLast((place) => overlaps(place.bounds, relative));
  }
}
