import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { Look } from '../../perception/screen-model.js';
import type { Finder } from '../target/finder.js';
import { awaitExpectation, expectationHolds } from '../verdict/expectation.js';
import type { Outcome, Sent } from '../verdict/outcome.js';
import { settle, type SettleOptions } from '../verdict/settle.js';
import { recheck, type Act } from './act.js';
import type { Actor } from './actor.js';
import { intentsOf, type Aim } from './aim.js';
import type { Attention } from './attention.js';
import { throughFrames } from './frames.js';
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
export async function perform(actor: Actor, act: Act, options: SettleOptions = {}): Promise<Outcome> {
  const { gate } = actor;
  let aim = await throughFrames(actor, () => act.aim(actor));
  let asked = false;
  for (;;) {
    for (const intent of intentsOf(aim)) {
      asked ||= gate.needsApproval(intent);
      await gate.permit(intent);
    }
    try {
      const conclude = await gate.turn(() => takeTurn(actor, act, aim, asked, options));
      return await conclude();
    } catch (error) {
      if (!(error instanceof NeedsApproval)) throw error;
      if (asked)
        throw new ToolError('stale', 'The target changed while the person was deciding. Observe, and ask again.');
      aim = error.aim;
    }
  }
}

/** Acts under the desktop lock. Returns the waiting that is left, to be run once the lock is released. */
async function takeTurn(
  actor: Actor,
  act: Act,
  first: Aim,
  asked: boolean,
  options: SettleOptions,
): Promise<() => Promise<Outcome>> {
  const { desktop, holds, gate } = actor;
  const isInput = INPUTS.includes(first.intent.kind);
  if (isInput) holds.checkFree(actor.client);
  const held = desktop.held().length;
  try {
    if (asked) await reopenMenus(actor, first);
    let heldBefore = false;
    const { aim, sent } = await carryOut(actor, act, async (next) => {
      for (const intent of intentsOf(next)) {
        if (gate.needsApproval(intent)) throw new NeedsApproval(next);
        await gate.permit(intent);
      }
      heldBefore = await expectationHolds(actor, next.look ? [next.look] : [], options, 'before');
    });
    actor.aims.push(aim);
    actor.attention.notices.noteInput();
    if (aim.look) remember(actor, act, aim, aim.look, sent);
    const done = { did: sent.did, target: aim.element, lines: sent.lines };
    if (act.settle) return async () => ({ ...done, ...(await act.settle!(actor)) });
    const outcome = { ...done, ...(await settle(actor, aim, sent, options, heldBefore)) };
    return () => awaitExpectation(actor, outcome, options, heldBefore, aim.look !== undefined);
  } catch (error) {
    if (desktop.held().length > held) await desktop.releaseInput();
    throw error;
  } finally {
    actor.model.isActedOn = false;
    if (isInput) holds.note(actor.client);
  }
}

function remember(finder: Finder, act: Act, aim: Aim, look: Look, sent: Sent): void {
  const { attention } = finder;
  attention.touch(look);
  const trail = look.popups.length > 0 ? (menuTrails.get(attention) ?? []) : [];
  menuTrails.set(attention, [...trail, { act, aim }]);
  // A command that is typed and then sent with Enter is one input.
  const typed = sent.typed ?? (aim.intent.kind === 'keys' ? attention.lastInput?.typed : undefined);
  attention.lastInput = { before: look, typed };
  finder.workIn(look.window);
}

/** Aims and attempts until the input is sent. The caller holds the desktop lock. */
export async function carryOut(
  actor: Actor,
  act: Act,
  authorise?: (aim: Aim) => Promise<void>,
): Promise<{ aim: Aim; sent: Sent }> {
  const tried = new Tried();
  const started = performance.now();
  for (let attempts = 1; ; attempts++) {
    const aim = await act.aim(actor);
    await authorise?.(aim);
    actor.model.isActedOn = true;
    const sent = await act.attempt(actor, aim, tried);
    if (sent) return { aim, sent };
    actor.model.isActedOn = false;
    if (attempts >= MIN_ATTEMPTS && performance.now() - started > PATIENCE_MS) {
      const what = aim.element ? describe(aim.element) : 'The target';
      throw new ToolError('stale', `${what} keeps moving or changing, so nothing was sent. Wait until it is stable.`);
    }
  }
}

/** Answering a prompt closes any open menu. This repeats the acts that opened the approved item's. */
async function reopenMenus(actor: Actor, { look, element }: Aim): Promise<void> {
  if (!look || element?.popup === undefined || (await actor.lookAgain(look.window)).popups.length > 0) return;
  const trail = menuTrails.get(actor.attention) ?? [];
  for (const item of [element, ...trail.flatMap(({ aim }) => aim.element ?? [])]) actor.standIns.set(item.mark, item);
  for (const [index, { act }] of trail.entries()) {
    const { aim, sent } = await carryOut(actor, act, ({ intent }) =>
      recheck(actor, intent, 'The menu has closed. Use the menu tool.'),
    );
    const next = trail[index + 1]?.aim.element ?? element;
    const holds = (after: Look): boolean => after.elements.some((each) => each.name === next.name);
    await settle(actor, aim, { ...sent, proof: { by: 'state', holds } }, { watchMs: REOPEN_MS });
  }
}
