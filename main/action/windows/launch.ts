import { appName } from '../../../native/contract/app-name.js';
import type { LaunchRequest } from '../../../native/contract/display.js';
import { unless } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import type { DeskWindow } from '../../perception/element.js';
import { isAddressable } from '../../perception/window-relations.js';
import type { Actor } from '../course/actor.js';
import { perform } from '../course/perform.js';
import { awaitContent } from '../verdict/new-window.js';
import type { Outcome } from '../verdict/outcome.js';
import { Stillness } from '../verdict/stillness.js';
import { withEmptyTab } from './restored-tabs.js';

export interface Launched {
  outcome: Outcome;
  pid: number;
  window?: DeskWindow;
}

const WINDOW_MS = 30_000;
/** A program may exit at once and leave the window to an instance that was already running. */
const HANDOVER_MS = 2500;
const SETTLE_MS = 3000;

/** Starts a program, and waits until its window can be worked. */
export async function launch(actor: Actor, request: LaunchRequest, limitMs = WINDOW_MS): Promise<Launched> {
  let [known, pid] = [new Set<string>(), 0];
  let window: DeskWindow | undefined;
  const outcome = await perform(actor, {
    aim: async () => ({ intent: { kind: 'launch', request } }),
    async attempt() {
      known = new Set((await actor.list()).map(({ id }) => id));
      ({ pid } = await actor.display.launch(request));
      return { did: `launched ${quote(request.command, 120)} as pid ${pid}` };
    },
    async settle() {
      const found = await awaitWindow(actor, request, pid, known, limitMs);
      window = found.window;
      if (window) return { verdict: 'confirmed', looks: [] };
      const note = found.exited ? 'it exited without a window' : 'it has no window yet; use wait';
      return { verdict: 'unverified', note, looks: [] };
    },
  });
  if (window && request.args.length === 0) window = await withEmptyTab(actor, window);
  return { outcome, pid, window };
}

/** `known` are the windows that were open before. */
async function awaitWindow(
  actor: Actor,
  request: LaunchRequest,
  pid: number,
  known: Set<string>,
  limitMs: number,
): Promise<{ window?: DeskWindow; exited: boolean }> {
  const { display, deadline } = actor;
  deadline.doing = `waiting for a window of ${quote(request.command, 80)}, which was started`;

  const name = appName(request.command);
  let exitedAt: number | undefined;
  const found = await deadline.poll(limitMs, async () => {
    const fresh = (await actor.list()).filter(
      (each) => !known.has(each.id) && isAddressable(each) && ['normal', 'dialog'].includes(each.kind),
    );
    for (const window of fresh) {
      if (window.pid > 0 && (await display.lineage(window.pid)).some((each) => each.pid === pid))
        return { window, own: true };
    }
    // A console is handed to the default terminal, which may add it as a tab to one of the person's windows.
    const terminal = actor.windows.find(({ guests }) => guests?.includes(pid));
    if (terminal) return { window: terminal, own: fresh.includes(terminal) && terminal.guests?.length === 1 };
    if (fresh.some(({ awaitsApp }) => awaitsApp)) return false;
    if ((await display.lineage(pid)).length === 0) exitedAt ??= performance.now();
    const namesake = fresh.find(({ app }) => app !== '' && (app.includes(name) || name.includes(app)));
    if (exitedAt === undefined) return namesake?.pid === 0 && { window: namesake, own: true };
    // A stranger's window may be the program's or a coincidence, so it is reported and never counted as ours.
    if (namesake ?? fresh[0]) return { window: namesake ?? fresh[0], own: namesake !== undefined };
    return performance.now() - exitedAt > HANDOVER_MS && { window: undefined, own: false };
  });

  const window = found?.window;
  if (!window) return { exited: exitedAt !== undefined };
  if (found.own) await actor.opened.add(actor, window);
  await awaitContent(actor, window);
  const stillness = new Stillness(undefined);
  await deadline.poll(SETTLE_MS, async () => {
    const look = await unless(actor.lookAgain(window, { ocr: 'never' }), 'stale', 'denied', 'app_hung');
    return !look || stillness.update(actor.windows, [look]);
  });
  const current = actor.byId(window.id);
  if (current && actor.sees(current)) actor.workIn(current);
  return { window: current, exited: exitedAt !== undefined };
}
