import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { runningService } from '../cli/endpoint-file.js';
import { stopService } from '../cli/service-commands.js';
import type { DataFolder } from '../core/data-folder.js';
import { UserError } from '../core/errors.js';
import { built } from '../core/installation.js';
import type { ElectronApi } from './electron.js';

const BUTTONS = ['Take over', 'Open its console', 'Cancel'];
const [TAKE_OVER, OPEN_CONSOLE, CANCEL] = BUTTONS.keys();

/**
 * Whether the tray app may start its service. One that is already running cannot be joined: the overlay and the
 * prompt are closed to agents because they are the service's own windows. Started unseen, the app gives way.
 */
export async function clearTheWay(
  { dialog, shell }: ElectronApi,
  folder: DataFolder,
  hidden: boolean,
): Promise<boolean> {
  const running = await runningService(folder);
  if (!running) return true;
  if (hidden) return false;
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: 'Deskhand',
    message: 'Deskhand is already running without its tray app.',
    detail: `Taking over stops that service (process ${running.pid}) and ends its calls in progress. Its clients connect again.`,
    buttons: BUTTONS,
    defaultId: TAKE_OVER,
    cancelId: CANCEL,
    noLink: true,
  });
  if (response === OPEN_CONSOLE) await shell.openExternal(await consoleLink());
  if (response === TAKE_OVER) await stop(folder);
  return response === TAKE_OVER;
}

/** It is looked up afresh, since it may have ended while the person was deciding. */
async function stop(folder: DataFolder): Promise<void> {
  const running = await runningService(folder);
  if (running) await stopService(folder, running);
}

async function consoleLink(): Promise<string> {
  const command = spawn(process.execPath, [built('cli.js'), 'console'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  const [link, problem] = await Promise.all([text(command.stdout), text(command.stderr)]);
  if (!link.trim().startsWith('http://')) throw new UserError(problem.trim());
  return link.trim();
}
