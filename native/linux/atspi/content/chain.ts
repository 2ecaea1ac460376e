// The order of a Writer body's pieces. Those that a walk meets far from the view have no text (see sweep.ts).
import type { App } from '../bus/app.js';
import { Text } from '../bus/protocol.js';
import { firstInView, follow, neighbour, survivor } from './flow.js';

const KEPT = 250;

export class Chain {
  /** As last walked. Some may have died since, and others come between them. */
  paths: string[] = [];

  constructor(
    private readonly app: App,
    private readonly document: string,
  ) {}

  /** Whether there are more pieces than Writer keeps laid out. */
  async isLong(): Promise<boolean> {
    // Each piece that has been met sends an event when all is selected, so no more are met than it takes to tell.
    if (this.paths.length <= KEPT) await this.extend(KEPT);
    return this.paths.length > KEPT;
  }

  /** Walks on from both ends, by at most so many pieces. */
  private async extend(most = Infinity): Promise<void> {
    const { app, paths } = this;
    const [first, last] = [await this.nearest(0, 1), await this.nearest(paths.length - 1, -1)];
    const top = first === undefined ? await firstInView(app, this.document) : undefined;
    const known = top ? [top] : paths.slice(first ?? Infinity, (last ?? 0) + 1);
    if (known.length === 0) return void (this.paths = []);
    let met = 0;
    const isEnough = (): boolean => ++met >= most;
    const [before, after] = await Promise.all([
      follow(app, known[0]!, 'before', isEnough),
      follow(app, known.at(-1)!, 'after', isEnough),
    ]);
    this.paths = [...before.reverse(), ...known, ...after];
  }

  /** The piece that lies this share of the way from the first to the last. */
  async at(share: number): Promise<string | undefined> {
    const wanted = Math.round(share * (this.paths.length - 1));
    const from = (await this.nearest(wanted, -1)) ?? (await this.nearest(wanted, 1));
    if (from === undefined) return undefined;
    let path = this.paths[from]!;
    for (let steps = Math.abs(wanted - from); steps > 0; steps--)
      path = (await neighbour(this.app, path, from < wanted ? 'after' : 'before')) ?? path;
    return path;
  }

  async isAllSelected(): Promise<boolean> {
    await this.extend();
    const ends = [this.paths[0], this.paths.at(-1)];
    const spans = await Promise.all(ends.map(async (path) => path && this.app.get(path, Text.selection(0))));
    return spans.every((span) => span && span[0] >= 0);
  }

  /** The index of the nearest piece that is alive, from one on. */
  private async nearest(from: number, step: 1 | -1): Promise<number | undefined> {
    const { app, paths } = this;
    const path = await survivor(app, step > 0 ? paths.slice(from) : paths.slice(0, from + 1).reverse());
    return path === undefined ? undefined : paths.indexOf(path);
  }
}
