import { existsSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import type { LaunchRequest } from '../../../native/contract/display.js';

/** A launch whose relative paths count from the caller's folder, so that the policy judges what will really run. */
export function fromCaller({ command, args, cwd }: LaunchRequest, directory: string): LaunchRequest {
  // A client over plain HTTP names no folder.
  const isThere = (word: string): boolean =>
    isAbsolute(directory) && word !== '' && !isAbsolute(word) && existsSync(resolve(directory, word));
  // An argument is passed as it is, so the program finds the caller's file only by starting there.
  const folder = cwd ? resolve(directory, cwd) : args.some(isThere) ? directory : cwd;
  if (basename(command) === command || isAbsolute(command)) return { command, args, cwd: folder };
  // An app's name in the menu may hold a slash too.
  const isPath = cwd ? existsSync(resolve(folder!, command)) : isThere(command);
  return { command: isPath ? resolve(folder ?? directory, command) : command, args, cwd: folder };
}
