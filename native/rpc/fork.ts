import { fork, type ForkOptions } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { FromChild, StartChild } from './protocol.js';

/** What a child prints goes to `log`, never to our stdout. */
export function forkChild(
  script: string,
  args: string[],
  options: ForkOptions,
  log?: (line: string) => void,
): StartChild {
  return (listener) => {
    const child = fork(script, args, {
      execArgv: [],
      ...options,
      ...{ windowsHide: true },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', log ? 'pipe' : 'ignore', 'ipc'],
    });
    let ended = false;
    const end = (how: string): void => {
      if (!ended) listener.exit(how);
      ended = true;
    };
    if (log && child.stderr) createInterface({ input: child.stderr }).on('line', log);
    child.on('message', (message) => listener.message(message as FromChild));
    child.on('error', (error) => end(error.message));
    // Its last messages may still be in the pipe when the exit is reported.
    child.on('exit', (code, signal) => setImmediate(end, signal ?? `exit code ${code}`));
    return {
      pid: child.pid,
      // A failed send means that the child is dead, which its exit reports.
      send: (message) => void child.send(message, () => undefined),
      disconnect: () => {
        if (child.connected) child.disconnect();
      },
      kill: () => void child.kill('SIGKILL'),
    };
  };
}
