import { z } from 'zod';
import { chooseWindow, knownWindows, windowsMatching } from '../../action/target/choose-window.js';
import { closeWindows, type Closing } from '../../action/windows/closing.js';
import { launch, resolveLaunch } from '../../action/windows/launch.js';
import { setWindow as changeWindow, WINDOW_ACTIONS } from '../../action/windows/window-actions.js';
import { ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { plural, quote } from '../../core/text.js';
import { describeApp, describeRect, describeWindow } from '../../perception/describe.js';
import type { DeskWindow } from '../../perception/element.js';
import { finishSteps } from '../../qa/recording/durable-step.js';
import type { Intent } from '../../supervision/gate/gate.js';
import { windowData } from '../reply.js';
import { report, windowLine } from '../report.js';
import * as shape from '../shapes.js';
import { defineTool, type Call } from '../tool.js';

/** Says what a destructive call would do, and whether a person would be asked. */
export function dryRun({ actor, reply }: Call, intent: Intent, what: string): void {
  reply.line(`dry run: would ${what}${actor.gate.needsApproval(intent) ? ', if a person approves' : ''}`);
}

export const listWindows = defineTool({
  name: 'list_windows',
  description: 'List the open windows, topmost first.',
  effect: 'read',
  input: shape.window,
  logged: ['window'],
  async run({ window }, { actor, reply, services }): Promise<void> {
    await actor.list();
    const known = knownWindows(actor);
    const windows = window === undefined ? known : windowsMatching(known, window);
    if (window !== undefined && windows.length === 0) await chooseWindow(actor, window);
    const hosts = await Promise.all(windows.map((each) => actor.hostsClient(each)));
    const toLine = (each: DeskWindow): string => {
      const facts = [
        each.state === 'maximized' && each.state,
        each.focused && 'focused',
        hosts[windows.indexOf(each)] && 'hosts you',
      ];
      return [windowLine(each), ...facts, `@${describeRect(each.bounds)}`].filter(Boolean).join(' ');
    };
    const guarded = actor.windows.filter(
      (each) => window === undefined && each.kind === 'normal' && actor.gate.guards(each),
    );
    if (windows.length === 0) reply.line('No window is open to you.');
    for (const { id, app } of guarded) reply.line(`${id} ${describeApp(app)} holds passwords: naming it asks a person`);
    if (windows.length === 0 && services.privateDesktop) reply.line(services.privateDesktop.note);
    if (windows.some(({ surface }) => surface?.unseen))
      reply.line('These are only windows that describe themselves, at made-up places. desktop_info says why.');
    reply.lines(windows, toLine, (left) => `${left.length} more: pass window to narrow the list`);
    reply.data.windows = windows.map(windowData);
  },
});

export const setWindow = defineTool({
  name: 'set_window',
  description: 'Focus, minimize, maximize or restore a window, or move and resize it.',
  effect: 'input',
  input: { ...shape.window, action: z.enum(WINDOW_ACTIONS), ...shape.region },
  logged: [...shape.REGION, 'window', 'action'],
  recorded: { steps: (_, step) => [step] },
  async run({ window, action, ...bounds }, { actor, reply }): Promise<void> {
    if ((action === 'move') !== Object.keys(bounds).length > 0) {
      throw new ToolError(
        'invalid_argument',
        action === 'move' ? 'move needs x, y, width or height.' : 'Only move takes bounds.',
      );
    }
    reply.outcome(await changeWindow(actor, await chooseWindow(actor, window), action, bounds));
  },
});

export const closeWindow = defineTool({
  name: 'close_window',
  description: 'Ask a window to close. An app with unsaved work may open a dialog instead.',
  effect: 'destructive',
  input: { ...shape.window, dry_run: shape.flag },
  logged: ['window'],
  async run(args, call): Promise<void> {
    const { actor } = call;
    const window = await chooseWindow(actor, args.window);
    if (args.dry_run) return dryRun(call, { kind: 'close', windows: [window] }, `close ${describeWindow(window)}`);
    const { outcome, closings } = await closeWindows(actor, [window]);
    const [closing] = closings;
    if (closing?.result === 'hung')
      throw new ToolError('app_hung', `${describeWindow(window)} was asked to close, and does not answer.`);
    if (closing?.result === 'asks') {
      actor.attention.touched.add(closing.dialog.id);
      actor.workIn(closing.dialog);
    }
    return report(call, outcome);
  },
});

export const launchApp = defineTool({
  name: 'launch_app',
  description: 'Start a program, or an app by its name in the menu, without a shell. Returns its window.',
  effect: 'destructive',
  input: {
    command: shape.name,
    args: z.array(z.string().max(LIMITS.argumentCharacters)).max(LIMITS.launchArguments).optional(),
    cwd: shape.name.optional(),
    timeout_ms: shape.timeout,
    dry_run: shape.flag,
  },
  logged: ['command', 'args', 'cwd', 'timeout_ms'],
  retryable: false,
  recorded: { opensWindow: true },
  async run({ command, args = [], cwd, timeout_ms: limitMs, dry_run: dry }, call): Promise<void> {
    const { actor, reply } = call;
    const request = { command, args, cwd };
    if (dry) {
      const { request: meant } = await resolveLaunch(actor, request);
      const words = [meant.command, ...meant.args].map((each) => quote(each, 200));
      return dryRun(call, { kind: 'launch', request: meant }, `launch ${words.join(' ')}`);
    }
    const { outcome, pid, window } = await launch(actor, request, limitMs);
    reply.outcome(outcome);
    const shown = window && actor.sees(window) ? [window] : [];
    if (window) reply.line(shown.length > 0 ? windowLine(window) : 'Its window is closed to you.');
    if (call.services.privateDesktop?.isChosen === false) reply.line(call.services.privateDesktop.note);
    Object.assign(reply.data, { pid, windows: shown.map(windowData) });
  },
});

const SURVIVAL: Record<Exclude<Closing['result'], 'closed'>, string> = {
  asks: 'it asks a question, which is left for the person',
  ignored: 'it did not close',
  hung: 'it does not answer',
};

export const finish = defineTool({
  name: 'finish',
  description:
    'End a job: release held input, and close the windows that you opened or name as yours. Unsaved work is never discarded.',
  effect: 'destructive',
  input: {
    windows: z.array(shape.name).max(LIMITS.batchSteps).optional().describe('More windows that are yours'),
    keep: z.array(shape.name).max(LIMITS.batchSteps).optional().describe('Windows to leave open'),
    dry_run: shape.flag,
  },
  logged: ['windows', 'keep'],
  retryable: false,
  recorded: { keepsWindow: () => true, steps: finishSteps },
  async run({ windows: named = [], keep = [], dry_run: dry }, call): Promise<void> {
    const { actor, reply } = call;
    const { holds, opened } = actor;
    if (!dry) await holds.release(actor.client);
    const choose = async (queries: string[]): Promise<DeskWindow[]> =>
      Promise.all(queries.map((query) => chooseWindow(actor, query)));
    const kept = (await choose(keep)).map(({ id }) => id);
    const all = new Map([...(await opened.of(actor)), ...(await choose(named))].map((window) => [window.id, window]));
    const windows = [...all.values()].filter((window) => !kept.includes(window.id) && actor.sees(window));
    if (dry && windows.length > 0)
      return dryRun(call, { kind: 'close', windows }, `close ${windows.map(describeWindow).join(', ')}`);
    const closings = windows.length > 0 ? (await closeWindows(actor, windows)).closings : [];
    const survivors = windows.filter((_, index) => closings[index]!.result !== 'closed');
    const lines = closings.map(({ result }, index) => {
      const which = describeWindow(windows[index]!);
      return result === 'closed' ? `- ${which}` : `still open: ${which}: ${SURVIVAL[result]}`;
    });
    if (!dry) opened.keepOnly(actor.client, survivors);
    reply.line(
      windows.length === 0
        ? 'finished: no window of yours to close'
        : `finished: closed ${windows.length - survivors.length} of ${plural(windows.length, 'window')}`,
    );
    for (const line of lines) reply.line(line);
    reply.data.windows = survivors.map(windowData);
  },
});
