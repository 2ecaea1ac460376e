import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startApart } from '../../native/host.js';
import type { DataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { messageOf, UserError } from '../core/errors.js';
import { built } from '../core/installation.js';
import { isAlive } from '../core/process.js';
import { SETTING_NAMES, variableOf } from '../settings/load.js';
import { runningService, type Endpoint } from './endpoint-file.js';
import type { SettingFlags } from './setting-flags.js';
import { REPORT_VARIABLE, RIVAL } from './start-report.js';
import { type Command, trayAppCommand } from './tray-app.js';

const START_MS = 45_000;
/** What was started may have exited because another, which is starting or stopping, holds the data folder. */
const RIVAL_MS = 20_000;
const AGAIN_MS = 500;
const FOLDER_VARIABLES = [variableOf('baselines'), variableOf('ocr_models')];

/** The settings of a command, as variables for a service that runs in another folder. */
export function settingVariables(flags: SettingFlags): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const name of SETTING_NAMES) {
    const variable = variableOf(name);
    const value = flags[name] === undefined ? process.env[variable] : `${flags[name] as string}`;
    if (value) variables[variable] = FOLDER_VARIABLES.includes(variable) ? resolve(value) : value;
  }
  return variables;
}

/** Starts the tray app or, if there is none or it fails, a service that ends when it is idle. Waits until one answers. */
export async function startDetached(
  folder: DataFolder,
  flags: SettingFlags,
  virtual: boolean,
  tray = virtual ? undefined : trayAppCommand(),
): Promise<Endpoint> {
  const output = join(folder.path, `start-${process.pid}.txt`);
  const env = { ...process.env, ...settingVariables(flags), DESKHAND_DATA_DIR: folder.path, [REPORT_VARIABLE]: output };
  // The service outlives the client, and must not keep its project's folder in use.
  const cwd = existsSync(homedir()) ? homedir() : folder.path;
  const started = Date.now();
  const answer = (ms: number, hasEnded: () => boolean): Promise<Endpoint | boolean | undefined> =>
    withDeadline(2 * ms, (deadline) => deadline.poll(ms, async () => (await runningService(folder)) ?? hasEnded()));

  /** The service, or why the program ended without one. */
  async function attempt(program: Command, hasWindows: boolean): Promise<Endpoint | string> {
    writeFileSync(output, '', { mode: 0o600 });
    const variables = { ...env, ELECTRON_RUN_AS_NODE: hasWindows ? undefined : '1' };
    const pid = await startApart({ ...program, env: variables, cwd, output, hasWindows }).catch(messageOf);
    if (typeof pid === 'string') return pid;
    const found = await answer(START_MS, () => !isAlive(pid));
    if (typeof found === 'object') return found;
    if (!found) throw new UserError(`The service did not start. See ${folder.log}.`);
    return causeIn(output);
  }

  try {
    let result = tray && (await attempt(tray, true));
    if (typeof result === 'string' && result.includes(RIVAL)) {
      const rival = await answer(RIVAL_MS, () => false);
      if (typeof rival === 'object') result = rival;
    } else if (typeof result === 'string') {
      process.stderr.write(`deskhand: The tray app did not start, so the service runs without it. ${result}\n`);
    }
    while (typeof result !== 'object') {
      result = await attempt({ command: process.execPath, args: [built('cli.js'), 'serve', '--on-demand'] }, false);
      if (typeof result === 'object') break;
      if (!result.includes(RIVAL) || Date.now() - started > RIVAL_MS)
        throw new UserError(result || `The service did not start. See ${folder.log}.`);
      await sleep(AGAIN_MS);
      result = await runningService(folder);
    }
    return result;
  } finally {
    rmSync(output, { force: true, maxRetries: 5 });
  }
}

/** Deskhand's own last word, or else the system's. */
function causeIn(file: string): string {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return (lines.findLast((line) => line.startsWith('deskhand: ')) ?? lines.at(-1)!).replace(/^deskhand: /, '');
}
