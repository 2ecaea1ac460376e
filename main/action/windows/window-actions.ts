import { sameRect, type Rect } from '../../../native/contract/geometry.js';
import { describeRect } from '../../perception/describe.js';
import type { DeskWindow } from '../../perception/element.js';
import { dialogsOf, isShown } from '../../perception/window-relations.js';
import type { Actor } from '../course/actor.js';
import { perform } from '../course/perform.js';
import { focusLost, raise } from '../course/readiness.js';
import type { Sight } from '../target/sight.js';
import type { Outcome, Settled } from '../verdict/outcome.js';

export const WINDOW_ACTIONS = ['focus', 'minimize', 'maximize', 'restore', 'move'] as const;
export type WindowAction = (typeof WINDOW_ACTIONS)[number];

const STATE_MS = 1500;
const RESIZE_MS = 200;
const VERBS = { focus: 'focused', minimize: 'minimized', maximize: 'maximized', restore: 'restored', move: 'moved' };
const STATES = { minimize: 'minimized', maximize: 'maximized', restore: 'normal' } as const;

function until(
  sight: Sight,
  window: DeskWindow,
  limitMs: number,
  holds: (now: DeskWindow) => boolean,
): Promise<true | undefined> {
  return sight.deadline.poll(limitMs, async () => holds(await sight.refresh(window)));
}

export function setWindow(
  actor: Actor,
  window: DeskWindow,
  action: WindowAction,
  bounds: Partial<Rect>,
): Promise<Outcome> {
  let settled: Settled = { verdict: 'confirmed', looks: [] };
  return perform(actor, {
    aim: async () => ({ intent: { kind: 'window', window, action } }),
    async attempt() {
      const current = await actor.refresh(window);
      actor.admit(current);
      actor.workIn(current);
      const done = action === 'move' ? await move(actor, current, bounds) : await change(actor, current, action);
      const now = await actor.refresh(window);
      if (!done)
        settled = sameRect(now.bounds, current.bounds)
          ? { verdict: 'no change', note: `watched ${STATE_MS} ms; the window refused`, looks: [] }
          : { verdict: 'unverified', note: 'the window chose other bounds than those asked for', looks: [] };
      return {
        did: `${VERBS[action]} ${now.id}${isShown(now) && action !== 'focus' ? ` to ${describeRect(now.bounds)}` : ''}`,
      };
    },
    settle: async () => settled,
  });
}

async function change(sight: Sight, window: DeskWindow, action: Exclude<WindowAction, 'move'>): Promise<boolean> {
  if (action === 'focus') {
    const modal = dialogsOf(window, sight.windows).find((dialog) => dialog.modal);
    if ((await raise(sight, window)) || (modal && (await sight.refresh(modal)).focused)) return true;
    throw await focusLost(sight, window, 'and the system refused to move it');
  }
  await sight.display.setWindowState(window.handle, STATES[action]);
  // A minimized window that was maximized is restored to that state.
  const mayMaximize = action === 'restore' && window.state === 'minimized';
  const isDone = ({ state }: DeskWindow): boolean => state === STATES[action] || (mayMaximize && state === 'maximized');
  const done = await until(sight, window, STATE_MS, isDone);
  // The state is announced before the bounds follow.
  if (done && isShown(window) && action !== 'minimize' && window.state !== STATES[action]) {
    await until(sight, window, RESIZE_MS, ({ bounds }) => !sameRect(bounds, window.bounds));
  }
  return !!done;
}

async function move(sight: Sight, window: DeskWindow, { x, y, width, height }: Partial<Rect>): Promise<boolean> {
  if (window.state !== 'normal') await change(sight, window, 'restore');
  const { bounds } = await sight.refresh(window);
  const wanted = { x: x ?? bounds.x, y: y ?? bounds.y, width: width ?? bounds.width, height: height ?? bounds.height };
  await sight.display.setWindowBounds(window.handle, wanted);
  if (sameRect(bounds, wanted)) return true;
  if (!(await until(sight, window, STATE_MS, (now) => !sameRect(now.bounds, bounds)))) return false;
  return !!(await until(sight, window, RESIZE_MS, (now) => sameRect(now.bounds, wanted)));
}
