import type { BackendHost } from '../../contract/backend.js';
import type { DisplayBackend, PathStatus, SavedClipboard } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { Capture } from './capture.js';
import { Clipboard } from './clipboard.js';
import { Devices } from './devices.js';
import { rootIsReadable } from './images.js';
import { sendInput } from './input.js';
import { Keyboard, type KeyboardChanges } from './keyboard.js';
import { launch } from '../system/launch.js';
import { Monitors } from './monitors.js';
import { kill, lineage, listProcesses, processOnPort } from '../system/processes.js';
import { Responsiveness } from './responsiveness.js';
import { WindowControl } from './window-control.js';
import { Windows } from './windows.js';
import { Connection } from './xcb/connection.js';
import { Core, Test } from './xcb/protocol.js';
import { WAYLAND_ADVICE } from './xcb/setup.js';

interface Remembered {
  keyboard?: KeyboardChanges;
  clipboard?: SavedClipboard;
  primary?: SavedClipboard;
}

const TRUE_COLOUR_DEPTHS = [24, 32];
const NO_XTEST = 'The X server lacks the XTEST extension, so no input can be sent.';
const NO_PIDS = "the X server cannot see this machine's processes";

export async function openDisplay(host: BackendHost): Promise<DisplayBackend> {
  const connect = (): Connection => new Connection(process.env.DISPLAY, (reason) => host.fail(reason));
  const x = connect();
  const obstacle = obstacleOf(x);
  if (obstacle) {
    x.close();
    throw new DesktopError('unsupported', obstacle);
  }

  let remembered: Remembered = {};
  const remember = (change: Remembered): void => host.remember((remembered = { ...remembered, ...change }));
  const monitors = new Monitors(x);
  const windows = new Windows(x);
  const control = new WindowControl(x, windows);
  const responsiveness = new Responsiveness(x, windows);
  const capture = new Capture(x, windows, responsiveness);
  const devices = new Devices(x);
  const keyboard = new Keyboard(x, { devices, windows, responsiveness }, (changes) => remember({ keyboard: changes }));
  const selections = {
    clipboard: new Clipboard(connect(), 'CLIPBOARD', (clipboard) => remember({ clipboard })),
    primary: new Clipboard(connect(), 'PRIMARY', (primary) => remember({ primary })),
  };

  return {
    paths: async () => [...capture.paths(), ...sessionPaths(x, windows, devices)],
    monitors: async () => monitors.list(),
    windows: async () => windows.list().map(({ window }) => window),
    windowAt: async (point) => windows.at(point)?.window.handle,
    focusedWindow: async () => windows.focused()?.window.handle,
    focusWindow: (handle) => control.focus(handle, host.signal()),
    setWindowState: (handle, state) => control.setState(handle, state, host.signal()),
    setWindowBounds: (handle, bounds) => control.setBounds(handle, bounds, host.signal()),
    closeWindow: async (handle) => control.close(handle),
    responds: (handle, timeoutMs) => responsiveness.responds(handle, timeoutMs, host.signal()),
    async inputObstacle() {
      if (!x.supports(Test.FakeInput)) return NO_XTEST;
      const locker = windows.screenLocker();
      return locker && `The screen is locked by ${JSON.stringify(locker)}.`;
    },
    async excludeWindows(handles) {
      windows.exclude(handles);
      await capture.setExcluding(handles.length > 0, host.signal());
    },
    async pointer() {
      const position = x.call(Core.QueryPointer, x.root)!;
      return { x: position.x, y: position.y };
    },
    lastPressInjected: async () => undefined,
    personIdleMs: async () => devices.personIdleMs(),

    readClipboard: (selection = 'clipboard') => selections[selection].read(host.signal()),
    writeClipboard: async (text, selection = 'clipboard') => selections[selection].write(text),
    saveClipboard: (selection = 'clipboard') => selections[selection].save(host.signal()),
    restoreClipboard: async (saved, selection = 'clipboard') => selections[selection].restore(saved),
    clipboardFetches: async (selection = 'clipboard') => selections[selection].fetches(),
    ownsClipboard: async () => selections.clipboard.isOwned(),

    launch,
    processes: async () => listProcesses(),
    lineage: async (pid) => lineage(pid),
    processOnPort: async (port) => processOnPort(port),
    kill: async (pid, force) => kill(pid, force),

    grab: (region) => capture.grab(region),
    grabWindow: (handle) => capture.grabWindow(handle, host.signal()),
    damage: () => capture.damage(),
    send: (events) => sendInput(x, keyboard, events, host.signal()),
    async recover(state) {
      // Until each part is put right, the next broker must hear of it too.
      remembered = { ...(state as Remembered | undefined) };
      if (remembered.keyboard) keyboard.recover(remembered.keyboard);
      if (remembered.clipboard) selections.clipboard.recover(remembered.clipboard);
      if (remembered.primary) selections.primary.recover(remembered.primary);
    },
    async close() {
      keyboard.close();
      capture.close();
      x.close();
      await selections.primary.close();
      await selections.clipboard.close();
    },
  };
}

function obstacleOf(x: Connection): string | undefined {
  // XWayland has named itself with an extension only since version 23.
  if (x.supports({ extension: 'XWAYLAND' }) || !rootIsReadable(x)) return WAYLAND_ADVICE;
  if (TRUE_COLOUR_DEPTHS.includes(x.setup.depth)) return undefined;
  return `The X display has a colour depth of ${x.setup.depth} bits. Deskhand needs 24.`;
}

function sessionPaths(x: Connection, windows: Windows, devices: Devices): PathStatus[] {
  const path = (name: string, works: boolean, using: string, instead: string, fallback: string): PathStatus =>
    works ? { name, using } : { name, using: instead, fallback };
  return [
    path('input', x.supports(Test.FakeInput), 'XTest', 'nothing', 'the X server lacks the XTEST extension'),
    path('windows', windows.current().hasWindowManager, 'EWMH', 'the window tree', 'no EWMH window manager is running'),
    path('process ids', windows.pidsFromServer, 'X-Resource', '_NET_WM_PID', NO_PIDS),
    path("person's input", devices.available, 'XInput 2', 'nothing', 'the X server lacks XInput 2'),
  ];
}
