import { setFlagsFromString } from 'node:v8';
import { HEAP_GROWTH_FLAG } from '../../native/broker/heap.js';
import { dataFolder } from '../core/data-folder.js';
import { messageOf } from '../core/errors.js';
import { createLog } from '../core/log-file.js';
import { startService, type Service } from '../service/index.js';
import { loadSettings } from '../settings/load.js';
import type { SettingFlags } from './setting-flags.js';
import { onStopRequest } from './stop-request.js';

const IDLE_EXIT_MS = 5 * 60_000;
const IDLE_CHECK_MS = 10_000;

/** Runs the service until a signal ends it. One that a client started also ends when nobody has used it for a while. */
export async function serve(flags: SettingFlags, onDemand: boolean): Promise<void> {
  setFlagsFromString(HEAP_GROWTH_FLAG);
  const folder = dataFolder();
  const loaded = loadSettings(folder, flags);
  const log = createLog(folder, loaded.settings.log_level);
  const starting = startService({
    ...loaded,
    folder,
    log,
    forClient: onDemand,
    terminal: onDemand ? undefined : terminal(),
  });
  const stop = (code: number): void =>
    void starting.then((service) => service.close()).finally(() => process.exit(code));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop(0));
  onStopRequest(folder, () => stop(0));
  // The library starts it with an IPC channel, so that it ends with its parent.
  process.on('disconnect', () => stop(0));
  process.on('unhandledRejection', (reason) =>
    log.error(`Unhandled: ${reason instanceof Error ? reason.stack : String(reason)}`),
  );
  const service = await starting.catch((error: unknown) => {
    if (onDemand) log.error(`Deskhand cannot start: ${messageOf(error)}`);
    throw error;
  });
  process.on('uncaughtException', (error) => {
    log.error(`Stopping after an error: ${error.stack}`);
    stop(1);
  });

  const where = service.virtualEnv ? ` on a virtual desktop (${service.virtualEnv.DISPLAY})` : '';
  log.info(`Deskhand serves MCP at ${service.url}${where}, with policy ${service.supervision.mode()}.`);
  if (onDemand) return exitWhenIdle(service, () => stop(0));
  log.info(`Its token is in ${folder.endpoint}.`);
  // The link is a credential, so it stays out of the log file.
  terminal()?.output.write(`Supervise it at ${new URL(service.url).origin}${service.supervision.consoleLink()}\n`);
}

/** Touching these streams throws where the process has none that it can use. */
function terminal(): { input: NodeJS.ReadStream; output: NodeJS.WriteStream } | undefined {
  try {
    return { input: process.stdin, output: process.stderr };
  } catch {
    return undefined;
  }
}

function exitWhenIdle({ clients, supervision }: Service, stop: () => void): void {
  let lastUse = Date.now();
  setInterval(() => {
    // A caller without a session stays a client after its last call, which must not keep the service running.
    lastUse = Math.max(
      lastUse,
      ...clients.list().map((client) => (clients.isNamed(client) ? client.lastCall : Date.now())),
    );
    if (supervision.supervised()) lastUse = Date.now();
    if (Date.now() - lastUse >= IDLE_EXIT_MS) stop();
  }, IDLE_CHECK_MS);
}
