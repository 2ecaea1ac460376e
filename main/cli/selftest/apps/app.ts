import { readFileSync } from 'node:fs';
import type { WindowInfo } from '../../../library/types.js';
import type { Bench } from '../bench.js';
import { Failed, Skipped } from '../endings.js';

/** A program and its arguments. */
export type Command = [string, ...string[]];

export interface Choices {
  win32?: Command[];
  linux?: Command[];
  /** A part of the window's title. Without it, the window is the one that the launch gives. */
  title?: string;
  /** Its process is the check's alone, and may be ended if its window does not close. */
  alone?: boolean;
}

export interface App {
  command: string;
  window: string;
}

const START_MS = 45_000;
const CLOSE_MS = 5000;

/** Empty while the app has yet to write it. */
export function contentOf(path: string): string {
  try {
    return readFileSync(path, 'utf8')
      .replace(/^\uFEFF/, '')
      .replaceAll('\r\n', '\n');
  } catch {
    return '';
  }
}

/** A window or a process that was there before the check is the person's, and is left alone. */
async function close(bench: Bench, { id, pid }: WindowInfo, before: WindowInfo[], alone: boolean): Promise<void> {
  const isGone = async (): Promise<boolean> => (await bench.windows(id)).length === 0;
  if (before.some((each) => each.id === id) || (await isGone())) return;
  await bench.try('close_window', { window: id });
  const mayEnd = alone && pid > 0 && !before.some((each) => each.pid === pid);
  if (mayEnd && !(await isGone())) await bench.try('kill_process', { pid, force: true });
  await bench.expect(isGone, 'Its window did not close.', CLOSE_MS);
}

/** Starts the first that is installed. Its window is closed when the check ends. */
export async function openApp(bench: Bench, { title, alone = false, ...choices }: Choices): Promise<App> {
  const commands = (process.platform === 'win32' ? choices.win32 : choices.linux) ?? [];
  const before = await bench.windows();
  for (const [command, ...args] of commands) {
    const launched = await bench.try('launch_app', { command, args, cwd: bench.parts.scratch, timeout_ms: START_MS });
    if (launched.error === 'not_found') continue;
    if (launched.error) throw new Failed(`launch_app answered ${launched.error} for ${command}.`);
    const titled = async (): Promise<WindowInfo | undefined> => (await bench.windows(title))[0];
    const window = title === undefined ? launched.windows[0] : await bench.comes(titled, START_MS);
    // Without the document, the window may be the app's own question, or a stranger's.
    if (!window) bench.defer(() => bench.try('finish'));
    if (!window) throw new Failed(`${command} showed no window.`);
    bench.defer(() => close(bench, window, before, alone));
    return { command, window: window.id };
  }
  throw new Skipped(`Not installed: ${commands.map(([command]) => command).join(', ')}.`);
}
