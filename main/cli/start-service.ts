import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { DataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { UserError } from '../core/errors.js';
import { built } from '../core/installation.js';
import { SETTING_NAMES, variableOf } from '../settings/load.js';
import { runningService, type Endpoint } from './endpoint-file.js';
import type { SettingFlags } from './setting-flags.js';
import { trayAppCommand } from './tray-app.js';

const START_MS = 45_000;
/** The service that was started may have exited because another, which is starting or stopping, holds the data folder. */
const RIVAL_MS = 20_000;
const AGAIN_MS = 500;

/** Starts the tray app, or else a service that ends when it is idle, and waits until one answers. */
export async function startDetached(folder: DataFolder, flags: SettingFlags, virtual: boolean): Promise<Endpoint> {
  const env: NodeJS.ProcessEnv = { ...process.env, DESKHAND_DATA_DIR: folder.path, ELECTRON_RUN_AS_NODE: '1' };
  for (const name of SETTING_NAMES) if (flags[name] !== undefined) env[variableOf(name)] = `${flags[name] as string}`;
  const tray = virtual ? undefined : trayAppCommand();
  if (tray) delete env.ELECTRON_RUN_AS_NODE;
  const { command, args } = tray ?? { command: process.execPath, args: [built('cli.js'), 'serve', '--on-demand'] };

  const output = join(folder.path, `start-${process.pid}.txt`);
  const started = Date.now();
  let ended: { time: number; why: string } | undefined;
  const launch = (): void => {
    ended = undefined;
    const descriptor = openSync(output, 'w', 0o600);
    spawn(command, args, { env, detached: true, windowsHide: !tray, stdio: ['ignore', 'ignore', descriptor] })
      .on('error', (error) => (ended = { time: Date.now(), why: error.message }))
      .on('exit', () => (ended = { time: Date.now(), why: lastLine(output) }))
      .unref();
    closeSync(descriptor);
  };
  /** Whether there is still something to wait for. */
  const keepTrying = (): boolean => {
    if (!ended) return true;
    // A second tray app would only bring up the first one's console.
    if (tray) return Date.now() - ended.time < RIVAL_MS;
    if (!ended.why.includes('already running') || Date.now() - started > RIVAL_MS) return false;
    if (Date.now() - ended.time > AGAIN_MS) launch();
    return true;
  };

  launch();
  const found = await withDeadline(2 * START_MS, (deadline) =>
    deadline.poll(START_MS, async () => (await runningService(folder)) ?? !keepTrying()),
  );
  try {
    rmSync(output, { force: true });
  } catch {
    // Windows keeps a file that the service still has open.
  }
  if (typeof found === 'object') return found;
  throw new UserError(ended?.why || `The service did not start. See ${folder.log}.`);
}

function lastLine(file: string): string {
  try {
    return readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .at(-1)!
      .replace(/^deskhand: /, '');
  } catch {
    return '';
  }
}
