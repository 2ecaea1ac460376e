import { resolve } from 'node:path';
import { runningService } from '../cli/endpoint-file.js';
import { dataFolder } from '../core/data-folder.js';
import { DIRECTORY_HEADER } from '../mcp/protocol.js';
import { Session } from './session.js';
import { type Address, Connection } from './connection.js';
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

function open(address: Address, { name = DEFAULT_NAME, directory = '.' }: DesktopOptions): Promise<Connection> {
  return Connection.open({ ...address, headers: { [DIRECTORY_HEADER]: encodeURIComponent(resolve(directory)) } }, name);
}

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
  return new Desktop(new Session(await open(endpoint, options), options));
}

/** Starts a service of its own, which `close` ends. */
export async function launch(options: LaunchOptions = {}): Promise<Desktop> {
  const service = await startPrivateService(options);
  const connection = await open(service, options).catch(async (error: unknown) => {
    await service.stop();
    throw error;
  });
  const close = (): Promise<void> => connection.close().finally(() => service.stop());
  return new Desktop(new Session({ send: (tool, args) => connection.send(tool, args), close }, options));
}
