import { containsRect, inflate, overlaps, sameRect, type Rect } from '../../../native/contract/geometry.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';
import { meaningful } from './evidence.js';

/** Two frames at 60 Hz. */
const QUIET_MS = 32;
/** Pixels that go on changing for this long after the elements have stopped are an animation. */
const ANIMATION_MS = 350;
/** An element that is rewritten this often in one watch is a running counter. */
const TICKS = 3;

const layoutOf = (windows: readonly DeskWindow[]): string =>
  JSON.stringify(windows.filter(({ kind }) => kind !== 'tooltip').map(({ id, bounds, state }) => [id, bounds, state]));

/** Says when windows have settled. A caret, a highlight, a spinner or a clock does not keep them from it. */
export class Stillness {
  private lastChange = performance.now();
  private layout: string | undefined;
  private readonly previous = new Map<string, readonly Element[]>();
  private readonly rewritten: Rect[] = [];
  /** What was already moving. */
  private readonly ambient: Rect[];

  constructor(
    before: Look | undefined,
    private readonly quietMs = QUIET_MS,
  ) {
    this.ambient = before?.recent.filter(({ time }) => before.time - time < 2 * QUIET_MS).map(({ rect }) => rect) ?? [];
    if (before) this.previous.set(before.window.id, before.elements);
  }

  /** The earliest moment at which a look can find them still. */
  get dueAt(): number {
    return this.lastChange + this.quietMs;
  }

  update(windows: readonly DeskWindow[], looks: readonly Look[], ticking: readonly Rect[] = []): boolean {
    const now = performance.now();
    const layout = layoutOf(windows);
    if (layout !== (this.layout ?? layout)) this.lastChange = now;
    this.layout = layout;
    for (const look of looks) {
      if (look.vacated || this.elementsChanged(look, ticking)) this.lastChange = now;
      this.previous.set(look.window.id, look.elements);
    }
    // What counts is the quiet that was seen, so a slow read does not pass for one.
    const seen = Math.min(now, ...looks.map(({ time }) => time));
    if (seen - this.lastChange < this.quietMs) return false;
    if (seen - this.lastChange > ANIMATION_MS && this.quietMs === QUIET_MS) return true;
    return !looks.some((look) => {
      const matters = meaningful(look, [...ticking, ...this.rewritten.filter((place) => this.isCounter(place))]);
      return look.recent.some(({ rect, time }) => {
        // The tree has yet to show a change that it may be trailing, unless it has changed since.
        const wait = time > this.lastChange + QUIET_MS ? Math.max(this.quietMs, look.lagMs) : this.quietMs;
        if (look.time - time >= wait || !matters(rect)) return false;
        return !this.ambient.some((place) => containsRect(inflate(place, 8), rect));
      });
    });
  }

  private isCounter(place: Rect): boolean {
    return this.rewritten.filter((other) => overlaps(other, place)).length >= TICKS;
  }

  private elementsChanged({ window, elements, tickers }: Look, ticking: readonly Rect[]): boolean {
    const previous = this.previous.get(window.id);
    if (previous === elements) return false;
    if (previous?.length !== elements.length) return true;
    const restless = [...tickers.restless(), ...ticking];
    const different = elements.filter((element, index) => {
      const old = previous[index]!;
      if (element.role === 'progressbar') return false;
      if (!element.structural && restless.some((place) => overlaps(place, element.bounds))) return false;
      return (
        old.name !== element.name ||
        old.value !== element.value ||
        old.states.join() !== element.states.join() ||
        !sameRect(old.bounds, element.bounds)
      );
    });
    const [only] = different;
    if (!only || different.length > 1 || only.role !== 'text') return only !== undefined;
    this.rewritten.push(only.bounds);
    return !this.isCounter(only.bounds);
  }
}
