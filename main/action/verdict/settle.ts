import { hasCode, ToolError } from '../../core/errors.js';
import { describe, describeWindow } from '../../perception/describe.js';
import type { Prediction } from '../../perception/memory/predictions.js';
import type { Actor } from '../course/actor.js';
import type { Aim } from '../course/aim.js';
import { Busyness, closesSoon } from './busyness.js';
import { expectationHolds, isExpecting, type Expected } from './expectation.js';
import { excuseOf, judge } from './judge.js';
import type { Sent, Settled } from './outcome.js';
import { Watch } from './watch.js';

export interface SettleOptions extends Expected {
  /** How long to watch before `no change`, for a step that more input follows. */
  watchMs?: number;
}

/** The input was sent, and the app has said nothing since. */
export class Unanswered extends ToolError {}

/** How long to watch an idle app before `no change`. */
const WATCH_MS = 500;
/** How long to wait for what follows when something only went away. */
const LINGER_MS = 120;
/** How long a busy app, or a command whose name promises a dialog, is given. */
const SLOW_MS = 2500;
const SETTLE_LIMIT_MS = 4000;

/** Watches what an act does, until the screen has settled or it is clear that nothing will happen. */
export async function settle(
  actor: Actor,
  aim: Aim,
  sent: Sent,
  options: SettleOptions,
  heldBefore = false,
): Promise<Settled> {
  const started = performance.now();
  const watch = new Watch(actor, aim, sent);
  const { seen } = watch;
  const prediction = predict(actor, aim, sent);
  const isExcused = excuseOf(sent.proof) !== undefined;
  const awaited = isExpecting(options) && !heldBefore;
  const watchMs = options.watchMs ?? (isExcused ? 0 : Math.max(WATCH_MS, 2 * (aim.look?.lagMs ?? 0)));
  const patienceMs = isExpecting(options) ? 0 : (options.timeout_ms ?? 0);
  const promisesDialog = /(…|\.\.\.)$/.test(sent.command ?? aim.element?.name ?? '');
  const busyness = new Busyness(actor, aim.look?.window.pid);

  async function isOver(): Promise<boolean> {
    await watch.step();
    const spent = performance.now() - started;
    const { evidence, inPlace } = watch.weighed;
    if (evidence === 'strong' && inPlace && seen.after && prediction?.isMet(seen.after.elements)) return true;
    if (!watch.isStill) return false;
    if (awaited && (await expectationHolds(actor, watch.looks, options, 'after'))) return true;
    if (evidence === 'strong')
      return !promisesDialog || watch.opened.length > 0 || !(await busyness.isBusy(spent, LINGER_MS));
    if (evidence === 'doubtful') return false;
    if (options.watchMs !== undefined || isExcused) return spent >= watchMs;
    const least = evidence === 'weak' ? (promisesDialog ? watchMs : LINGER_MS) : Math.max(watchMs, patienceMs);
    return spent >= Math.max(least, SLOW_MS) || !(await busyness.isBusy(spent, least));
  }

  async function observe(): Promise<void> {
    const untilOver = (): Promise<unknown> =>
      actor.deadline.poll(Math.max(SETTLE_LIMIT_MS, patienceMs, watchMs), isOver);
    try {
      await untilOver();
      const { main } = watch;
      if (watch.weighed.evidence !== 'none' || isExcused || !main) return;
      if (await busyness.isHung(main)) throw new ToolError('app_hung', `${describeWindow(main)} does not answer.`);
      // An app that was kept waiting has only now come to the input.
      await untilOver();
    } catch (error) {
      const silent = hasCode(error, 'app_hung') && watch.main;
      if (!silent || !(await closesSoon(actor, silent))) throw error;
      await observe();
    }
  }

  try {
    await observe();
    const { looks, opened, main, weighed } = watch;
    for (const { window } of looks) actor.attention.touched.add(window.id);
    for (const window of opened)
      if (window.kind === 'normal' && window.owner === undefined) await actor.opened.add(actor, window);
    const changes =
      seen.before && weighed.evidence === 'none' ? (await actor.display.changes(seen.before.version)).changes : [];
    const drawn = changes.map(({ rect }) => rect);
    const verdict = judge(sent, seen, drawn, performance.now() - started);
    const surprise = seen.after && prediction?.conclude(seen.after.elements);
    return { ...verdict, surprise, closed: main ? undefined : seen.before?.window.id, looks };
  } catch (error) {
    if (hasCode(error, 'denied')) return { verdict: 'unverified', note: 'the window is now closed to you', looks: [] };
    if (!(error instanceof Error) || !hasCode(error, 'app_hung', 'timeout', 'paused')) throw error;
    const message = `Input was sent (${sent.did}), so do not repeat it. ${error.message}`;
    if (hasCode(error, 'app_hung')) throw new Unanswered('app_hung', message);
    throw new ToolError(hasCode(error, 'paused') ? 'paused' : 'unknown_outcome', message);
  }
}

function predict(
  actor: Actor,
  { look, element, intent }: Aim,
  { before = look, gesture, proof }: Sent,
): Prediction | undefined {
  const action =
    intent.kind === 'keys' ? gesture : gesture && element && `${gesture} ${describe({ ...element, mark: 0 })}`;
  if (!before || !action || proof?.by === 'state' || !actor.settings.expectations) return undefined;
  return actor.predictions.predict(before.window, before.elements, action);
}
