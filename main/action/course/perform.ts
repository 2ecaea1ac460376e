import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { Look } from '../../perception/screen-model.js';
import { awaitExpectation, expectationHolds } from '../verdict/expectation.js';
import type { Outcome, Sent } from '../verdict/outcome.js';
import { settle, type SettleOptions } from '../verdict/settle.js';
import { recheck, type Act } from './act.js';
import { intentsOf, type Aim } from './aim.js';
import type { Attention } from './attention.js';
import type { Scene } from './scene.js';
import { Tried } from './tried.js';

/** How long a target may keep moving or changing before the act is refused. */
const PATIENCE_MS = 3000;
const MIN_ATTEMPTS = 6;
const REOPEN_MS = 2000;
const INPUTS = ['pointer', 'keys', 'text', 'control', 'menu'];

/** For each client, the acts that opened the menus that are open now. */
const menuTrails = new WeakMap<Attention, { act: Act; aim: Aim }[]>();

class NeedsApproval extends Error {
  constructor(readonly aim: Aim) {
    super();
  }
}

/** Every action's course: aim, authorise, take the desktop, aim again, act, settle, judge. */
export async function perform(scene: Scene, act: Act, options: SettleOptions = {}): Promise<Outcome> {
  const { gate } = scene;
  let aim = await act.aim(scene);
  let asked = false;
  for (;;) {
    for (const intent of intentsOf(aim)) {
      asked ||= gate.needsApproval(intent);
      await gate.permit(intent);
    }
    try {
      const first = aim;
      const conclude = await gate.turn(() => takeTurn(scene, act, first, asked, options));
      return await conclude();
    } catch (error) {
      if (!(error instanceof NeedsApproval)) throw error;
      if (asked)
        throw new ToolError('stale', 'The target changed while the person was deciding. Observe, and ask again.');
      aim = error.aim;
    }
  }
}

/** Gives the waiting that is left, which holds nobody up. */
async function takeTurn(
  scene: Scene,
  act: Act,
  first: Aim,
  asked: boolean,
  options: SettleOptions,
): Promise<() => Promise<Outcome>> {
  const { desktop, holds, gate } = scene;
  const isInput = INPUTS.includes(first.intent.kind);
  if (isInput) holds.checkFree(scene.client);
  const held = desktop.held().length;
  try {
    if (asked) await reopenMenus(scene, first);
    let heldBefore = false;
    const { aim, sent } = await carryOut(scene, act, async (next) => {
      for (const intent of intentsOf(next)) {
        if (gate.needsApproval(intent)) throw new NeedsApproval(next);
        await gate.permit(intent);
      }
      heldBefore = await expectationHolds(scene, next.look ? [next.look] : [], options, 'before');
    });
    scene.aims.push(aim);
    if (aim.look) remember(scene, act, aim, aim.look, sent);
    const done = { did: sent.did, target: aim.element, lines: sent.lines };
    if (act.settle) return async () => ({ ...done, ...(await act.settle!(scene)) });
    const outcome = { ...done, ...(await settle(scene, aim, sent, options, heldBefore)) };
    return () => awaitExpectation(scene, outcome, options, heldBefore, aim.look !== undefined);
  } catch (error) {
    if (desktop.held().length > held) await desktop.releaseInput();
    throw error;
  } finally {
    scene.model.isActedOn = false;
    if (isInput) holds.note(scene.client);
  }
}

function remember(scene: Scene, act: Act, aim: Aim, look: Look, sent: Sent): void {
  const { attention } = scene;
  attention.touch(look);
  menuTrails.set(attention, [...((look.popups.length > 0 && menuTrails.get(attention)) || []), { act, aim }]);
  // A command that is typed and then sent with Enter is one input.
  const typed = sent.typed ?? (aim.intent.kind === 'keys' ? attention.lastInput?.typed : undefined);
  attention.lastInput = { before: look, typed };
  scene.workIn(look.window);
}

/** Aims and attempts until the input is sent. The caller holds the desktop lock. */
export async function carryOut(
  scene: Scene,
  act: Act,
  authorise?: (aim: Aim) => Promise<void>,
): Promise<{ aim: Aim; sent: Sent }> {
  const tried = new Tried();
  const started = performance.now();
  for (let attempts = 1; ; attempts++) {
    const aim = await act.aim(scene);
    await authorise?.(aim);
    scene.model.isActedOn = true;
    const sent = await act.attempt(scene, aim, tried);
    if (sent) return { aim, sent };
    scene.model.isActedOn = false;
    if (attempts >= MIN_ATTEMPTS && performance.now() - started > PATIENCE_MS) {
      const what = aim.element ? describe(aim.element) : 'The target';
      throw new ToolError('stale', `${what} keeps moving or changing, so nothing was sent. Wait until it is stable.`);
    }
  }
}

/** Answering a prompt closes any open menu. This repeats the acts that opened the approved item's. */
async function reopenMenus(scene: Scene, { look, element }: Aim): Promise<void> {
  if (!look || element?.popup === undefined || (await scene.lookAgain(look.window)).popups.length > 0) return;
  const trail = menuTrails.get(scene.attention) ?? [];
  for (const item of [element, ...trail.flatMap(({ aim }) => aim.element ?? [])]) scene.standIns.set(item.mark, item);
  for (const [index, { act }] of trail.entries()) {
    const { aim, sent } = await carryOut(scene, act, ({ intent }) =>
      recheck(scene, intent, 'The menu has closed. Use the menu tool.'),
    );
    const next = trail[index + 1]?.aim.element ?? element;
    const holds = (after: Look): boolean => after.elements.some((each) => each.name === next.name);
    await settle(scene, aim, { ...sent, proof: { by: 'state', holds } }, { watchMs: REOPEN_MS });
  }
}
