import type { Child, Facts, Item } from './item.js';

export const UNREAD: Facts = { role: 0, states: [0, 0], extents: undefined, name: '', description: '', attributes: {} };
/** Hidden items and unlisted parts count against the limit too. */
const ITEMS_PER_NODE = 2;

/** One window's items, by key. */
export class ItemStore {
  /** The frame, then popups that are not part of its tree. */
  roots: Item[] = [];
  /** Goes up whenever an item changes. */
  revision = 0;
  truncated = false;
  detail = false;
  maxNodes = 0;
  private readonly items = new Map<string, Item>();

  get full(): boolean {
    return this.items.size >= this.maxNodes * ITEMS_PER_NODE;
  }

  all(): Iterable<Item> {
    return this.items.values();
  }

  get(key: string): Item | undefined {
    return this.items.get(key);
  }

  withId(id: string): Item | undefined {
    for (const item of this.all()) if (item.id === id) return item;
    return undefined;
  }

  holds(item: Item): boolean {
    return this.items.get(item.key) === item;
  }

  add({ key, path, cell, run }: Child, parent: Item | undefined): Item {
    const item: Item = {
      key,
      path,
      cell,
      run,
      parent,
      facts: UNREAD,
      hidden: true,
      children: [],
      id: undefined,
      bounds: undefined,
      listed: undefined,
    };
    this.items.set(key, item);
    return item;
  }

  drop(item: Item): void {
    if (this.holds(item)) this.items.delete(item.key);
    for (const child of item.children) if (child.parent === item && !this.roots.includes(child)) this.drop(child);
  }

  /** A node is described from its parent and its descendants too, so the item's children and ancestors are relisted. */
  changed(item: Item): void {
    this.revision++;
    for (const child of item.children) child.listed = undefined;
    for (let holder: Item | undefined = item; holder; holder = holder.parent) holder.listed = undefined;
  }
}
