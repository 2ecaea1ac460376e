import { overlaps, type Rect } from '../../../native/contract/geometry.js';
import { unless } from '../../core/errors.js';
import { diff } from '../../perception/delta.js';
import type { DeskWindow } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';
import { rewritesIn, TICK_MS } from '../../perception/tickers.js';
import { isAddressable, isShown, ownerChain } from '../../perception/window-relations.js';
import type { Aim } from '../course/aim.js';
import type { Sight } from '../target/sight.js';
import { haveTravelled, judgeWindows } from './evidence.js';
import { weigh, type Seen, type Weighed } from './judge.js';
import { awaitContent } from './new-window.js';
import type { Sent } from './outcome.js';
import { Stillness } from './stillness.js';

/** About what a look at a changed web page takes, with the pause after it. */
const NEARLY_MS = 16;

/** Gathers what is seen after an act, one look at a time. */
export class Watch {
  readonly seen: Seen & { ticking: Rect[] };
  weighed: Weighed = { evidence: 'none', inPlace: true, doubts: [] };
  looks: Look[] = [];
  opened: DeskWindow[] = [];
  isStill = false;
  private readonly family: string[];
  private readonly stillness: Stillness;
  /** Where texts changed that may be clocks, and when that was first seen. */
  private doubted: { place: Rect; since: number }[] = [];

  constructor(
    private readonly sight: Sight,
    aim: Aim,
    private readonly sent: Sent,
  ) {
    const before = sent.before ?? aim.look;
    const windows = before?.windows ?? sight.windows;
    this.seen = { before, windowsBefore: windows, windows, target: aim.element, ticking: [] };
    this.family = before ? ownerChain(before.window, windows).map(({ id }) => id) : [];
    this.stillness = new Stillness(before);
  }

  /** The window that was acted in or, once that has closed, its owner, where the effect then shows. */
  get main(): DeskWindow | undefined {
    return this.family.map((id) => this.sight.byId(id)).find((window) => window !== undefined);
  }

  async step(): Promise<void> {
    const { sight, seen, sent } = this;
    // A look that begins just too early to find the window still would hold up the one that can.
    const earlyMs = this.stillness.dueAt - performance.now();
    if (this.weighed.evidence === 'strong' && earlyMs > 0 && earlyMs < NEARLY_MS)
      await sight.deadline.sleep(Math.ceil(earlyMs));
    const isNew = ({ id }: DeskWindow): boolean => !seen.windowsBefore.some((each) => each.id === id);
    const isRelevant = (window: DeskWindow): boolean => judgeWindows([], [window], seen.before?.window) !== 'none';
    const listed = await sight.list();
    const opened = listed.filter((each) => isNew(each) && isAddressable(each) && sight.sees(each) && isRelevant(each));
    for (const window of opened) if (!this.opened.some(({ id }) => id === window.id)) await awaitContent(sight, window);
    this.opened = opened;

    const { main } = this;
    const watched = [...(main && sight.sees(main) ? [main] : []), ...opened].filter(isShown);
    const looks = await Promise.all(watched.map((window) => unless(sight.look(window), 'stale')));
    this.looks = looks.filter((look) => look !== undefined);
    if (this.looks.length < watched.length) await sight.list();

    const [previous, after] = [seen.after, this.looks.find((look) => look.window.id === seen.before?.window.id)];
    if (sent.proof?.by === 'change' && sent.proof.counts === 'movement' && seen.before && after)
      seen.travelled ||= haveTravelled(seen.before.elements, after.elements);
    const isDoubting = previous && after && this.doubted.length > 0 && !seen.travelled;
    const rewrites = isDoubting ? rewritesIn(diff(previous.elements, after.elements)) : [];
    for (const { after: element } of rewrites) {
      if (this.doubted.some(({ place }) => overlaps(place, element.bounds))) seen.ticking.push(element.bounds);
    }
    const holds = after && sent.proof?.by === 'state' && (await sent.proof.holds(after));
    Object.assign(seen, { after, holds, windows: sight.windows, rested: false });
    this.weighed = weigh(seen, sent.proof);
    if (after) this.noteDoubts(after);
    this.isStill = this.stillness.update(sight.windows, this.looks, seen.ticking);
  }

  private noteDoubts({ time }: Look): void {
    this.doubted = this.weighed.doubts.map(({ after: { bounds } }) => ({
      place: bounds,
      since: this.doubted.find(({ place }) => overlaps(place, bounds))?.since ?? time,
    }));
    this.seen.rested = this.doubted.some(({ since }) => time - since >= TICK_MS);
    if (this.seen.rested) this.weighed = weigh(this.seen, this.sent.proof);
  }
}
