// How the programs that were launched have ended.
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Ending } from '../../contract/display.js';

const TAIL_BYTES = 2000;
/** Longer than any launch waits. */
const KEPT_MS = 60_000;
const OWNER_ONLY = 0o600;

const endings = new Map<number, Ending>();

export const endingOf = (pid: number): Ending | undefined => endings.get(pid);

/** A nameless file for a program's errors. A pipe would end the program once Deskhand had gone. */
export function openErrorFile(): number {
  const path = join(tmpdir(), `deskhand-${randomUUID()}`);
  const file = openSync(path, 'ax+', OWNER_ONLY);
  unlinkSync(path);
  return file;
}

/** Takes over the file, and keeps it small while the program runs. */
export function watchEnding(child: ChildProcess, file: number): void {
  const emptying = setInterval(() => ftruncateSync(file), KEPT_MS).unref();
  child.once('exit', (code, signal) => {
    clearInterval(emptying);
    const tail = Buffer.alloc(TAIL_BYTES);
    const length = readSync(file, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(file).size - TAIL_BYTES));
    closeSync(file);
    endings.set(child.pid!, { code: code ?? signal!, errors: tail.toString('utf8', 0, length) });
    setTimeout(() => endings.delete(child.pid!), KEPT_MS).unref();
  });
}
