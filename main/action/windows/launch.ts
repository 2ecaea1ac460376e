import { appName } from '../../../native/contract/app-name.js';
import type { Ending, LaunchRequest } from '../../../native/contract/display.js';
import { sameRect } from '../../../native/contract/geometry.js';
import { hasCode, messageOf, ToolError, unless } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import type { DeskWindow } from '../../perception/element.js';
import { isControl } from '../../perception/roles.js';
import { isAddressable } from '../../perception/window-relations.js';
import type { Actor } from '../course/actor.js';
import { perform } from '../course/perform.js';
import { awaitContent } from '../verdict/new-window.js';
import { Disappointment, type Outcome } from '../verdict/outcome.js';
import { Stillness } from '../verdict/stillness.js';
import { fromCaller } from './caller-paths.js';
import { fromMenu } from './menu-names.js';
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
/** How long a window that looks like a splash screen is given to make way for another. */
const SPLASH_MS = 5000;
const ERRORS_SHOWN = 600;

/** The program that a command means: itself, or an app by its name in the menu. */
export async function resolveLaunch(actor: Actor, given: LaunchRequest): Promise<ReturnType<typeof fromMenu>> {
  const request = fromCaller(given, actor.client.directory);
  return fromMenu(request, await actor.display.menuEntries(request));
}

/** Starts a program, and waits until its window can be worked. */
export async function launch(actor: Actor, given: LaunchRequest, limitMs = WINDOW_MS): Promise<Launched> {
  const { request, near } = await resolveLaunch(actor, given);
  const did = (): string => `launched ${quote(request.command, 120)} as pid ${pid}`;
  let [known, pid] = [new Set<string>(), 0];
  let window: DeskWindow | undefined;
  const outcome = await perform(actor, {
    aim: async () => ({ intent: { kind: 'launch', request } }),
    async attempt() {
      known = new Set((await actor.list()).map(({ id }) => id));
      ({ pid } = await actor.display.launch(request).catch((error: unknown) => {
        if (!hasCode(error, 'not_found') || near.length === 0) throw error;
        const names = near.map((name) => quote(name, 60)).join(', ');
        throw new ToolError('not_found', `${messageOf(error)} Near names in the menu: ${names}.`);
      }));
      return { did: did() };
    },
    async settle() {
      const found = await awaitWindow(actor, request, pid, known, limitMs);
      window = found.window;
      if (window) return { verdict: 'confirmed', looks: [] };
      const ending = found.exited ? await actor.display.endingOf(pid) : undefined;
      if (ending && ending.code !== 0) throw new Disappointment({ did: did(), looks: [] }, describeEnding(ending));
      const note = found.exited ? 'it exited without a window' : 'it has no window yet; use wait';
      return { verdict: 'unverified', note, looks: [] };
    },
  });
  if (window && given.args.length === 0) window = await withEmptyTab(actor, window);
  return { outcome, pid, window };
}

function describeEnding({ code, errors }: Ending): string {
  const how = typeof code === 'number' ? `exited with code ${code}` : `was ended by ${code}`;
  const tail = errors.trim().slice(-ERRORS_SHOWN);
  return `it ${how}, without a window.${tail && ` Its stderr ends: ${quote(tail)}`}`;
}

/** Whether the window has gone, or had nothing to work and made way for another. */
async function wasSplash(actor: Actor, window: DeskWindow, known: Set<string>): Promise<boolean> {
  const isBare = !actor.model.latest(window.id)?.elements.some(isControl);
  const isFrameless = sameRect(window.frame, window.bounds) && window.state === 'normal';
  const mayBe = isBare && (isFrameless || window.title === '' || /splash/i.test(window.title + window.className));
  const isOver = async (): Promise<boolean> => {
    const fresh = (await actor.list()).filter((each) => isNewWindow(each, known));
    const isFollowed = fresh.some(({ id, pid, title }) => id !== window.id && pid === window.pid && title !== '');
    return !actor.byId(window.id) || (mayBe && isFollowed);
  };
  return !!(await actor.deadline.poll(mayBe ? SPLASH_MS : 0, isOver));
}

const isNewWindow = (window: DeskWindow, known: Set<string>): boolean =>
  !known.has(window.id) && isAddressable(window) && ['normal', 'dialog'].includes(window.kind);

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
  const started = performance.now();
  let exitedAt: number | undefined;
  const found = await deadline.poll(limitMs, async () => {
    const fresh = (await actor.list()).filter((each) => isNewWindow(each, known));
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
    const stranger = (await display.endingOf(pid))?.code ? undefined : fresh[0];
    if (namesake ?? stranger) return { window: namesake ?? stranger, own: namesake !== undefined };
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
  if (found.own && (await wasSplash(actor, window, known)))
    return awaitWindow(actor, request, pid, new Set([...known, window.id]), limitMs - (performance.now() - started));
  const current = actor.byId(window.id);
  if (current && actor.sees(current)) actor.workIn(current);
  return { window: current, exited: exitedAt !== undefined };
}
