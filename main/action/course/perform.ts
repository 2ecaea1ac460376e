import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import type { Act, Aim, Sent, Tried } from './act.js';
import { awaitExpectation, expectationHolds, type Expected } from '../verdict/expectation.js';
import type { Scene } from './scene.js';
import { settle, type Settled } from '../verdict/settle.js';

export interface PerformOptions extends Expected {
  /** How long to watch before `no change`, for a step that more input follows. */
  watchMs?: number;
}

export interface Outcome extends Settled {
  did: string;
  target?: Element;
  lines?: string[];
}

/** How long a target may keep moving or changing before the act is refused. */
const PATIENCE_MS = 3000;
const MIN_ATTEMPTS = 6;
const REOPEN_MS = 2000;

class NeedsApproval extends Error {
  constructor(readonly aim: Aim) {
    super();
  }
}

/** Every action's course: aim, apply the policy, take the desktop, aim again, act, settle, verify. */
export async function perform(scene: Scene, act: Act, options: PerformOptions = {}): Promise<Outcome> {
  let aim = await act.aim(scene);
  let asked = false;
  for (;;) {
    asked ||= scene.gate.needsApproval(aim.intent);
    await scene.gate.permit(aim.intent);
    try {
      const first = aim;
      const { outcome, heldBefore } = await scene.gate.turn(() => takeTurn(scene, act, first, asked, options));
      // Waiting for an expectation holds nobody up.
      return await awaitExpectation(scene, outcome, options, heldBefore);
    } catch (error) {
      if (!(error instanceof NeedsApproval)) throw error;
      if (asked)
        throw new ToolError('stale', 'The target changed while the person was deciding. Observe, and ask again.');
      aim = error.aim;
    }
  }
}

async function takeTurn(
  scene: Scene,
  act: Act,
  first: Aim,
  asked: boolean,
  options: PerformOptions,
): Promise<{ outcome: Outcome; heldBefore: boolean }> {
  const { desktop, holds, model } = scene.machine;
  const { attention } = scene;
  holds.checkFree(scene.client);
  const held = desktop.held().length;
  try {
    if (asked) await reopenMenus(scene, first);
    let heldBefore = false;
    const { aim, sent } = await carryOut(scene, act, async (next) => {
      if (scene.gate.needsApproval(next.intent)) throw new NeedsApproval(next);
      await scene.gate.permit(next.intent);
      heldBefore = await expectationHolds(scene, next.look ? [next.look] : [], options, 'before');
    });
    scene.aims.push(aim);
    if (aim.look) {
      if (!attention.told.has(aim.look.window.id)) attention.tell(aim.look, false);
      attention.touched.add(aim.look.window.id);
      attention.menuTrail = [...(aim.look.popups.length > 0 ? attention.menuTrail : []), { act, aim }];
      // A command that is typed and then sent with Enter is one input.
      const typed = sent.typed ?? (aim.intent.kind === 'keys' ? attention.lastInput?.typed : undefined);
      attention.lastInput = { before: aim.look, typed };
      scene.workIn(aim.look.window);
    }
    const settled = await settle(scene, aim, sent, options, heldBefore);
    return { outcome: { ...settled, did: sent.did, target: aim.element, lines: sent.lines }, heldBefore };
  } catch (error) {
    if (desktop.held().length > held) await desktop.releaseInput();
    throw error;
  } finally {
    model.prompting = false;
    holds.note(scene.client);
  }
}

/** Aims and attempts until the input is sent. The caller holds the desktop lock. */
export async function carryOut(
  scene: Scene,
  act: Act,
  judge: (aim: Aim) => Promise<void> | void,
): Promise<{ aim: Aim; sent: Sent }> {
  const { model } = scene.machine;
  const tried: Tried = new Set();
  const started = performance.now();
  for (let attempts = 1; ; attempts++) {
    const aim = await act.aim(scene);
    await judge(aim);
    model.prompting = true;
    const sent = await act.attempt(scene, aim, tried);
    if (sent) return { aim, sent };
    model.prompting = false;
    if (attempts >= MIN_ATTEMPTS && performance.now() - started > PATIENCE_MS) {
      const what = aim.element ? describe(aim.element) : 'The target';
      throw new ToolError('stale', `${what} keeps moving or changing, so nothing was sent. Wait until it is stable.`);
    }
  }
}

/** Answering a prompt closes any open menu. This repeats the actions that opened the approved item's. */
async function reopenMenus(scene: Scene, approved: Aim): Promise<void> {
  const { look, element } = approved;
  if (!look || element?.popup === undefined || (await scene.lookAgain(look.window)).popups.length > 0) return;
  const trail = scene.attention.menuTrail;
  for (const item of [element, ...trail.flatMap(({ aim }) => aim.element ?? [])]) scene.standIns.set(item.mark, item);
  for (const [index, { act }] of trail.entries()) {
    const { aim, sent } = await carryOut(scene, act, ({ intent }) => {
      if (scene.gate.needsApproval(intent)) throw new ToolError('stale', 'The menu has closed. Use the menu tool.');
    });
    const next = trail[index + 1]?.aim.element ?? element;
    await settle(
      scene,
      aim,
      { ...sent, proof: (after) => after.elements.some((each) => each.name === next.name) },
      { watchMs: REOPEN_MS },
    );
  }
}
