// Writer keeps the lines of only a few hundred paragraphs. Any other reads as empty, and goes on doing so until the
// view has passed over it. One that is read just after that keeps its text, for as long as it stays out of view.
import type { App } from '../bus/app.js';
import { Accessible, Action, has, pathOf, ROLE, SCROLL_ANYWHERE, STATE, Text, Value } from '../bus/protocol.js';
import { firstInView, follow } from './flow.js';

/** The actions of LibreOffice's scroll bars. */
const STEP = { lineUp: 0, lineDown: 1, pageUp: 2, pageDown: 3 };
const MAX_LINES = 200;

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

  /** Pages from the `first` piece to the end, and reads each piece behind the view. Gives one that is alive. */
  async run(first: string, signal: AbortSignal): Promise<string | undefined> {
    const { app } = this;
    await this.jumpTo(first);
    await this.step(STEP.pageUp);
    const passed = new Set<string>();
    let alive: string | undefined;
    while (!signal.aborted && (await this.step(STEP.pageDown))) {
      const top = await firstInView(app, this.document);
      const behind = top ? await follow(app, top, 'before', (path) => passed.has(path)) : [];
      await Promise.all(behind.map((path) => app.get(path, Text.length)));
      for (const path of behind) passed.add(path);
      alive = behind[0] ?? alive;
    }
    return (await firstInView(app, this.document)) ?? alive;
  }

  /** Puts the view back, by way of the piece that was at its top. */
  async restore(top: string | undefined): Promise<void> {
    if (top) await this.jumpTo(top);
    const isBelow = (await this.position()) > this.home;
    const isShort = async (): Promise<boolean> => {
      const position = await this.position();
      return isBelow ? position > this.home : position < this.home;
    };
    for (let lines = 0; lines < MAX_LINES && (await isShort()); lines++)
      if (!(await this.step(isBelow ? STEP.lineUp : STEP.lineDown))) return;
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
