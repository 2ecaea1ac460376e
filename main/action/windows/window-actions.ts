import { sameRect, type Rect } from '../../../native/contract/geometry.js';
import { ToolError, unless } from '../../core/errors.js';
import { describeRect, describeWindow } from '../../perception/describe.js';
import type { DeskWindow } from '../../perception/element.js';
import { dialogsOf, isShown } from '../../perception/window-relations.js';
import type { Intent } from '../../supervision/gate/gate.js';
import { Busyness } from '../verdict/busyness.js';
import { closesSoon } from '../verdict/closing.js';
import { awaitContent } from '../verdict/new-window.js';
import type { Outcome } from '../course/perform.js';
import { focusLost, raise } from '../course/readiness.js';
import type { Scene } from '../course/scene.js';

export const WINDOW_ACTIONS = ['focus', 'minimize', 'maximize', 'restore', 'move'] as const;
export type WindowAction = (typeof WINDOW_ACTIONS)[number];

const STATE_MS = 1500;
const RESIZE_MS = 200;
const CLOSE_MS = 3000;
const STATES = { minimize: 'minimized', maximize: 'maximized', restore: 'normal' } as const;

function until(
  scene: Scene,
  window: DeskWindow,
  limitMs: number,
  holds: (now: DeskWindow) => boolean,
): Promise<true | undefined> {
  return scene.deadline.poll(limitMs, async () => holds(await scene.refresh(window)));
}

export async function setWindow(
  scene: Scene,
  window: DeskWindow,
  action: WindowAction,
  bounds: Partial<Rect>,
): Promise<Outcome> {
  await scene.gate.permit({ kind: 'window', window, action });
  return scene.gate.turn(async () => {
    const current = await scene.refresh(window);
    scene.admit(current);
    scene.workIn(current);
    scene.aims.push({ intent: { kind: 'window', window, action } });
    const verb = { focus: 'focused', minimize: 'minimized', maximize: 'maximized', restore: 'restored', move: 'moved' }[
      action
    ];
    const done = action === 'move' ? await move(scene, current, bounds) : await change(scene, current, action);
    const now = await scene.refresh(window);
    const did = `${verb} ${now.id}${isShown(now) && action !== 'focus' ? ` to ${describeRect(now.bounds)}` : ''}`;
    if (done) return { did, verdict: 'confirmed', looks: [] };
    if (sameRect(now.bounds, current.bounds))
      return { did, verdict: 'no change', note: `watched ${STATE_MS} ms; the window refused`, looks: [] };
    return { did, verdict: 'unverified', note: 'the window chose other bounds than those asked for', looks: [] };
  });
}

async function change(scene: Scene, window: DeskWindow, action: Exclude<WindowAction, 'move'>): Promise<boolean> {
  if (action === 'focus') {
    const modal = dialogsOf(window, scene.windows).find((dialog) => dialog.modal);
    if ((await raise(scene, window)) || (modal && (await scene.refresh(modal)).focused)) return true;
    throw await focusLost(scene, window, 'and the system refused to move it');
  }
  await scene.display.setWindowState(window.handle, STATES[action]);
  const done = await until(
    scene,
    window,
    STATE_MS,
    ({ state }) =>
      state === STATES[action] || (action === 'restore' && window.state === 'minimized' && state === 'maximized'),
  );
  // The state is announced before the bounds follow.
  if (done && isShown(window) && action !== 'minimize' && window.state !== STATES[action]) {
    await until(scene, window, RESIZE_MS, ({ bounds }) => !sameRect(bounds, window.bounds));
  }
  return !!done;
}

async function move(scene: Scene, window: DeskWindow, { x, y, width, height }: Partial<Rect>): Promise<boolean> {
  if (window.state !== 'normal') await change(scene, window, 'restore');
  const { bounds } = await scene.refresh(window);
  const wanted = { x: x ?? bounds.x, y: y ?? bounds.y, width: width ?? bounds.width, height: height ?? bounds.height };
  await scene.display.setWindowBounds(window.handle, wanted);
  if (sameRect(bounds, wanted) || !(await until(scene, window, STATE_MS, (now) => !sameRect(now.bounds, bounds))))
    return sameRect(bounds, wanted);
  return !!(await until(scene, window, RESIZE_MS, (now) => sameRect(now.bounds, wanted)));
}

export type Closing = { result: 'closed' | 'ignored' | 'hung' } | { result: 'asks'; dialog: DeskWindow };

/** Asks a window to close, and never answers for the person. The caller has permission and the desktop lock. */
export async function requestClose(scene: Scene, window: DeskWindow, approved?: Intent): Promise<Closing> {
  const current = (await scene.list()).find(({ id }) => id === window.id);
  if (!current) return { result: 'closed' };
  if (current.pid !== window.pid || scene.gate.needsApproval(approved ?? { kind: 'close', windows: [current] })) {
    throw new ToolError('stale', `${describeWindow(window)} changed while the person was deciding. Ask again.`);
  }
  const known = new Set(scene.windows.map(({ id }) => id));
  const modal = dialogsOf(current, scene.windows).find((dialog) => dialog.modal);
  if (modal) return { result: 'asks', dialog: modal };
  await unless(scene.display.closeWindow(current.handle), 'stale');
  const closing = await scene.deadline.poll<Closing>(CLOSE_MS, async () => {
    await scene.list();
    if (!scene.byId(window.id)) return { result: 'closed' };
    const dialog = scene.windows.find(
      ({ id, pid, kind }) => !known.has(id) && pid === window.pid && (kind === 'dialog' || kind === 'normal'),
    );
    return dialog && { result: 'asks', dialog };
  });
  if (closing?.result === 'asks') await awaitContent(scene, closing.dialog);
  if (closing) return closing;
  const isHung = await new Busyness(scene, window.pid).isHung(current);
  if (isHung) return { result: (await closesSoon(scene, window)) ? 'closed' : 'hung' };
  return { result: (await scene.list()).some(({ id }) => id === window.id) ? 'ignored' : 'closed' };
}
