import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { messageOf, UserError } from './errors.js';
import { windowsDataFolder } from './windows-folder.js';

/** Where each stored thing lives. */
export interface DataFolder {
  path: string;
  config: string;
  database: string;
  /** `url`, `token` and `pid` of the running service. */
  endpoint: string;
  /** The agents' token. */
  token: string;
  /** The second credential, for `console` and `resume`. */
  supervisorKey: string;
  policy: string;
  log: string;
  /** The home folder of a private desktop that nobody asked for. */
  home: string;
}

function usualPath(): string {
  if (process.platform !== 'win32') return envPaths('deskhand', { suffix: '' }).data;
  try {
    return windowsDataFolder(homedir(), process.env.LOCALAPPDATA);
  } catch (error) {
    throw new UserError(`Cannot copy the data folder out of AppData: ${messageOf(error)}`);
  }
}

export function dataFolder(env: NodeJS.ProcessEnv = process.env): DataFolder {
  const path = resolve(env.DESKHAND_DATA_DIR || usualPath());
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UserError(`Cannot use the data folder ${path}: ${messageOf(error)}`);
  }
  return {
    path,
    config: join(path, 'config.toml'),
    database: join(path, 'deskhand.db'),
    endpoint: join(path, 'endpoint.json'),
    token: join(path, 'token'),
    supervisorKey: join(path, 'supervisor.key'),
    policy: join(path, 'policy.toml'),
    log: join(path, 'deskhand.log'),
    home: join(path, 'home'),
  };
}
