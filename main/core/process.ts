import { readFileSync } from 'node:fs';
import { hasCode } from './errors.js';

export function isAlive(pid: number): boolean {
  try {
    if (!(pid > 0 && process.kill(pid, 0))) return false;
    // In a container, an orphan that has ended may never be reaped.
    return process.platform !== 'linux' || !/^State:\s*Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
