import type { WindowHandle } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { containsPoint, containsRect, type Point } from '../../contract/geometry.js';
import { programName } from '../system/processes.js';
import { listWindows, type ListedWindow } from './window-list.js';
import { ancestry, askShape, readWindowTree, serverKnowsPids, TREE_PROPERTIES } from './window-tree.js';
import type { Layer, WindowTree } from './window-tree.js';
import type { Connection } from './xcb/connection.js';
import { selectEvents } from './xcb/properties.js';
import { Core, EVENT_MASK, SHAPE_KIND } from './xcb/protocol.js';

/** The desktop's windows at one moment. The same object for as long as nothing changes. */
export interface Snapshot extends WindowTree {
  /** The layers that hold excluded windows. They are not among `layers`. */
  excluded: Layer[];
}

/** As the focus, it means whichever window the pointer is in. */
const POINTER_ROOT = 1;
const SCREEN_LOCKER = /screensaver|lock/;

/** The window list, read again only after an event says that it changed. */
export class Windows {
  readonly pidsFromServer: boolean;
  private excluded = new Set<number>();
  private snapshot: Snapshot | undefined;
  private listed: { snapshot: Snapshot; focus: number; windows: ListedWindow[] } | undefined;
  private programs = new Map<number, string>();

  constructor(private readonly x: Connection) {
    this.pidsFromServer = serverKnowsPids(x);
    const showing = [Core.MapNotify, Core.UnmapNotify, Core.DestroyNotify];
    const placing = [Core.ReparentNotify, Core.ConfigureNotify, Core.GravityNotify, Core.CirculateNotify];
    for (const type of [...showing, ...placing]) x.on(type, () => (this.snapshot = undefined));
    const watched = new Set(TREE_PROPERTIES.map((name) => x.atom(name)));
    x.on(Core.PropertyNotify, ({ property }) => {
      if (watched.has(property)) this.snapshot = undefined;
    });
    selectEvents(x, x.root, EVENT_MASK.structure | EVENT_MASK.substructure | EVENT_MASK.property);
  }

  exclude(handles: WindowHandle[]): void {
    this.excluded = new Set(handles.map(Number));
    this.snapshot = undefined;
  }

  current(): Snapshot {
    this.x.sync();
    return (this.snapshot ??= this.read());
  }

  /** Topmost first. */
  list(): ListedWindow[] {
    // This round trip also brings in every event that could make the snapshot stale.
    let { focus } = this.x.call(Core.GetInputFocus)!;
    this.x.drain();
    const snapshot = (this.snapshot ??= this.read());
    if (focus === POINTER_ROOT) focus = this.x.call(Core.QueryPointer, this.x.root)!.child;
    if (this.listed?.snapshot !== snapshot || this.listed.focus !== focus) {
      const line = ancestry(this.x, focus);
      const holder = snapshot.windows.find(({ id }) => line.includes(id));
      const windows = listWindows(snapshot, {
        focus: holder?.id,
        programName: (pid) => this.programs.get(pid) ?? '',
        sameClient: (a, b) => this.x.sameClient(a, b),
      });
      this.listed = { snapshot, focus, windows };
    }
    return this.listed.windows;
  }

  find(handle: WindowHandle | undefined): ListedWindow | undefined {
    return this.list().find(({ window }) => window.handle === handle);
  }

  get(handle: WindowHandle): ListedWindow {
    const found = this.find(handle);
    if (!found) throw new DesktopError('stale', 'The window has closed.');
    return found;
  }

  focused(): ListedWindow | undefined {
    return this.list().find(({ window }) => window.focused);
  }

  at(point: Point): ListedWindow | undefined {
    const candidates = this.current().layers.filter(({ rect }) => containsPoint(rect, point));
    const hit = candidates.find((layer) => {
      const shapes = [SHAPE_KIND.bounding, SHAPE_KIND.input].map((kind) => askShape(this.x, layer, kind));
      return shapes.map((shape) => shape()).every((parts) => parts.some((part) => containsPoint(part, point)));
    });
    return hit && this.list().find(({ facts }) => facts.layer === hit.id && facts.viewable);
  }

  /** X has no notion of a lock: a locker is a program that covers the screen with a popup. */
  screenLocker(): string | undefined {
    const { screen } = this.current();
    const locks = ({ window, facts }: ListedWindow): boolean =>
      !facts.managed && containsRect(window.bounds, screen) && SCREEN_LOCKER.test(window.app);
    return this.list().find(locks)?.window.app;
  }

  private read(): Snapshot {
    const tree = readWindowTree(this.x, this.pidsFromServer);
    const hidden = new Set([...this.excluded].map((id) => ancestry(this.x, id).at(-1)));
    const windows = tree.windows.filter(({ layer }) => !hidden.has(layer));
    this.programs = new Map(windows.map(({ pid }) => [pid, this.programs.get(pid) ?? programName(pid)]));
    return {
      ...tree,
      windows,
      layers: tree.layers.filter(({ id }) => !hidden.has(id)),
      excluded: tree.layers.filter(({ id }) => hidden.has(id)),
    };
  }
}
