import type { BackendHost } from '../contract/backend.js';
import type { DisplayBackend } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import { user32 } from './api/windows.tables.js';
import { GdiCapture } from './capture.js';
import { ownsClipboard, readClipboard, restoreClipboard, saveClipboard, writeClipboard } from './clipboard.js';
import { dpiPath, usePhysicalPixels } from './dpi.js';
import { FastCapture } from './fast/fast-capture.js';
import { existing } from './hwnd.js';
import { InputOrigin } from './input-origin.js';
import { Input, pointerPosition } from './input.js';
import { launch } from './launch.js';
import { answers } from './messages.js';
import { listMonitors } from './monitors.js';
import { inputObstacle } from './obstacles.js';
import { lineage, listProcesses, processOnPort, requireRunning, terminate } from './processes.js';
import { closeWindow, focusWindow, setWindowBounds, setWindowState } from './window-control.js';
import { WindowList } from './windows.js';

function kill(pid: number, force: boolean, windows: WindowList): void {
  requireRunning(pid);
  if (force) return terminate(pid);
  // Windows has no signal that asks a process to end.
  const main = windows.list().filter((window) => window.pid === pid && window.owner === undefined);
  if (main.length === 0) throw new DesktopError('unsupported', `Process ${pid} has no window to close. Pass force.`);
  for (const { handle } of main) closeWindow(Number(handle));
}

export async function openDisplay(host: BackendHost): Promise<DisplayBackend> {
  usePhysicalPixels();
  const capture = new FastCapture(new GdiCapture(), host.options);
  const windows = new WindowList();
  const input = new Input();
  const origin = new InputOrigin();
  return {
    paths: async () => [
      await dpiPath(),
      ...(await capture.paths()),
      { name: 'input', using: 'SendInput' },
      origin.path(),
    ],
    monitors: async () => listMonitors(),
    windows: async () => windows.list(),
    windowAt: async (point) => windows.at(point),
    focusedWindow: async () => windows.focused(),
    excludeWindows: async (handles) => windows.exclude(handles),
    focusWindow: async (handle) => focusWindow(existing(handle)),
    setWindowState: async (handle, state) => setWindowState(existing(handle), state),
    setWindowBounds: async (handle, bounds) => setWindowBounds(existing(handle), bounds),
    closeWindow: async (handle) => closeWindow(existing(handle)),
    responds: async (handle, timeoutMs) => answers(existing(handle), timeoutMs),

    grab: (region) => capture.grab(region),
    grabWindow: (handle) => capture.grabWindow(handle),
    damage: () => capture.damage(),

    inputObstacle: async (handle) => inputObstacle(handle ? existing(handle) : user32.GetForegroundWindow()),
    send: (events) => input.send(events, host.signal()),
    pointer: async () => pointerPosition(),
    personIdleMs: async () => origin.personIdleMs(),
    lastPressInjected: async () => origin.lastPressInjected(),

    readClipboard,
    writeClipboard,
    saveClipboard,
    restoreClipboard,
    ownsClipboard,
    clipboardFetches: async () => undefined,

    launch,
    processes: async () => listProcesses(),
    lineage: async (pid) => lineage(pid, listProcesses()),
    processOnPort: async (port) => processOnPort(port),
    kill: async (pid, force) => kill(pid, force, windows),

    // Unicode input needs no change to the keyboard, and the clipboard lives in the system, so nothing is left over.
    recover: async () => undefined,
    close: async () => {
      origin.close();
      capture.close();
    },
  };
}
