import { runningService } from '../cli/endpoint-file.js';
import { dataFolder } from '../core/data-folder.js';
import { Session } from './session.js';
import { Connection } from './connection.js';
import { Desktop } from './desktop.js';
import { startPrivateService, type ServiceOptions } from './private-service.js';
import { DeskhandError, type DesktopOptions } from './types.js';

export interface ConnectOptions extends DesktopOptions {
  /** The data folder of the service. By default `DESKHAND_DATA_DIR`, or the platform's usual one. */
  dataDir?: string;
  /** Its MCP address and token, for one that has no data folder here. */
  endpoint?: { url: string; token: string };
}

export type LaunchOptions = DesktopOptions & ServiceOptions;

const DEFAULT_NAME = 'library';

/** Joins a running service. Expectations and baselines need its `qa` tools. */
export async function connect(options: ConnectOptions = {}): Promise<Desktop> {
  let { endpoint } = options;
  if (!endpoint) {
    const folder = dataFolder(options.dataDir === undefined ? process.env : { DESKHAND_DATA_DIR: options.dataDir });
    endpoint = await runningService(folder);
    if (!endpoint)
      throw new DeskhandError(
        'not_found',
        `No Deskhand runs with the data folder ${folder.path}. Start one, or use launch().`,
      );
  }
  return new Desktop(new Session(await Connection.open(endpoint, options.name ?? DEFAULT_NAME), options));
}

/** Starts a service of its own, which `close` ends. */
export async function launch(options: LaunchOptions = {}): Promise<Desktop> {
  const service = await startPrivateService(options);
  const connection = await Connection.open(service, options.name ?? DEFAULT_NAME).catch(async (error: unknown) => {
    await service.stop();
    throw error;
  });
  const close = (): Promise<void> => connection.close().finally(() => service.stop());
  return new Desktop(new Session({ send: (tool, args) => connection.send(tool, args), close }, options));
}
