import { fork } from 'node:child_process';
import { dirname, join } from 'node:path';
import type { SavedClipboard } from '../../contract/display.js';

/** Starts a process that outlives this broker with the content. */
export function bequeath(content: SavedClipboard): Promise<unknown> {
  const heir = fork(join(dirname(process.argv[1]!), 'clipboard-heir.js'), {
    detached: true,
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  // Once the content is written, the heir needs nothing more of this process.
  return new Promise((resolve) => {
    heir.on('error', resolve).unref();
    heir.send(content, resolve);
  });
}
