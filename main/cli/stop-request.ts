// Windows has no signal that lets a process tidy up, so there a file in the data folder asks it to stop.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DataFolder } from '../core/data-folder.js';

const CHECK_MS = 250;

const fileFor = (folder: DataFolder, pid: number): string => join(folder.path, `stop-${pid}`);

export function requestStop(folder: DataFolder, pid: number): void {
  if (process.platform === 'win32') writeFileSync(fileFor(folder, pid), '');
  else process.kill(pid, 'SIGTERM');
}

export function onStopRequest(folder: DataFolder, stop: () => void): void {
  if (process.platform !== 'win32') return;
  const file = fileFor(folder, process.pid);
  rmSync(file, { force: true });
  setInterval(() => {
    if (!existsSync(file)) return;
    rmSync(file, { force: true });
    stop();
  }, CHECK_MS).unref();
}
