import { isDeepStrictEqual } from 'node:util';
import { type Rect, sameRect, translate } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { makesCellsOnDemand, readNode, readPlacement } from './facts.js';
import { type Child, closest, type Facts, isPlaced, isSheet, type Item, subtree } from './item.js';
import { type ItemStore, UNREAD } from './item-store.js';
import { Accessible, has, STATE } from '../bus/protocol.js';
import { cellPath, childrenInView, sheetCells } from '../content/tables.js';
import { isHidden, isOutOfView, isSwitchedOff } from '../listing/visibility.js';

export interface Doubts {
  placement: Set<Item>;
  facts: Set<Item>;
  children: Set<Item>;
  /** Where pixels changed, on the screen. */
  regions: Rect[];
}

/** Chromium takes as long to list a child as to answer a call, and does announce a change of children. */
const LONG_LIST = 16;

/** One round of reading what is in doubt, and whatever that casts doubt on. Nothing is asked twice. */
export class Update {
  private readonly read = new Set<Item>();
  private readonly probed = new Set<Item>();
  private readonly spread = new Set<Item>();
  /** Sheet cells whose paths were lent just now. */
  private readonly lent = new Set<Item>();

  constructor(
    private readonly app: App,
    private readonly store: ItemStore,
    private readonly doubts: Doubts,
  ) {}

  async run(): Promise<void> {
    const { facts, children, placement } = this.doubts;
    const reads = [...children, ...facts].map((item) => this.readItem(item));
    await Promise.all([...reads, ...[...placement].map((item) => this.probe(item))]);
  }

  private async readItem(item: Item): Promise<void> {
    const { app, store } = this;
    if (this.read.has(item) || !store.holds(item)) return;
    if (item.run) return this.readItem(item.parent!);
    this.read.add(item);
    if (item.cell && !this.lent.has(item)) item.path = (await cellPath(app, item.parent!.path, item.cell)) ?? item.path;
    const trusted = !item.hidden && !this.doubts.children.has(item);
    const long = trusted && app.toolkit.rendererCopy && item.children.length > LONG_LIST;
    const reading = await readNode(app, item, store.detail, long ? item.children.length : undefined);
    const { facts, hidden } = reading ?? { facts: UNREAD, hidden: true };
    let children: Child[] = reading?.children ?? (reading ? item.children : []);
    if (!hidden && makesCellsOnDemand(app, facts)) {
      const patch = trusted && isDeepStrictEqual(facts.extents, item.facts.extents) ? this.doubts.regions : undefined;
      children = await (isSheet(item) ? sheetCells(app, item, facts, patch) : childrenInView(app, item.path, facts));
    }
    if (!store.holds(item)) return;

    const before = item.facts;
    if (before === UNREAD || hidden !== item.hidden || !isDeepStrictEqual(before, facts)) store.changed(item);
    item.facts = facts;
    item.hidden = hidden;
    const next = this.adopt(item, children);
    if (before !== UNREAD) next.push(...this.follow(item, before));
    // Chromium may put as many new children in the place of the old, unannounced, and goes on answering for those.
    const isGone = !reading || (app.toolkit.rendererCopy && has(facts.states, STATE.defunct));
    if (before !== UNREAD && isGone && item.parent) next.push(this.relist(item.parent));
    if (next.length > 0) await Promise.all(next);
  }

  /** A child is gone, whether or not its parent said so. */
  private async relist(parent: Item): Promise<void> {
    if (this.doubts.children.has(parent)) return;
    this.doubts.children.add(parent);
    this.read.delete(parent);
    await this.readItem(parent);
  }

  /** Replaces an item's children. New ones are read, and hidden ones looked at in case they have appeared. */
  private adopt(item: Item, listed: Child[]): Promise<void>[] {
    const { store } = this;
    const reads: Promise<void>[] = [];
    if (listed.length === 0 && item.children.length === 0) return reads;
    const children = new Set<Item>();
    item.incomplete = false;
    for (const entry of listed) {
      let child = store.get(entry.key);
      if (child && child.parent !== item) {
        // A faulty app can list a node under itself.
        if (closest(item, (other) => other === child)) continue;
        this.move(child, item);
        reads.push(...subtree(child).map((part) => this.readItem(part)));
      }
      if (!child && store.full) {
        store.truncated = item.incomplete = true;
        continue;
      }
      child ??= store.add(entry, item);
      children.add(child);
      if (entry.run) {
        this.takeRun(child, entry.run);
        continue;
      }
      const lent = entry.cell && entry !== child;
      if (lent) {
        child.path = entry.path;
        this.lent.add(child);
      }
      if (child.facts === UNREAD || lent) reads.push(this.readItem(child));
      else if (child.hidden) reads.push(this.probe(child));
    }
    const next = [...children];
    if (next.length === item.children.length && next.every((child, i) => child === item.children[i])) return reads;
    for (const child of item.children) if (!children.has(child) && child.parent === item) store.drop(child);
    item.children = next;
    store.changed(item);
    // A child that comes or goes pushes the others, though not in a sheet.
    return isSheet(item) ? reads : [...reads, ...this.probeChildren(item)];
  }

  private takeRun(item: Item, run: NonNullable<Child['run']>): void {
    if (!isDeepStrictEqual(item.facts, run.facts)) this.store.changed(item);
    item.run = run;
    item.facts = run.facts;
    item.hidden = false;
  }

  private move(child: Item, parent: Item): void {
    if (child.parent) {
      child.parent.children = child.parent.children.filter((other) => other !== child);
      this.store.changed(child.parent);
    }
    child.parent = parent;
  }

  /** The cheapest look at an item: whether it is shown, and where. */
  private async probe(item: Item): Promise<void> {
    if (this.read.has(item) || this.probed.has(item) || !this.store.holds(item)) return;
    if (item.cell || item.run || item.facts.table) return this.readItem(item);
    this.probed.add(item);
    // A browser has dozens of controls that are switched off, and their states alone say that they still are.
    if (item.hidden && item.facts !== UNREAD && isSwitchedOff(item.facts.states)) {
      const states = await this.app.get(item.path, Accessible.states);
      if (states && isSwitchedOff(states)) return;
    }
    const place = await readPlacement(this.app, item.path);
    if (this.read.has(item)) return;
    const before = item.facts;
    const hidden = place && isHidden(this.app.toolkit, before.role, place, item.parent);
    if (!place || hidden !== item.hidden) return this.readItem(item);
    if (hidden || isDeepStrictEqual(place, { states: before.states, extents: before.extents })) return;
    item.facts = { ...before, ...place };
    this.store.changed(item);
    await Promise.all(this.follow(item, before));
  }

  private probeChildren(parent: Item): Promise<void>[] {
    if (this.spread.has(parent)) return [];
    this.spread.add(parent);
    return parent.children.filter((child) => !this.read.has(child)).map((child) => this.probe(child));
  }

  /** Nothing announces a scroll or a new layout, so an item that has moved casts doubt on those around it. */
  private follow(item: Item, before: Facts): Promise<void>[] {
    const [from, to] = [before.extents, item.facts.extents];
    if (!from || !to || sameRect(from, to)) return [];
    const around = item.parent ? [this.probe(item.parent), ...this.probeChildren(item.parent)] : [];
    const { toolkit } = this.app;
    const unseen = isOutOfView(toolkit, before) && isOutOfView(toolkit, item.facts) && isPlaced(from) && isPlaced(to);
    if (!unseen || from.width !== to.width || from.height !== to.height)
      return [...around, ...this.probeChildren(item)];
    this.slideChildren(item, to.x - from.x, to.y - from.y);
    return around;
  }

  /** A node out of view that kept its size is taken to have kept its layout. Children that are being read are left out. */
  private slideChildren(item: Item, dx: number, dy: number): void {
    for (const child of item.children) {
      if (this.read.has(child) || this.probed.has(child)) continue;
      const { extents } = child.facts;
      if (extents) child.facts = { ...child.facts, extents: translate(extents, dx, dy) };
      child.listed = undefined;
      this.slideChildren(child, dx, dy);
    }
  }
}
