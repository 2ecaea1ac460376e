import type { Monitor } from '../../contract/display.js';
import { intersect } from '../../contract/geometry.js';
import type { Connection } from './xcb/connection.js';
import { askText, askWords } from './xcb/properties.js';
import { Core, MONITOR, monitorSize, RandR } from './xcb/protocol.js';
import { decode, records } from './xcb/wire.js';

const BASE_DPI = 96;
const ACTIVE_ONLY = 1;
const RANDR_VERSION = [1, 5];
const SCREEN_CHANGES = 1;
const MONITOR_PROPERTIES = ['_NET_WORKAREA', '_NET_CURRENT_DESKTOP', 'RESOURCE_MANAGER'];

/** The monitors, read again only after an event. It hears those that `Windows` selects on the root. */
export class Monitors {
  private readonly hasRandR: boolean;
  private known: Monitor[] | undefined;

  constructor(private readonly x: Connection) {
    this.hasRandR = x.enable(RandR.QueryVersion, RANDR_VERSION);
    if (this.hasRandR) {
      x.on(RandR.ScreenChangeNotify, () => (this.known = undefined));
      x.send(RandR.SelectInput, x.root, SCREEN_CHANGES);
    }
    x.on(Core.ConfigureNotify, ({ window }) => {
      if (window === x.root) this.known = undefined;
    });
    const watched = MONITOR_PROPERTIES.map((name) => x.atom(name));
    x.on(Core.PropertyNotify, ({ property }) => {
      if (watched.includes(property)) this.known = undefined;
    });
  }

  /** The primary one first, then from left to right. */
  list(): Monitor[] {
    this.x.sync();
    return (this.known ??= this.read());
  }

  private read(): Monitor[] {
    const { x } = this;
    const screen = x.call(Core.GetGeometry, x.root)!.rect;
    const reply = this.hasRandR ? x.call(RandR.GetMonitors, x.root, ACTIVE_ONLY) : undefined;
    const found = (reply ? records(reply.monitors, reply.count, monitorSize) : [])
      .map((record) => decode(MONITOR, record))
      .flatMap(({ name, primary, bounds }) => {
        const visible = intersect(bounds, screen);
        return visible ? [{ name: x.atomName(name), primary, bounds: visible }] : [];
      })
      .sort((a, b) => b.primary - a.primary || a.bounds.x - b.bounds.x || a.bounds.y - b.bounds.y);
    const [workspace = 0] = askWords(x, x.root, '_NET_CURRENT_DESKTOP')();
    const [left = 0, top = 0, width = 0, height = 0] = askWords(x, x.root, '_NET_WORKAREA')().slice(4 * workspace);
    // X11 has one scale for all monitors.
    const dpi = Number(/^Xft\.dpi:\s*([\d.]+)/m.exec(askText(x, x.root, 'RESOURCE_MANAGER')())?.[1]) || BASE_DPI;
    return (found.length > 0 ? found : [{ name: 'screen', bounds: screen }]).map(({ name, bounds }, index) => ({
      name,
      bounds,
      workArea: intersect(bounds, { x: left, y: top, width, height }) ?? bounds,
      scale: dpi / BASE_DPI,
      primary: index === 0,
    }));
  }
}
