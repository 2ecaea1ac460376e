import { readFileSync } from 'node:fs';
import type { NativeWindow, ProcessInfo } from '../../../native/contract/display.js';
import { isKind } from '../../conventions/apps.js';
import { CONSOLE_TITLE } from '../supervisor/protocol.js';
import type { Terminal } from './fallbacks.js';

const PUSH_TITLE = '\x1b[22;0t';
const POP_TITLE = '\x1b[23;0t';

/** Whether a person can answer there. A background job that reads its terminal is stopped by the system. */
export function takesAnswers({ input }: Terminal): boolean {
  if (!input.isTTY) return false;
  if (input !== process.stdin || process.platform !== 'linux') return true;
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return group === foregroundGroup;
}

/** Gives the terminal the title that closes a window to agents, which works through ssh too. Returns the undo. */
export function markTerminal({ output }: Terminal): () => void {
  output.write(`${PUSH_TITLE}\x1b]0;${CONSOLE_TITLE} (terminal)\x07`);
  return () => void output.write(`\x1b]0;\x07${POP_TITLE}`);
}

/** For a terminal that keeps its own title: the nearest of the service's ancestors that has a tab or a window. */
export function terminalProcess(lineage: readonly ProcessInfo[], windows: readonly NativeWindow[]): number | undefined {
  const hosts = ({ pid, name }: ProcessInfo): boolean =>
    !isKind('shell', name) && windows.some((window) => window.pid === pid && window.kind === 'normal');
  const guest = lineage.find(({ pid }) => windows.some(({ guests }) => guests?.includes(pid)));
  return (guest ?? lineage.slice(1).find(hosts))?.pid;
}
