import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { AccessibleNode, Tree, TreeRequest } from '../../../contract/accessibility.js';
import type { NativeWindow, WindowHandle } from '../../../contract/display.js';
import { DesktopError } from '../../../contract/errors.js';
import { containsPoint, enclose, overlaps, type Point, type Rect } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { doubtFrom, strayMenuIn } from './events.js';
import { framesOf, matchPopup } from './frames.js';
import { isPlaced, type Item, subtree } from './item.js';
import { listNodes, singleNode, surroundingsOf, type View } from '../listing/listing.js';
import { Mirror } from './mirror.js';
import { type Projection, projectionFor } from '../listing/projection.js';
import { has, ROLE, STATE } from '../bus/protocol.js';
import { flush, framesInView, pageOf, pagesIn, wake } from './renderer.js';
import { isMeasured } from '../content/runs.js';
import { projectionOf } from '../listing/surroundings.js';
import type { Message } from '../bus/wire.js';

const PAGE_WAIT_MS = 5000;
const PAGE_POLL_MS = 40;
/** Chromium's compositor may scroll a frame or two ahead of a renderer that has answered. */
const PAGE_LAG_MS = { flushed: 40, unflushed: 550 };
/** Firefox's pages tell of a change with the next frame, and of a scroll once that has rested for 100 ms. */
const FIREFOX_LAG_MS = 150;
/** A hit test has brought its nodes up to date, and asking the renderer again would take about this long. */
const HIT_HOLDS_MS = 5;
/** More changed regions than this are checked as one. */
const MAX_REGIONS = 200;
/** A node with no more parts than this may take its name or value from them. */
const SMALL_SUBTREE = 24;
const MAX_STRAYS = 32;
const MENU_OWNERS = new Set([ROLE.menu, ROLE.popupMenu, ROLE.comboBox]);
const PAGE_HOLDERS = new Set([ROLE.panel, ROLE.frame]);
const PATH_PREFIX = /^\/org\/a11y\/atspi\/accessible\/|^.*\/a11y\//;

/** One window's tree: its cache, and the version of what was last listed. */
export class WindowTree {
  readonly mirror: Mirror;
  /** What the renderer last said lies under a point. */
  lastHit: { keys: string[]; at: number } = { keys: [], at: 0 };
  private popups: NativeWindow[] = [];
  private popupRoots = new Map<WindowHandle, string>();
  private strays: string[] = [];
  private nodes: AccessibleNode[] = [];
  private truncated = false;
  private version = '';
  /** How the list differs from the version before it. */
  private edited: { from: string; edits: Map<number, AccessibleNode> } | undefined;
  private listed: { revision: number; maxNodes: number; view: View } | undefined;
  private lastView: View | undefined;
  private asleep: boolean;
  private lagMs: number;
  /** Where pixels changed so recently that the app may not have told yet. */
  private trailing: { region: Rect; at: number }[] = [];
  private hang: DesktopError | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly app: App,
    readonly frame: string,
    public window: NativeWindow,
  ) {
    this.mirror = new Mirror(app);
    this.mirror.setRoots([frame]);
    this.asleep = app.toolkit.showsPages;
    this.lagMs = app.toolkit.lateBoxes ? FIREFOX_LAG_MS : this.asleep ? PAGE_LAG_MS.flushed : 0;
  }

  readonly hear = (event: Message): void => {
    const item = this.mirror.get(event.path ?? '');
    const doubt = item && doubtFrom(event);
    if (doubt) this.mirror.doubt(item, doubt);
    const stray = !item && this.app.toolkit.unlistedMenus && strayMenuIn(event);
    if (stray) this.strays = [stray, ...this.strays.slice(0, MAX_STRAYS - 1)];
  };

  /** Whether the frame has gone, or been hidden. */
  get closed(): boolean {
    return this.version !== '' && this.root.hidden;
  }

  get root(): Item {
    return this.mirror.roots[0]!;
  }

  /** Runs jobs that use the cache one after another. Those that wait behind a hung app fail with the first. */
  inTurn<T>(job: () => Promise<T>): Promise<T> {
    const before = this.hang;
    const result = this.turn.then(() => (this.hang && this.hang !== before ? Promise.reject(this.hang) : job()));
    this.turn = result.catch((error: unknown) => {
      if (error instanceof DesktopError && error.code === 'app_hung') this.hang = error;
    });
    return result;
  }

  /** Comes before anything that can fail, since the caller will not tell of these changes again. */
  notePixels(changed: Rect[], agoMs = 0): void {
    const at = performance.now() - agoMs;
    for (const region of changed) this.trailing.push({ region, at });
    if (this.trailing.length > MAX_REGIONS)
      this.trailing = [{ region: enclose(this.trailing.map(({ region }) => region)), at: performance.now() }];
  }

  async read(request: TreeRequest): Promise<Tree> {
    this.noteRequest(request);
    if (this.asleep) await this.awaitPage();
    await this.refresh(request.fresh);
    await this.joinPopups();
    const { version, edited, truncated, lagMs } = this;
    const edits = request.takesEdits && edited?.from === request.known ? edited?.edits : undefined;
    return { version, nodes: edits || request.known === version ? undefined : this.nodes, edits, truncated, lagMs };
  }

  /** Brings the cache and the list up to date with every event sent so far. */
  async refresh(evenUnseen = false): Promise<void> {
    const started = performance.now();
    const checked = new Set(this.trailing);
    const regions = this.trailing.map(({ region }) => region);
    // A renderer sends an older change unasked.
    const mayBeKeptBack = this.trailing.some(({ at }) => started - at < PAGE_LAG_MS.unflushed);
    let suspects = this.mirror.itemsUnder(regions);
    if (this.app.toolkit.rendererCopy && (evenUnseen || mayBeKeptBack)) {
      // The browser's own controls need not wait for a renderer.
      await Promise.all([this.flushPages(regions), this.mirror.reread(suspects.filter((item) => !pageOf(item)))]);
      suspects = suspects.filter(pageOf);
    }
    await this.app.catchUp();
    this.mirror.doubtPixels(regions, suspects);
    this.trailing = this.trailing.filter((change) => !checked.has(change) || change.at + this.lagMs > started);
    await this.mirror.update();
    this.list();
  }

  /** The item as it is this instant; undefined once it is gone or hidden. */
  async current(id: string): Promise<Item | undefined> {
    const item = this.mirror.withId(id);
    if (!item) return undefined;
    const page = this.app.toolkit.rendererCopy ? pageOf(item) : undefined;
    const justHit = this.lastHit.keys.includes(item.key) && performance.now() - this.lastHit.at < HIT_HOLDS_MS;
    if (page && !justHit) await flush(this.app, page, item);
    const parts = item.facts.table ? [] : subtree(item);
    await this.mirror.reread(parts.length > 0 && parts.length <= SMALL_SUBTREE ? parts : [item]);
    return this.mirror.get(item.key) === item && !item.hidden ? item : undefined;
  }

  moveTo(window: NativeWindow): void {
    if (!isDeepStrictEqual(window.bounds, this.window.bounds) || window.title !== this.window.title)
      this.mirror.doubt(this.root, 'facts');
    this.window = window;
  }

  /** Waits until the app can have told of the last change of pixels at a point. */
  async outwaitLag(point: Point): Promise<void> {
    const times = this.trailing.filter(({ region }) => containsPoint(region, point)).map(({ at }) => at);
    const leftMs = Math.max(...times) + this.lagMs - performance.now();
    if (leftMs > 0) await sleep(leftMs);
  }

  inPopup(point: Point): boolean {
    return this.popups.some(({ bounds }) => containsPoint(bounds, point));
  }

  /** A bus name is never given twice, and the pid tells it from that name on a later bus. */
  idOf(key: string): string {
    return `${this.app.pid}${this.app.name}/${key.replace(PATH_PREFIX, '')}`;
  }

  describe(item: Item): AccessibleNode {
    return singleNode(item, this.view());
  }

  projectionOf(item: Item): Projection {
    const view = this.view();
    return projectionOf(item, surroundingsOf(item, view), view);
  }

  private noteRequest({ window, popups, fresh, detail = false, maxNodes }: TreeRequest): void {
    const { mirror } = this;
    const lacksDetail = detail && !mirror.detail && !this.app.toolkit.bulkProperties;
    if (fresh || lacksDetail || (mirror.truncated && maxNodes > mirror.maxNodes)) {
      mirror.truncated = false;
      mirror.doubtWhere(() => true);
    }
    mirror.detail ||= detail;
    mirror.maxNodes = maxNodes;
    const mayOpen = ({ facts, hidden }: Item): boolean =>
      MENU_OWNERS.has(facts.role) || (hidden && facts.name.includes('Popover'));
    if (!isDeepStrictEqual(placesOf(popups), placesOf(this.popups))) mirror.doubtWhere(mayOpen);
    this.popups = popups;
    this.moveTo(window);
  }

  private async flushPages(regions: Rect[]): Promise<void> {
    const hasChanged = ({ bounds }: Item): boolean => !!bounds && regions.some((region) => overlaps(region, bounds));
    let flushed = true;
    for (const page of pagesIn(this.root)) {
      const changed = framesInView(page).filter(hasChanged);
      for (const near of [undefined, ...changed]) flushed &&= await flush(this.app, page, near);
    }
    this.lagMs = flushed ? PAGE_LAG_MS.flushed : PAGE_LAG_MS.unflushed;
  }

  private async awaitPage(): Promise<void> {
    await wake(this.app, this.frame);
    const deadline = performance.now() + PAGE_WAIT_MS;
    const { lateBoxes } = this.app.toolkit;
    for (;;) {
      await this.app.catchUp();
      await this.mirror.update();
      const [page] = pagesIn(this.root);
      const ready = page?.facts.url && !has(page.facts.states, STATE.busy) && (!lateBoxes || isMeasured(page));
      if (ready || this.window.kind !== 'normal' || performance.now() > deadline) break;
      await sleep(PAGE_POLL_MS);
      if (lateBoxes) this.mirror.doubtWhere(() => true);
      else if (page) this.mirror.doubt(page, 'children');
      else this.mirror.doubtWhere(({ facts, hidden }) => !hidden && PAGE_HOLDERS.has(facts.role));
    }
    // What Firefox was asked first, it may have answered before it knew, and its scale was not known here.
    if (lateBoxes) {
      this.view();
      this.mirror.doubtWhere(() => true);
    }
    this.asleep = false;
  }

  /** A menu bar's menus and a combo box's list are in the frame's tree. A context menu is a frame of its own. */
  private async joinPopups(): Promise<void> {
    const explained = ({ handle }: NativeWindow): boolean => this.nodes.some(({ popup }) => popup === handle);
    const open = new Set(this.popups.map(({ handle }) => handle));
    const kept = new Map([...this.popupRoots].filter(([handle]) => open.has(handle)));
    if (kept.size < this.popupRoots.size) await this.setPopupRoots(kept);
    if (this.window.surface && !this.popups.every(explained)) {
      // An entry that was read before it had its size has no place, so no change of pixels puts it in doubt.
      this.mirror.doubtWhere(({ parent, hidden }) => !hidden && !!parent && MENU_OWNERS.has(parent.facts.role));
      await this.mirror.update();
      this.list();
    }
    if (this.popups.every(explained)) return;
    const frames = (await framesOf(this.app, this.strays)).filter(({ path }) => path !== this.frame);
    // A context menu's submenu hangs from its entry, so the lowest popup comes first.
    for (const popup of this.popups.toReversed()) {
      const frame = explained(popup) ? undefined : matchPopup(frames, popup, this.view().projection);
      if (frame) await this.setPopupRoots(kept.set(popup.handle, frame.path));
    }
  }

  private async setPopupRoots(roots: Map<WindowHandle, string>): Promise<void> {
    this.popupRoots = roots;
    this.mirror.setRoots([this.frame, ...new Set(roots.values())]);
    await this.mirror.update();
    this.list();
  }

  /** The same object for as long as it would place every node the same. */
  private view(): View {
    const { toolkit } = this.app;
    const parts = this.root.children.flatMap(({ hidden, facts }) =>
      !hidden && isPlaced(facts.extents) ? facts.extents : [],
    );
    const projection = projectionFor(toolkit, this.root.facts.extents, this.window, parts);
    if (toolkit.physicalPoints) this.app.pointScale = projection.scale;
    const last = this.lastView;
    if (last && isDeepStrictEqual([projection, placesOf(this.popups)], [last.projection, placesOf(last.popups)]))
      return last;
    return (this.lastView = {
      toolkit,
      projection,
      popups: this.popups,
      guessesPopups: this.window.surface && !this.window.surface.unseen,
      frame: this.root,
      idOf: (item) => (item.id ??= this.idOf(item.key)),
      labelOf: (path) => this.mirror.get(path)?.facts.name,
    });
  }

  private list(): void {
    const { revision, maxNodes, roots } = this.mirror;
    const view = this.view();
    if (this.listed?.revision === revision && this.listed.maxNodes === maxNodes && this.listed.view === view) return;
    this.listed = { revision, maxNodes, view };
    const { nodes, truncated } = listNodes(roots, view, maxNodes);
    this.truncated = truncated || this.mirror.truncated;
    const edits = this.version ? editsBetween(this.nodes, nodes) : undefined;
    this.nodes = nodes;
    if (edits?.size === 0) return;
    this.edited = edits && { from: this.version, edits };
    this.version = randomUUID();
  }
}

function editsBetween(before: AccessibleNode[], after: AccessibleNode[]): Map<number, AccessibleNode> | undefined {
  if (before.length !== after.length) return undefined;
  const edits = new Map<number, AccessibleNode>();
  after.forEach((node, at) => node === before[at] || isDeepStrictEqual(node, before[at]) || edits.set(at, node));
  return edits;
}

function placesOf(popups: NativeWindow[]): unknown {
  return popups.map(({ handle, bounds }) => [handle, bounds]);
}
