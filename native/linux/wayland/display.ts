import type { BackendHost } from '../../contract/backend.js';
import type { DisplayBackend } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { launch } from '../system/launch.js';
import { activityOf, kill, lineage, listProcesses, processOnPort } from '../system/processes.js';
import { openBlind } from './blind.js';
import { clipboardOver, offerAgain, type Offered } from './clipboard.js';
import { type Compositor, windowIn } from './compositor.js';
import { DataControlSelections } from './data-control.js';
import { openGnome } from './gnome/index.js';
import { compositorSocket } from './session.js';
import { openSway } from './sway/index.js';
import { SwayIpc, swaySocket } from './sway/ipc.js';
import { Connection } from './wire/connection.js';
import { DataControl, Screencopy } from './wire/protocol.js';

/** Only Mutter offers this. */
const MUTTER = { name: 'gtk_shell1', version: 1 };

async function connect(host: BackendHost): Promise<Connection> {
  try {
    const wayland = new Connection(compositorSocket(process.env), (reason) => host.fail(reason));
    await wayland.sync();
    return wayland;
  } catch (error) {
    throw new DesktopError('unsupported', `This Wayland session cannot be opened: ${(error as Error).message}.`);
  }
}

/** A compositor is known by what it offers, since an MCP client may pass few variables on. */
async function openCompositor(wayland: Connection, host: BackendHost): Promise<Compositor> {
  if (wayland.offered(MUTTER).length > 0) return openGnome(host);
  const path = wayland.offered(Screencopy).length > 0 ? swaySocket(process.env, wayland.serverPid()) : undefined;
  if (path) return openSway(wayland, await SwayIpc.open(path, (reason) => host.fail(reason)), host);
  const name = JSON.stringify(process.env.XDG_CURRENT_DESKTOP || 'unknown');
  const selections = wayland.offered(DataControl).length > 0 ? new DataControlSelections(wayland, host) : undefined;
  return openBlind(() => `This Wayland desktop (${name}) has no back end: only sway and GNOME have one.`, selections);
}

export async function openDisplay(host: BackendHost): Promise<DisplayBackend> {
  const wayland = await connect(host);
  const { selections, beforeLaunch, ...compositor } = await openCompositor(wayland, host);
  const { leave, ...clipboard } = clipboardOver(selections);
  return {
    ...compositor,
    ...clipboard,
    paths: async () => [
      ...(await compositor.paths()),
      { name: 'covered windows', using: "the screen's pixels", fallback: "the compositor gives no window's own" },
      { name: "person's input", using: 'nothing', fallback: 'the compositor does not tell of it' },
    ],
    focusedWindow: async () => (await compositor.windows()).find(({ focused }) => focused)?.handle,
    // Only the compositor can ping a window.
    responds: async (handle) =>
      activityOf(windowIn(await compositor.windows(), handle).pid).state === 'suspended' ? false : undefined,
    async excludeWindows(handles) {
      if (handles.length > 0) throw new DesktopError('unsupported', 'Wayland cannot keep a window out of captures.');
    },
    grabWindow: async () => undefined,
    personIdleMs: async () => undefined,
    lastPressInjected: async () => undefined,

    async launch(request) {
      await beforeLaunch?.();
      return launch(request);
    },
    processes: async () => listProcesses(),
    lineage: async (pid) => lineage(pid),
    processOnPort: async (port) => processOnPort(port),
    kill: async (pid, force) => kill(pid, force),

    recover: (remembered) => offerAgain(selections, remembered as Offered),
    close: () => leave().finally(() => compositor.close().finally(() => wayland.close())),
  };
}
