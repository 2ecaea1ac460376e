import type { Desktop, Display } from '../../../native/contract/desktop.js';
import type { NativeWindow } from '../../../native/contract/display.js';
import { center, containsPoint } from '../../../native/contract/geometry.js';
import { PIXEL_BYTES } from '../../../native/frames/pixels.js';
import type { Deadline } from '../../core/deadline.js';
import { LIMITS } from '../../core/limits.js';
import { plural } from '../../core/text.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { check, failed, type Finding, ok, timed, warning } from './check.js';

const RESTART = 'Restart Deskhand. If that does not help, its log names the cause.';
const POINTER_MS = 500;
const WINDOWS_TRIED = 3;

/** Apps are named and titles never are, since the report is meant to be shared. */
const appsOf = (windows: NativeWindow[]): string => [...new Set(windows.map(({ app }) => app))].join(', ');

async function shownWindows(display: Display): Promise<NativeWindow[]> {
  return (await display.windows()).filter(
    ({ kind, state, pid }) => kind === 'normal' && ['normal', 'maximized'].includes(state) && pid !== process.pid,
  );
}

async function monitors(display: Display): Promise<Finding> {
  const list = (await display.monitors()).map(
    ({ bounds: { x, y, width, height }, scale }) => `${width}x${height} at ${x},${y} (${Math.round(scale * 100)}%)`,
  );
  if (list.length === 0) return failed('There is no monitor.', 'Attach one, or reconnect the remote session.');
  return ok(
    `${plural(list.length, 'monitor')}: ${list.join(', ')}; ${plural((await display.windows()).length, 'window')}.`,
  );
}

async function capture(display: Display): Promise<Finding> {
  const all = await display.monitors();
  const [frames, time] = await timed(() => Promise.all(all.map(({ bounds }) => display.capture(bounds))));
  const sizes = all.map(({ bounds }) => bounds.width * bounds.height * PIXEL_BYTES);
  if (frames.some(({ rgba }, index) => rgba.length !== sizes[index]))
    return failed(
      "A capture does not have its monitor's size.",
      'Set every monitor to a scale of 100%, and report this.',
    );
  const lit = frames.some(({ rgba }) =>
    rgba.some((value, index) => value > 0 && index % PIXEL_BYTES < PIXEL_BYTES - 1),
  );
  if (lit || (await shownWindows(display)).length === 0) return ok(`Captured every monitor in ${time}.`);
  return warning('Every pixel is black, though windows are open.', 'Wake the screen, or restore the remote session.');
}

/** Moves the pointer by one pixel and back. */
async function input(desktop: Desktop, deadline: Deadline): Promise<Finding> {
  const display = desktop.display(deadline);
  const obstacle = await display.inputObstacle(undefined);
  if (obstacle) return failed(obstacle, 'Put that right, and check again.');
  if (desktop.held().length > 0) return warning('Not tried: an agent holds a key or a button.', 'Check again later.');
  const from = await display.pointer();
  const isKnown = !(await display.paths()).some(({ name }) => name === 'pointer position');
  if (!isKnown) return ok('Not tried, since the pointer could not be put back.');
  const screen = (await display.monitors()).find(({ bounds }) => containsPoint(bounds, from))?.bounds;
  const to = { x: from.x + (screen && from.x > center(screen).x ? -1 : 1), y: from.y };
  await display.input([{ type: 'move', ...to }], {});
  const arrived = await deadline.poll(POINTER_MS, async () => (await display.pointer()).x === to.x);
  await display.input([{ type: 'move', ...from }], {});
  if (arrived) return ok('Moved the pointer by a pixel and back.');
  const remedy = "Leave the mouse alone and check again. In a virtual machine, turn off the host's mouse integration.";
  return warning('The pointer did not go where it was sent.', remedy);
}

async function accessibility(desktop: Desktop, deadline: Deadline): Promise<Finding> {
  const windows = (await shownWindows(desktop.display(deadline))).slice(0, WINDOWS_TRIED);
  if (windows.length === 0) return ok('No window is open, so no tree was read.');
  const read = (window: NativeWindow): Promise<number> =>
    desktop
      .accessibility(deadline)
      .tree({ window, popups: [], changed: [], maxNodes: LIMITS.treeNodes })
      .then(
        ({ nodes }) => nodes?.length ?? 0,
        () => 0,
      );
  const counts = await Promise.all(windows.map(read));
  const best = Math.max(...counts);
  if (best > 1) return ok(`Read ${plural(best, 'node')} of ${windows[counts.indexOf(best)]!.app}.`);
  return warning(
    `No tree came from ${appsOf(windows)}, so only pixels are read there.`,
    'Some apps have none. Chromium and Electron apps offer one when started with --force-renderer-accessibility.',
  );
}

async function elevation(display: Display): Promise<Finding> {
  const windows = await shownWindows(display);
  const obstacles = await Promise.all(
    windows.map(({ handle }) => display.inputObstacle(handle).catch(() => undefined)),
  );
  const closed = windows.filter((_, index) => obstacles[index]);
  if (closed.length === 0) return ok(`Input can reach every window (${windows.length} tried).`);
  const remedy = 'Start those apps without "Run as administrator", or set elevate = true.';
  return warning(`Input cannot reach ${appsOf(closed)}.`, remedy);
}

export async function desktopChecks(desktop: Desktop, trees: boolean): Promise<DoctorCheck[]> {
  const treesOff = warning('The setting has turned it off.', 'Set accessibility = true.');
  const { compositor } = desktop.advice.fallbacks;
  const remedy = compositor ? `See the compositor check. If that passes: ${RESTART}` : RESTART;
  const checks = [
    await check('display', RESTART, (deadline) => monitors(desktop.display(deadline))),
    await check('capture', remedy, (deadline) => capture(desktop.display(deadline))),
    await check('input', remedy, (deadline) => input(desktop, deadline)),
    await check('accessibility', RESTART, (deadline) => (trees ? accessibility(desktop, deadline) : treesOff)),
  ];
  if (desktop.capabilities.elevation)
    checks.push(await check('elevation', RESTART, (deadline) => elevation(desktop.display(deadline))));
  return [...checks, ...Object.entries(desktop.advice.givens ?? {}).map(([name, detail]) => ({ name, ...ok(detail) }))];
}
