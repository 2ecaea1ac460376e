// Writer keeps the lines of only a few hundred paragraphs. A piece takes its text from them when it is first met, and
// keeps that until it leaves the view, which ends it. So one that is met before it has been drawn reads as empty.
import type { App } from '../bus/app.js';
import { Accessible, Action, has, pathOf, ROLE, SCROLL_ANYWHERE, STATE, Text, Value } from '../bus/protocol.js';
import { firstInView, follow, type Piece } from './flow.js';

/** The actions of LibreOffice's scroll bars. */
const STEP = { lineUp: 0, lineDown: 1, pageUp: 2, pageDown: 3 };
const MAX_LINES = 200;
/** So many steps of a view's height clear a piece as tall as a page. */
const CLEAR_STEPS = 3;

/** No more pieces than this come into view in the steps that redraw it. */
const NEAR = 250;

/**
 * The first and last piece of a sweep that covers these. A piece that dies undrawn is lost, so it takes in the view at
 * `home` if that is near, and ends well away from any table: its cells die together, drawn or not.
 */
export function stretchOver(pieces: Piece[], home: number, from: number, to: number): [number, number] {
  const isLoose = (at: number): boolean => at === home || pieces[at]!.cell !== undefined;
  let [first, last] = [from, to];
  for (let at = from; at >= Math.max(0, first - NEAR); at--) if (isLoose(at)) first = at;
  for (let at = to; at < Math.min(pieces.length, last + NEAR); at++) if (isLoose(at)) last = at;
  return [first, last];
}

/** Moves a document's view, and neither its caret nor its selection. */
export class Sweep {
  private constructor(
    private readonly app: App,
    private readonly document: string,
    private readonly bar: string,
    private readonly home: number,
  ) {}

  /** Undefined for a document without a scroll bar. */
  static async of(app: App, document: string): Promise<Sweep | undefined> {
    const pane = pathOf(await app.get(document, Accessible.parent));
    for (const [, path] of (pane && (await app.get(pane, Accessible.children))) || []) {
      const [role, states, value] = await app.ask(path, [Accessible.role, Accessible.states, Value.current]);
      if (role === ROLE.scrollBar && states && has(states, STATE.vertical) && value !== undefined)
        return new Sweep(app, document, path, value);
    }
    return undefined;
  }

  /**
   * Pages from the piece at `first` past the one at `last`, and meets each again as it falls behind the view. The new
   * paths take the old ones' places. Gives the index of the first that it did not pass.
   */
  async run(paths: string[], first: number, last: number, signal: AbortSignal): Promise<number> {
    const { app } = this;
    const places = new Map(paths.map((path, at) => [path, at]));
    await this.jumpTo(paths[first]!);
    // What was in view already has not been drawn again, and may have lost its lines since.
    await this.redraw();
    let reached = first;
    while (!signal.aborted && reached <= last && (await this.step(STEP.pageDown))) {
      const top = await firstInView(app, this.document);
      const behind = top ? await follow(app, top, 'before', (path) => places.has(path)) : [];
      let at = places.get(behind.at(-1)!) ?? 0;
      for (const path of behind.reverse()) {
        places.set((paths[at] = path), at);
        reached = ++at;
      }
    }
    return reached;
  }

  /** Takes what is in view out of it, and brings it back. */
  async lookAway(): Promise<void> {
    await this.redraw();
    await this.restore(undefined);
  }

  /** Moves the view by a line, and back. */
  async nudge(): Promise<void> {
    if (!(await this.swing(STEP.lineDown, STEP.lineUp, 1))) await this.swing(STEP.lineUp, STEP.lineDown, 1);
  }

  /** Puts the view back, by way of a piece near where it was. */
  async restore(near: string | undefined): Promise<void> {
    if (near) await this.jumpTo(near);
    const isBelow = (await this.position()) > this.home;
    const isShort = async (): Promise<boolean> => {
      const position = await this.position();
      return isBelow ? position > this.home : position < this.home;
    };
    for (let lines = 0; lines < MAX_LINES && (await isShort()); lines++)
      if (!(await this.step(isBelow ? STEP.lineUp : STEP.lineDown))) return;
  }

  private async redraw(): Promise<void> {
    if (await this.swing(STEP.pageDown, STEP.pageUp, CLEAR_STEPS)) return;
    await this.swing(STEP.pageUp, STEP.pageDown, CLEAR_STEPS);
  }

  /** Whether there was room for all the steps. */
  private async swing(away: number, back: number, wanted: number): Promise<boolean> {
    let steps = 0;
    while (steps < wanted && (await this.step(away))) steps++;
    for (let left = steps; left > 0; left--) await this.step(back);
    return steps === wanted;
  }

  private async jumpTo(path: string): Promise<void> {
    await this.app.get(path, Text.scrollTo(0, 0, SCROLL_ANYWHERE));
  }

  private async position(): Promise<number> {
    return (await this.app.get(this.bar, Value.current)) ?? this.home;
  }

  /** Whether the view moved. */
  private async step(action: number): Promise<boolean> {
    const [before, , after] = await this.app.ask(this.bar, [Value.current, Action.run(action), Value.current]);
    return before !== after;
  }
}
