import type { NativeWindow, WindowHandle } from '../../../contract/display.js';
import type { App } from '../bus/app.js';
import { Bus } from '../bus/bus.js';
import { type TopLevel, framesOf, matchFrame } from './frames.js';
import { WindowTree } from './window-tree.js';

const MAX_TREES = 16;
/** A tree that nobody reads is dropped, and with it the app's events. */
const UNUSED_MS = 5 * 60_000;
const RECONNECT_MS = 1000;

interface Entry {
  tree: WindowTree;
  bus: Bus;
  certain: boolean;
  expiry: NodeJS.Timeout;
}

/** The trees of the windows that are in use, and the bus that they come from. */
export class Trees {
  /** Why there is no bus. */
  obstacle: string | undefined;
  private connecting: Promise<Bus | undefined> | undefined;
  private bus: Bus | undefined;
  private retryAt = 0;
  /** Least recently used first. */
  private readonly entries = new Map<WindowHandle, Entry>();

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  connect(): Promise<Bus | undefined> {
    if (this.bus && !this.bus.lost) return Promise.resolve(this.bus);
    if (performance.now() < this.retryAt) return Promise.resolve(undefined);
    return (this.connecting ??= this.dial().finally(() => (this.connecting = undefined)));
  }

  /** The tree that was last read for a window. */
  cached(window: NativeWindow): WindowTree | undefined {
    const tree = this.entries.get(window.handle)?.tree;
    return tree?.window.pid === window.pid ? tree : undefined;
  }

  /** Undefined while the window's app offers no frame for it. */
  async of(window: NativeWindow): Promise<WindowTree | undefined> {
    if (this.cached(window)?.closed ?? true) this.drop(window.handle);
    const known = this.entries.get(window.handle);
    if (known?.certain) return this.touch(window.handle, known);

    const bus = await this.connect();
    if (!bus || window.pid === 0) return undefined;
    const apps = await bus.appsOf(window.pid, window.app || 'The app');
    const frames = (await Promise.all(apps.map((app) => framesOf(app)))).flat();
    const match = matchFrame(frames, window, (frame) => this.isTaken(frame, window));
    // Another call may have come this far meanwhile.
    const entry = this.entries.get(window.handle);
    if (entry && entry.tree.app === match?.frame.app && entry.tree.frame === match.frame.path) {
      entry.certain = match.certain;
      return this.touch(window.handle, entry);
    }
    this.drop(window.handle);
    if (!match) return undefined;
    const tree = new WindowTree(match.frame.app, match.frame.path, window);
    const expiry = setTimeout(() => this.drop(window.handle), UNUSED_MS).unref();
    this.entries.set(window.handle, { tree, bus, certain: match.certain, expiry });
    if (this.entries.size > MAX_TREES) this.drop(this.entries.keys().next().value!);
    await tree.inTurn(() => bus.watch(tree.app, tree.hear));
    return tree;
  }

  async close(): Promise<void> {
    await this.connecting;
    this.retryAt = Infinity;
    this.bus?.close();
  }

  private async dial(): Promise<Bus | undefined> {
    try {
      this.bus = await Bus.connect(this.env, (app) => this.dropApp(app));
      this.obstacle = undefined;
      return this.bus;
    } catch (error) {
      this.obstacle = (error as Error).message;
      this.retryAt = performance.now() + RECONNECT_MS;
      return undefined;
    }
  }

  private isTaken({ app, path, title }: TopLevel, by: NativeWindow): boolean {
    return [...this.entries].some(
      ([handle, { tree, certain }]) =>
        handle !== by.handle && certain && tree.app === app && tree.frame === path && tree.window.title === title,
    );
  }

  private touch(handle: WindowHandle, entry: Entry): WindowTree {
    this.entries.delete(handle);
    this.entries.set(handle, entry);
    entry.expiry.refresh();
    return entry.tree;
  }

  private dropApp(app: App): void {
    for (const [handle, { tree }] of this.entries) if (tree.app.listeners === app.listeners) this.drop(handle);
  }

  private drop(handle: WindowHandle): void {
    const entry = this.entries.get(handle);
    if (!entry) return;
    this.entries.delete(handle);
    clearTimeout(entry.expiry);
    entry.bus.unwatch(entry.tree.app, entry.tree.hear);
  }
}
