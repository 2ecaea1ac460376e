import type { Command } from 'commander';
import { type DataFolder, dataFolder } from '../core/data-folder.js';
import { withDeadline } from '../core/deadline.js';
import { UserError } from '../core/errors.js';
import { isAlive } from '../core/process.js';
import { type Endpoint, readEndpoint, runningService } from './endpoint-file.js';
import { requestStop } from './stop-request.js';

const STOP_MS = 20_000;

const print = (text: string): void => void process.stdout.write(`${text}\n`);

function placeOf({ virtual, headless }: Endpoint, { home }: DataFolder): string {
  if (headless) return `a private desktop, since it found no screen; files are kept in ${home}`;
  return virtual ? 'a private desktop, whose home folder is deleted when it stops' : 'your screen';
}

async function status({ json }: { json?: boolean }): Promise<void> {
  const folder = dataFolder();
  const service = await runningService(folder);
  if (!service) process.exitCode = 1;
  if (json) {
    const { url, pid, policy, virtual, tools } = service ?? {};
    return print(JSON.stringify({ running: !!service, url, pid, policy, virtual, tools, folder: folder.path }));
  }
  if (!service) return print(absence(folder));
  print(`Deskhand is running (pid ${service.pid}) at ${service.url}`);
  print(`Policy:      ${service.policy}`);
  print(`Works on:    ${placeOf(service, folder)}`);
  print(`Data folder: ${folder.path}`);
}

function absence(folder: DataFolder): string {
  const silent = readEndpoint(folder);
  return silent
    ? `Deskhand does not answer at ${silent.url}. Its process was ${silent.pid}.`
    : `Deskhand is not running with the data folder ${folder.path}.`;
}

/** Resolves once the service has put everything right and ended. */
export async function stopService(folder: DataFolder, { pid }: Endpoint): Promise<void> {
  requestStop(folder, pid);
  const stopped = await withDeadline(2 * STOP_MS, (deadline) => deadline.poll(STOP_MS, async () => !isAlive(pid)));
  if (!stopped) throw new UserError(`The service that is running (process ${pid}) does not stop.`);
}

async function stop(): Promise<void> {
  const folder = dataFolder();
  const service = await runningService(folder);
  if (!service && readEndpoint(folder)) throw new UserError(absence(folder));
  if (!service) return print(absence(folder));
  await stopService(folder, service);
  print("Deskhand has stopped. A client's next call starts it again; `deskhand pause` holds agents back.");
}

export function addServiceCommands(program: Command): void {
  program
    .command('status')
    .description('say whether the service runs, and how; exits with 1 if it does not')
    .option('--json', 'one JSON object')
    .action(status);
  program.command('stop').description('stop the service or the tray app').action(stop);
}
