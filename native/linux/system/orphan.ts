import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** The shell exits at once, so the program is nobody's descendant. `detached` alone leaves it the caller's child. */
const SCRIPT = 'output=$1; shift; "$@" >/dev/null 2>>"$output" & echo $!';

export async function startOrphan(
  command: string,
  args: string[],
  { env, cwd, output }: { env: NodeJS.ProcessEnv; cwd: string; output: string },
): Promise<number> {
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'sh', output, command, ...args], {
    env,
    cwd,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [pid] = await Promise.all([text(shell.stdout), once(shell, 'exit')]);
  return Number(pid);
}
