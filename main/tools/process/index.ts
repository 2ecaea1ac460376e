import { z } from 'zod';
import type { ProcessInfo } from '../../../native/contract/display.js';
import { describeProcess, kill } from '../../action/windows/kill.js';
import { ToolError } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import { isAddressable } from '../../perception/window-relations.js';
import type { Intent } from '../../supervision/gate/gate.js';
import { dryRun } from '../default/windows.js';
import * as shape from '../shapes.js';
import { defineTool } from '../tool.js';

const MEGABYTE = 1024 * 1024;
const SHOWN = 40;
const PING_MS = 500;

const megabytes = (bytes: number): string => `${Math.round(bytes / MEGABYTE)} MB`;
const plainName = (name: string): string => name.toLowerCase().replace(/\.exe$/, '');

const listProcesses = defineTool({
  name: 'list_processes',
  description:
    'List processes, those with windows first and then by memory, with handles, threads and whether each responds.',
  effect: 'read',
  input: { process: shape.name.optional().describe('Part of a name'), pid: z.number().int().min(1).optional() },
  logged: ['process', 'pid'],
  async run({ process: name = '', pid }, { actor, reply }): Promise<void> {
    const { display, gate } = actor;
    const windows = (await actor.list()).filter((window) => isAddressable(window) && actor.sees(window));
    const windowsOf = (process: ProcessInfo): typeof windows => windows.filter((window) => window.pid === process.pid);
    const processes = (await display.processes())
      .filter(
        (each) =>
          gate.showsProcess(each) && each.name.includes(plainName(name)) && (pid === undefined || each.pid === pid),
      )
      .sort((a, b) => Math.sign(windowsOf(b).length) - Math.sign(windowsOf(a).length) || b.workingSet - a.workingSet);
    const lines = await Promise.all(
      processes.map(async (each) => {
        const own = windowsOf(each);
        const responds = each.suspended
          ? false
          : own[0] && (await display.responds(own[0].handle, PING_MS).catch(() => undefined));
        const health = responds === undefined ? '' : responds ? ' responding' : ' not responding';
        const usage = `memory ${megabytes(each.workingSet)} private ${megabytes(each.privateBytes)} handles ${each.handles} threads ${each.threads}`;
        return [`${describeProcess(each)} ${usage}${health}`, ...own.map(({ id }) => id)].join(' ');
      }),
    );
    if (lines.length === 0) reply.line('No process matches.');
    reply.list(lines, (left) => `${left} more: pass process to narrow the list`, SHOWN);
    reply.data.processes = processes;
  },
});

const killProcess = defineTool({
  name: 'kill_process',
  description: 'End a process by pid or by its whole name. Unsaved work is lost, so try close_window first.',
  effect: 'destructive',
  input: {
    pid: z.number().int().min(1).optional(),
    process: shape.name.optional(),
    force: shape.flag,
    dry_run: shape.flag,
  },
  logged: ['pid', 'process'],
  retryable: false,
  recorded: { keepsWindow: () => true, gap: ({ pid }) => pid !== undefined && 'a pid does not outlive its process' },
  async run({ pid, process: name, force = false, dry_run: dry }, call): Promise<void> {
    const { display, gate } = call.actor;
    if (pid === undefined && name === undefined) throw new ToolError('invalid_argument', 'Pass pid or process.');
    await call.actor.list();
    const named = (await display.processes()).filter(
      (each) => (pid === undefined || each.pid === pid) && (name === undefined || each.name === plainName(name)),
    );
    // An app's own child processes share its name, and end with it.
    const [victim, ...others] = named.filter((each) => !named.some((other) => other.pid === each.parent));
    if (!victim)
      throw new ToolError(
        'not_found',
        `No process matches ${name === undefined ? `pid ${pid}` : quote(name, 80)}. See list_processes.`,
      );
    const intent: Intent = { kind: 'kill', processes: [victim], force };
    if (others.length > 0) {
      gate.needsApproval(intent);
      throw new ToolError(
        'ambiguous',
        `${others.length + 1} processes are named so: ${[victim, ...others].slice(0, 10).map(describeProcess).join(', ')}. Pass pid.`,
      );
    }
    if (dry) return dryRun(call, intent, `${force ? 'kill' : 'end'} ${describeProcess(victim)}`);

    call.reply.outcome(await kill(call.actor, victim, force));
  },
});

export const processTools = [listProcesses, killProcess];
