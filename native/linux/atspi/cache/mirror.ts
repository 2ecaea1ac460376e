import { isDeepStrictEqual } from 'node:util';
import { isEmpty, overlaps, type Rect } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import type { Doubt } from './events.js';
import { closest, type Item } from './item.js';
import { ItemStore } from './item-store.js';
import { ROLE } from '../bus/protocol.js';
import { type Doubts, Update } from './update.js';

const noDoubts = (): Doubts => ({ placement: new Set(), facts: new Set(), children: new Set(), regions: [] });

/** A copy of one window's nodes, of which only the parts in doubt are read again. */
export class Mirror extends ItemStore {
  private doubts = noDoubts();

  constructor(private readonly app: App) {
    super();
  }

  /** `children` also doubts the facts. A short list of children is read again with either. */
  doubt(item: Item, what: Doubt): void {
    this.doubts[what].add(item);
    if (item.parent?.facts.role === ROLE.comboBox) this.doubts.facts.add(item.parent);
  }

  doubtWhere(matches: (item: Item) => boolean): void {
    for (const item of this.all()) if (matches(item)) this.doubts.children.add(item);
  }

  doubtPixels(regions: readonly Rect[], items: readonly Item[]): void {
    this.doubts.regions.push(...regions);
    for (const item of items) this.doubts.facts.add(item);
  }

  itemsUnder(regions: readonly Rect[]): Item[] {
    const items: Item[] = [];
    const late = this.app.toolkit.lateBoxes;
    const isBoxed = ({ bounds }: Item): boolean => bounds !== undefined && !(late && isEmpty(bounds));
    for (const item of regions.length > 0 ? this.all() : []) {
      // What is not listed is part of the node that holds it.
      const bounds = closest(item, isBoxed)?.bounds;
      if (!item.hidden && bounds && regions.some((region) => overlaps(region, bounds))) items.push(item);
    }
    return items;
  }

  setRoots(paths: string[]): void {
    const before = this.roots;
    this.roots = paths.map((path) => this.get(path) ?? this.add({ key: path, path }, undefined));
    const formerPaths = before.map(({ path }) => path);
    if (isDeepStrictEqual(paths, formerPaths)) return;
    for (const root of before) if (!this.roots.includes(root) && !root.parent) this.drop(root);
    for (const root of this.roots) this.doubt(root, 'children');
    this.revision++;
  }

  /** Reads whatever is in doubt. Events that arrive meanwhile count for the next update. */
  update(): Promise<void> {
    const { doubts } = this;
    this.doubts = noDoubts();
    return this.settle(doubts);
  }

  /** Reads these items now, and leaves the rest in doubt. */
  reread(items: Item[]): Promise<void> {
    return this.settle({ ...noDoubts(), facts: new Set(items) });
  }

  private async settle(doubts: Doubts): Promise<void> {
    try {
      await new Update(this.app, this, doubts).run();
    } catch (error) {
      // There is no telling how far it got.
      this.doubtWhere(() => true);
      throw error;
    }
  }
}
