// How the programs that were launched have ended. Their errors are not kept: a console program needs its own console.
import type { Ending } from '../contract/display.js';
import { kernel32, SHELL } from './api/shell.tables.js';
import { ownHandle } from './processes.js';

/** Longer than any launch waits. */
const KEPT_MS = 60_000;

const processes = new Map<number, number>();

/** Takes over the process's handle, which also keeps its id from being given to another. */
export function watchEnding(pid: number, handle: number): void {
  processes.set(pid, handle);
  setTimeout(() => processes.delete(pid) && ownHandle(handle).release(), KEPT_MS).unref();
}

export function endingOf(pid: number): Ending | undefined {
  const [handle, answer] = [processes.get(pid), Buffer.alloc(4)];
  if (handle === undefined || !kernel32.GetExitCodeProcess(handle, answer)) return undefined;
  const code = answer.readUInt32LE();
  return code === SHELL.STILL_ACTIVE ? undefined : { code, errors: '' };
}
