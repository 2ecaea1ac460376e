import { isDeepStrictEqual } from 'node:util';
import { DesktopError } from '../../../contract/errors.js';
import { ScreenCopy } from '../screen-copy.js';
import type { Connection } from '../wire/connection.js';
import { Output, Screencopy, Shm } from '../wire/protocol.js';
import { type FeedParts, OutputFeed } from './output-feed.js';
import type { Layout } from './tree.js';

/** Every output's pixels, through wlr-screencopy. */
export class Capture {
  readonly screen = new ScreenCopy();
  private readonly parts: FeedParts;
  private readonly bound = new Set<number>();
  private readonly idOfOutput = new Map<string, number>();
  private feeds: OutputFeed[] = [];

  constructor(private readonly wayland: Connection) {
    this.parts = { wayland, screencopy: wayland.bind(Screencopy), shm: wayland.bind(Shm), screen: this.screen };
  }

  async catchUp({ desktop, outputs }: Layout): Promise<void> {
    const lit = outputs.filter((output) => output.lit);
    if (lit.length === 0)
      throw new DesktopError('busy', 'Every monitor is off, and sway draws nothing until one wakes.');
    await this.wayland.sync();
    const plugged = await this.bindOutputs();
    const fed = this.feeds.map(({ output }) => output);
    if (this.screen.cover(desktop) || plugged || !isDeepStrictEqual(lit, fed)) {
      for (const feed of this.feeds) feed.close();
      this.feeds = lit.flatMap((output) => {
        const id = this.idOfOutput.get(output.name);
        return id === undefined ? [] : new OutputFeed(this.parts, id, output);
      });
    }
    await Promise.all(this.feeds.map((feed) => feed.catchUp()));
  }

  /** Resolves with whether there was a new one. */
  private async bindOutputs(): Promise<boolean> {
    const fresh = this.wayland.offered(Output).filter((key) => !this.bound.has(key));
    for (const key of fresh) {
      this.bound.add(key);
      const id: number = this.wayland.bind(Output, key, (event, args) => {
        if (event === Output.on.name) this.idOfOutput.set(args.text(), id);
      });
    }
    if (fresh.length > 0) await this.wayland.sync();
    return fresh.length > 0;
  }
}
