// sway's tree leaves out the popups of Xwayland's apps. The X server has them, at their places in sway's layout.
import { setTimeout as sleep } from 'node:timers/promises';
import type { NativeWindow, WindowHandle } from '../../../contract/display.js';
import type { Point } from '../../../contract/geometry.js';
import { listWindows } from '../../x11/window-list.js';
import { readWindowTree } from '../../x11/window-tree.js';
import { Connection } from '../../x11/xcb/connection.js';
import { Core } from '../../x11/xcb/protocol.js';
import { scaled } from '../compositor.js';
import type { SwayWindow } from './tree.js';

const PREFIX = 'x';
const POINTER_MS = 300;
const ROUNDING_PIXELS = 1.5;

export const isXwaylandPopup = (handle: WindowHandle): boolean => handle.startsWith(PREFIX);

export class Xwayland {
  private x: Connection | undefined;

  constructor(private readonly programName: (pid: number) => string) {}

  /** Topmost first. Undefined where there is no Xwayland window, or `DISPLAY` does not lead to its server. */
  popups(windows: SwayWindow[], scale: number): NativeWindow[] | undefined {
    const guests = new Map(windows.flatMap((window) => (window.xid ? [[String(window.xid), window]] : [])));
    // A connection would start Xwayland, or keep it running.
    if (guests.size === 0) return void this.close();
    const x = this.connection();
    if (!x) return undefined;
    const focus = windows.find(({ focused }) => focused)?.xid;
    const context = { focus, programName: this.programName, sameClient: x.sameClient.bind(x) };
    const tree = readWindowTree(x, false);
    // wlroots names popups among the windows that it manages.
    const loose = new Set(tree.layers.filter(({ overrideRedirect }) => overrideRedirect).map(({ id }) => id));
    const facts = tree.windows.map((each) => ({ ...each, managed: !loose.has(each.id) }));
    const listed = listWindows({ ...tree, windows: facts }, context);
    if (!listed.some(({ window }) => guests.has(window.handle))) return undefined;
    return listed
      .filter(({ facts }) => !facts.managed)
      .map(({ window }) => {
        const owner = guests.get(window.owner ?? '');
        const bounds = scaled(window.bounds, scale);
        const program = owner && { pid: owner.pid, app: owner.app };
        const place = { bounds, frame: bounds, surface: { scale } };
        return { ...window, ...program, ...place, handle: PREFIX + window.handle, owner: owner?.handle };
      });
  }

  /** Whether the pointer, just sent to `point`, reaches the popup. Xwayland hears of it only over its own windows. */
  async hasPointer(handle: WindowHandle, point: Point, scale: number): Promise<boolean> {
    for (const end = performance.now() + POINTER_MS; performance.now() < end; await sleep(1)) {
      const now = this.x?.call(Core.QueryPointer, this.x.root);
      const isThere = now && Math.hypot(now.x - point.x / scale, now.y - point.y / scale) <= ROUNDING_PIXELS;
      if (isThere && PREFIX + now.child === handle) return true;
    }
    return false;
  }

  close(): void {
    this.x?.close();
    this.x = undefined;
  }

  private connection(): Connection | undefined {
    try {
      return (this.x ??= new Connection(process.env.DISPLAY, () => (this.x = undefined)));
    } catch {
      return undefined;
    }
  }
}
