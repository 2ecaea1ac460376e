import { existsSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { BackendHost } from '../../../contract/backend.js';
import type { Monitor, NativeWindow, WindowHandle } from '../../../contract/display.js';
import { enclose, type Point, type Rect, sameRect } from '../../../contract/geometry.js';
import { openBlind } from '../blind.js';
import { comesTrue, type Compositor, programNames, scaled, type Selections, windowIn } from '../compositor.js';
import { Devices, withModifiersUpFirst } from '../input.js';
import { ScreenCopy } from '../screen-copy.js';
import { compositorSocket } from '../session.js';
import { extensionFolder } from './install.js';
import { ShellLink } from './link.js';

/** Of the requests and answers. The extension states its own. */
const PROTOCOL = 1;
const INSTALL = 'Run "deskhand gnome-extension", then log out and in again.';
const NOT_RUNNING =
  "Deskhand's GNOME extension is installed, but not running. Log out and in again, and see that it is on in the Extensions app.";

/** The extension counts in the stage's units, of which each is `scale` pixels. */
interface Screens {
  scale: number;
  monitors: Monitor[];
}
type ShellWindow = Omit<NativeWindow, 'app' | 'frame' | 'surface'> & { buffer: Rect; appScale: number };

export async function openGnome(host: BackendHost): Promise<Compositor> {
  const path = `${compositorSocket(process.env)}.deskhand`;
  const link = await ShellLink.open(path, () => host.fail('The GNOME extension has stopped.')).catch(() => undefined);
  if (link && (await link.ask<number>('protocol')) === PROTOCOL) return overLink(link, host);
  link?.close();
  // The next broker finds the extension.
  watch(dirname(path), (_, file) => file === basename(path) && host.fail('The GNOME extension has started.')).unref();
  if (link) return openBlind(() => `Deskhand's GNOME extension is of another version. ${INSTALL}`);
  return openBlind(() =>
    existsSync(extensionFolder()) ? NOT_RUNNING : `GNOME needs Deskhand's extension. ${INSTALL}`,
  );
}

function selectionsOver(link: ShellLink): Selections {
  return {
    types: (selection) => link.ask('selectionTypes', selection),
    fetch: async (selection, type) => Buffer.from(await link.ask<string>('fetchSelection', selection, type), 'base64'),
    offer(selection, formats) {
      const entries = [...formats].map(([type, data]) => [type, Buffer.from(data).toString('base64')]);
      return link.ask('offerSelection', selection, entries);
    },
    fetches: async (selection) => (await link.ask<number | null>('selectionFetches', selection)) ?? undefined,
    owns: () => link.ask<boolean>('ownsClipboard'),
  };
}

function overLink(link: ShellLink, host: BackendHost): Compositor {
  const screen = new ScreenCopy();
  const devices = new Devices();
  const programName = programNames();
  const screens = (): Promise<Screens> => link.ask('screens');
  const toStage = async ({ x, y }: Point): Promise<Point> => {
    const { scale } = await screens();
    return { x: x / scale, y: y / scale };
  };
  let painting: Promise<unknown> = Promise.resolve();

  async function windows(): Promise<NativeWindow[]> {
    const [{ scale }, listed] = await Promise.all([screens(), link.ask<ShellWindow[]>('windows')]);
    return listed.map(({ buffer, appScale, ...window }) => {
      const bounds = scaled(window.bounds, scale);
      const surface = { scale: appScale, buffer: scaled(buffer, scale) };
      return { ...window, app: programName(window.pid), bounds, frame: bounds, surface };
    });
  }

  const comesTo = (handle: WindowHandle, holds: (window: NativeWindow) => boolean): Promise<boolean> =>
    comesTrue(async () => holds(windowIn(await windows(), handle)), host.signal());

  async function paint(): Promise<void> {
    const { scale, monitors } = await screens();
    const whole = screen.cover(scaled(enclose(monitors.map(({ bounds }) => bounds)), scale));
    try {
      const pieces = await link.ask<{ area: Rect; png: string }[]>('changes', whole);
      const { default: sharp } = await import('sharp');
      for (const { area, png } of pieces) {
        const bounds = scaled(area, scale);
        const sized = sharp(Buffer.from(png, 'base64')).resize(bounds.width, bounds.height, { fit: 'fill' });
        const bgra = await sized.ensureAlpha().raw().toBuffer();
        for (let at = 0; at < bgra.length; at += 4) {
          const red = bgra[at]!;
          bgra[at] = bgra[at + 2]!;
          bgra[at + 2] = red;
        }
        screen.paint({ bounds, bgra }, bounds);
      }
    } catch (error) {
      // The extension does not tell of those changes again.
      screen.cover(enclose([]));
      throw error;
    }
  }

  return {
    selections: selectionsOver(link),
    paths: async () =>
      ['compositor', 'capture', 'input', 'windows'].map((name) => ({ name, using: 'the GNOME extension' })),
    async monitors() {
      const { scale, monitors } = await screens();
      return monitors.map((each) => ({
        ...each,
        bounds: scaled(each.bounds, scale),
        workArea: scaled(each.workArea, scale),
      }));
    },
    windows,
    windowAt: async (point) => (await link.ask<WindowHandle | null>('windowAt', await toStage(point))) ?? undefined,
    async focusWindow(handle) {
      const target = windowIn(await windows(), handle);
      const top = target.kind === 'menu' ? (target.owner ?? handle) : handle;
      await link.ask('focus', top);
      return comesTo(top, ({ focused }) => focused);
    },
    async setWindowState(handle, state) {
      await link.ask('setState', handle, state);
      await comesTo(handle, (window) => window.state === state);
    },
    async setWindowBounds(handle, bounds) {
      await link.ask('setBounds', handle, scaled(bounds, 1 / (await screens()).scale));
      await comesTo(handle, (window) => sameRect(window.bounds, bounds));
    },
    closeWindow: (handle) => link.ask('close', handle),
    inputObstacle: async () => (await link.ask<string | null>('obstacle')) ?? undefined,
    async pointer() {
      const [{ scale }, { x, y }] = await Promise.all([screens(), link.ask<Point>('pointer')]);
      return { x: Math.floor(x * scale), y: Math.floor(y * scale) };
    },
    catchUp: () => (painting = painting.then(paint, paint)),
    grab: (region) => screen.grab(region),
    damage: () => screen.damage(),
    async send(events) {
      const { scale } = await screens();
      const onStage = devices
        .translate(events)
        .map((event) => (event.type === 'move' ? { ...event, x: event.x / scale, y: event.y / scale } : event));
      // Mutter grants an app a menu only while the last key to go up is the last that went down.
      await link.ask('send', withModifiersUpFirst(onStage));
    },
    close: async () => link.close(),
  };
}
