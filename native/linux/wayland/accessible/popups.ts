import type { NativeWindow, RawFrame } from '../../../contract/display.js';
import { containsRect, enclose, isEmpty, type Rect } from '../../../contract/geometry.js';
import type { App } from '../../atspi/bus/app.js';
import { Accessible, has, pathOf, type Reference, ROLE, ROOT_PATH, STATE } from '../../atspi/bus/protocol.js';
import { type Message, valuesOf } from '../../atspi/bus/wire.js';
import { strayMenuIn } from '../../atspi/cache/events.js';
import { toRect } from '../../atspi/cache/facts.js';
import { framesOf, matchFrame, type TopLevel } from '../../atspi/cache/frames.js';
import { isPlaced } from '../../atspi/cache/item.js';
import { project, projectionFor } from '../../atspi/listing/projection.js';
import { findOutline } from './outline.js';

const MAX_SHOWN = 400;
const MAX_POPOVERS = 32;
const MAX_ENTRIES = 200;
const PAINT_MS = 1500;
const ENTRIES = new Set([ROLE.menuItem, ROLE.checkMenuItem, ROLE.radioMenuItem, ROLE.menu]);
const BODIES = new Set([ROLE.menu, ROLE.popupMenu]);
const NOT_POPUPS = new Set([ROLE.toolTip, ROLE.dialog, ROLE.alert, ROLE.fileChooser]);
const LISTS = new Set([ROLE.list, ROLE.listBox]);

export interface Popup {
  path: string;
  bounds: Rect;
}

/** One app's open menus and drop-down lists. */
export class Popups {
  /** Nodes that have come to show since the last look. */
  private shown = new Set<string>();
  /** The menus that were open then, oldest first. */
  private open: string[] = [];
  private sought = new Map<string, { since: number; place?: Rect }>();
  /** GTK 4 names a popover once, when it is made, and never says that it has opened. */
  private popovers: string[] = [];
  private quiet = false;

  constructor(
    readonly app: App,
    private readonly see: () => Promise<RawFrame>,
  ) {}

  readonly hear = (event: Message): void => {
    const popover = this.app.toolkit.popovers && (strayMenuIn(event) ?? popoverIn(event));
    if (popover) this.popovers = [...new Set([popover, ...this.popovers])].slice(0, MAX_POPOVERS);
    const path = strayMenuIn(event);
    if (path && this.shown.size < MAX_SHOWN) this.shown.add(path);
    const selected = event.member === 'StateChanged' && valuesOf(event, 's')[0] === 'selected';
    if (selected && event.path && this.shown.size < MAX_SHOWN) this.shown.add(event.path);
    if (path || selected || event.path === ROOT_PATH || event.member === 'Create') this.quiet = false;
  };

  /** Topmost first. `others` are the app's other windows. */
  async over(window: NativeWindow, others: NativeWindow[]): Promise<Popup[]> {
    const { app } = this;
    await app.catchUp();
    if (this.quiet && this.popovers.length === 0) return [];
    this.quiet = true;
    const shown = [...this.shown];
    this.shown.clear();
    const [frames, ...named] = await Promise.all([framesOf(app), ...shown.map((path) => this.menusNamedBy(path))]);
    const frame = matchFrame(frames, window)?.frame;
    const isWindow = (each: TopLevel): boolean =>
      each === frame || NOT_POPUPS.has(each.role ?? 0) || others.some(({ title }) => title === each.title);
    const untitled = frames.filter((each) => !isWindow(each) && (each.title === '' || BODIES.has(each.role ?? 0)));
    const hints = await Promise.all(untitled.map(({ path }) => this.isHint(path)));
    const loose = untitled.filter((_, index) => !hints[index]);
    const windows = frames.filter(isWindow).map(({ path }) => path);
    const bodies = await Promise.all(loose.map(({ path }) => this.bodyOf(path)));
    const paths = [...new Set([...this.open, ...this.popovers, ...bodies, ...named.flat()])].filter(
      (path) => !windows.includes(path),
    );
    const places = await Promise.all(paths.map((path) => this.placeOf(path)));
    this.open = paths.filter((_, index) => places[index]);
    if (this.open.length > 0 || loose.length > 0) this.quiet = false;
    if (!frame) return [];

    const projection = projectionFor(frame.app.toolkit, frame.extents, window, frame.parts);
    const guesses = paths.flatMap((path, index) =>
      places[index] ? { path, bounds: project(projection, places[index]) } : [],
    );
    // A browser hears where its popups went. It may name one twice: as a window, and as the menu in that.
    const found = app.toolkit.showsPages ? guesses.filter(isOutermost) : await this.locate(guesses, window);
    return found.reverse();
  }

  /** A popup that is not on the screen yet is left out. One that cannot be found counts as covering its window. */
  private async locate(guesses: Popup[], window: NativeWindow): Promise<Popup[]> {
    const former = this.sought;
    this.sought = new Map();
    const found: Popup[] = [];
    for (const { path, bounds: guess } of guesses) {
      const key = JSON.stringify([path, guess]);
      const search = former.get(key) ?? { since: performance.now() };
      this.sought.set(key, search);
      const taken = found.map(({ bounds }) => bounds);
      const isTwin = guesses.some(
        (other) =>
          other.bounds !== guess && found.some((each) => each.path === other.path) && containsRect(other.bounds, guess),
      );
      if (isTwin && !this.app.toolkit.popovers) continue;
      search.place ??= findOutline(await this.see(), guess, window.surface!.scale, taken);
      const bounds = search.place ?? (performance.now() - search.since > PAINT_MS ? window.bounds : undefined);
      if (bounds) found.push({ path, bounds });
    }
    return found;
  }

  /** The menus that may have opened, given that this node came to show. */
  private async menusNamedBy(path: string): Promise<string[]> {
    const [role = 0, reference] = await this.app.ask(path, [Accessible.role, Accessible.parent]);
    const parent = pathOf(reference);
    if (!ENTRIES.has(role) && !BODIES.has(role) && !LISTS.has(role)) return [];
    const above = parent && (await this.app.get(parent, Accessible.role));
    if (LISTS.has(role)) return above === ROLE.comboBox ? [path] : [];
    return [...(above && BODIES.has(above) ? [parent] : []), ...(BODIES.has(role) ? [path] : [])];
  }

  /** Chromium's hint on leaving full screen lets clicks through, and claims to show long after it has faded. */
  private async isHint(path: string): Promise<boolean> {
    const child = this.app.toolkit.rendererCopy && pathOf(await this.app.get(path, Accessible.childAt(0)));
    return !!child && (await this.app.get(child, Accessible.attributes))?.class === 'SubtleNotificationView';
  }

  /** The window of a GTK 3 context menu holds the menu and its shadow. */
  private async bodyOf(path: string): Promise<string> {
    const child = this.app.toolkit.entryIsMenu && pathOf(await this.app.get(path, Accessible.childAt(0)));
    return child && (await this.app.get(child, Accessible.role)) === ROLE.menu ? child : path;
  }

  /** In the app's coordinates; undefined once it has closed. */
  private async placeOf(path: string): Promise<Rect | undefined> {
    const { app } = this;
    const own = await this.shownAt(path);
    if (!own || !app.toolkit.entryIsMenu) return own;
    const [role, children = []] = await app.ask(path, [Accessible.role, Accessible.children]);
    if (role !== ROLE.menu) return own;
    const entries = await Promise.all(children.slice(0, MAX_ENTRIES).map(([, child]) => this.shownAt(child)));
    const all = enclose(entries.filter((rect) => rect !== undefined));
    return isEmpty(all) ? undefined : all;
  }

  private async shownAt(path: string): Promise<Rect | undefined> {
    const { toolkit } = this.app;
    const [states, extents] = await this.app.ask(path, [Accessible.states, toolkit.extents]);
    const rect = toRect(extents);
    const shows = states && has(states, toolkit.neverShowing ? STATE.visible : STATE.showing);
    return shows && isPlaced(rect) && !isEmpty(rect) ? rect : undefined;
  }
}

function popoverIn(event: Message): string | undefined {
  if (event.member !== 'AddAccessible') return undefined;
  const [, , parent, , , , name] = valuesOf(event)[0] as unknown[];
  return name === 'GtkPopoverContent' ? pathOf(parent as Reference) : undefined;
}

function isOutermost({ bounds }: Popup, index: number, all: Popup[]): boolean {
  return !all.some(
    (other, at) => containsRect(other.bounds, bounds) && (at < index || !containsRect(bounds, other.bounds)),
  );
}
