import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import type { LaunchRequest } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { launchEnvironment } from '../../launch-environment.js';
import { openErrorFile, watchEnding } from './endings.js';

export async function launch({ command, args, cwd }: LaunchRequest): Promise<{ pid: number }> {
  if (command === '' || [command, ...args, cwd ?? ''].some((text) => text.includes('\0'))) {
    throw new DesktopError(
      'invalid_argument',
      'A command cannot be empty, and no part of it may hold a NUL character.',
    );
  }
  if (cwd !== undefined && !isFolder(cwd)) {
    throw new DesktopError('not_found', `There is no folder ${JSON.stringify(cwd)} to start the program in.`);
  }
  const errors = openErrorFile();
  try {
    const child = spawn(command, args, {
      cwd: cwd ?? (isFolder(homedir()) ? homedir() : '/'),
      env: launchEnvironment(process.env),
      detached: true,
      stdio: ['ignore', 'ignore', errors],
    });
    await once(child, 'spawn');
    watchEnding(child, errors);
    child.unref();
    return { pid: child.pid! };
  } catch (error) {
    closeSync(errors);
    throw launchError(command, (error as NodeJS.ErrnoException).code);
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function launchError(command: string, code: string | undefined): DesktopError {
  const program = JSON.stringify(command);
  if (code === 'EACCES') return new DesktopError('denied', `${program} is not a program that this user may run.`);
  if (code === 'E2BIG') return new DesktopError('invalid_argument', `The arguments for ${program} are too long.`);
  if (code !== 'ENOENT' && code !== 'ENOTDIR') {
    return new DesktopError('unsupported', `${program} could not be started (${code}).`);
  }
  const where = command.includes('/') ? '' : ' on the PATH';
  const hint = /\s/.test(command) ? ' No shell is used: pass its arguments in args.' : '';
  return new DesktopError('not_found', `There is no program ${program}${where}.${hint}`);
}
