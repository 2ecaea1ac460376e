import type { BackendHost } from '../../../contract/backend.js';
import type { NativeWindow, WindowHandle } from '../../../contract/display.js';
import { DesktopError } from '../../../contract/errors.js';
import { containsPoint, sameRect } from '../../../contract/geometry.js';
import { WindowDetails } from '../accessible/window-details.js';
import { comesTrue, type Compositor, programNames, scaled, windowIn } from '../compositor.js';
import { DataControlSelections } from '../data-control.js';
import type { Connection } from '../wire/connection.js';
import { Capture } from './capture.js';
import { HitTest } from './hit-test.js';
import type { SwayIpc } from './ipc.js';
import { type Layout, layoutOf } from './tree.js';
import { VirtualInput } from './virtual-input.js';
import { isXwaylandPopup, Xwayland } from './xwayland.js';

const NO_FOCUS = 'A screen locker or a launcher has the keyboard.';

export function openSway(wayland: Connection, ipc: SwayIpc, host: BackendHost): Compositor {
  const capture = new Capture(wayland);
  const input = new VirtualInput(wayland);
  const programName = programNames();
  const hitTest = new HitTest(ipc, input);
  const xwayland = new Xwayland(programName);
  const layout = async (): Promise<Layout> => layoutOf(await ipc.tree(), programName);
  const catchUp = async (): Promise<void> => capture.catchUp(await layout());
  const details = new WindowDetails(process.env, () => catchUp().then(() => capture.screen.frame));
  const windows = async (): Promise<NativeWindow[]> => {
    const { windows: listed, scale } = await layout();
    return details.complete(listed, xwayland.popups(listed, scale));
  };
  const now = async (handle: WindowHandle): Promise<NativeWindow> => windowIn((await layout()).windows, handle);
  const comesTo = (handle: WindowHandle, holds: (window: NativeWindow) => boolean): Promise<boolean> =>
    comesTrue(async () => holds(await now(handle)), host.signal());
  const command = async (handle: WindowHandle, text: string): Promise<void> =>
    ipc.command(`[con_id=${(await now(handle)).handle}] ${text}`);

  return {
    selections: new DataControlSelections(wayland, host),
    beforeLaunch: () => input.takeSeat(),
    paths: async () => [
      { name: 'compositor', using: 'sway' },
      { name: 'capture', using: 'wlr-screencopy' },
      { name: 'input', using: 'a virtual pointer and keyboard' },
      { name: 'windows', using: "sway's IPC, and AT-SPI for menus and dialogs" },
      { name: 'pointer position', using: 'where it was last sent' },
    ],
    monitors: async () =>
      (await layout()).outputs.map(({ name, bounds, workArea, scale, primary }) => ({
        name,
        bounds,
        workArea,
        scale,
        primary,
      })),
    windows,
    async windowAt(point) {
      const shown = (await windows()).filter(({ state }) => state === 'normal' || state === 'maximized');
      return shown.find(({ frame }) => containsPoint(frame, point))?.handle;
    },
    async focusWindow(handle) {
      const target = windowIn(await windows(), handle);
      const top = target.kind === 'menu' ? (target.owner ?? handle) : handle;
      await command(top, 'focus');
      return comesTo(top, ({ focused }) => focused);
    },
    async setWindowState(handle, state) {
      const from = (await now(handle)).state;
      if (from === state) return;
      if (from === 'minimized') await command(handle, 'scratchpad show');
      // sway has no such states. The scratchpad hides a window, and full screen enlarges one.
      const commands = { minimized: 'move scratchpad', maximized: 'fullscreen enable', normal: 'fullscreen disable' };
      await command(handle, commands[state]);
      await comesTo(handle, (window) => window.state === state);
    },
    async setWindowBounds(handle, wanted) {
      await command(handle, 'fullscreen disable, floating enable');
      const { bounds, frame, surface } = await now(handle);
      const [width, height] = [wanted.width + frame.width - bounds.width, wanted.height + frame.height - bounds.height];
      const outer = { x: wanted.x + frame.x - bounds.x, y: wanted.y + frame.y - bounds.y, width, height };
      const to = scaled(outer, 1 / surface!.scale);
      await command(handle, `resize set ${to.width} px ${to.height} px, move absolute position ${to.x} ${to.y}`);
      await comesTo(handle, (window) => sameRect(window.bounds, wanted));
    },
    closeWindow: (handle) => command(handle, 'kill'),
    inputObstacle: async () => ((await layout()).hasFocus ? undefined : NO_FOCUS),
    pointer: async () => input.position((await layout()).desktop),
    catchUp,
    grab: (region) => capture.screen.grab(region),
    damage: () => capture.screen.damage(),
    async confirmReach(point, handle) {
      // While a button is down, sway gives everything to what was pressed.
      if (input.holdsButton()) return;
      const { desktop, scale } = await layout();
      const isOnWindow = await hitTest.findsWindow(point, desktop);
      if (isXwaylandPopup(handle) ? await xwayland.hasPointer(handle, point, scale) : isOnWindow) return;
      throw new DesktopError(
        'obscured',
        `${point.x},${point.y} lies under a panel, a notification or a launcher. Wait until that has gone, or move the window.`,
      );
    },
    send: async (events) => input.send(events, (await layout()).desktop),
    async close() {
      details.close();
      xwayland.close();
      ipc.close();
    },
  };
}
