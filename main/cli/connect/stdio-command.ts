import { resolve } from 'node:path';
import { CLI_FLAG, ownImage } from '../tray-app.js';
import { built } from '../../core/installation.js';
import type { ConnectionInfo } from '../../supervision/supervisor/api.js';

export type StdioCommand = ConnectionInfo['stdio'];

export interface Runtime {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
  execPath: string;
  /** Whether `execPath` is the tray app, which acts as Node only when told to. */
  electron: boolean;
}

/** Every path is absolute: a client started from a menu has another PATH, and on Windows cannot run a `.cmd`. */
export function stdioCommand({ env, execPath, electron }: Runtime): StdioCommand {
  // An AppImage's files exist only while it runs, under a new name each time.
  const image = electron ? ownImage({ execPath, env }) : undefined;
  const variables = {
    ...(electron && !image && { ELECTRON_RUN_AS_NODE: '1' }),
    ...(env.DESKHAND_DATA_DIR && { DESKHAND_DATA_DIR: resolve(env.DESKHAND_DATA_DIR) }),
  };
  return {
    // VS Code hands down ELECTRON_RUN_AS_NODE, under which the image would be Node and know no such flag.
    command: image ? '/usr/bin/env' : execPath,
    args: [...(image ? ['-u', 'ELECTRON_RUN_AS_NODE', image, CLI_FLAG] : [built('cli.js')]), 'stdio'],
    ...(Object.keys(variables).length > 0 && { env: variables }),
  };
}
