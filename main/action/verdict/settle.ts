import { enclose, intersect, overlaps, type Rect } from '../../../native/contract/geometry.js';
import { hasCode, ToolError, unless } from '../../core/errors.js';
import { diff } from '../../perception/delta.js';
import { describe, describeRect, describeWindow } from '../../perception/describe.js';
import type { DeskWindow } from '../../perception/element.js';
import type { Look } from '../../perception/screen-model.js';
import { rewritesIn, TICK_MS } from '../../perception/tickers.js';
import { isAddressable, isShown, ownerChain } from '../../perception/window-relations.js';
import type { Aim, Sent } from '../course/act.js';
import { Busyness } from './busyness.js';
import { closesSoon } from './closing.js';
import { judgeElements, judgeWindows, meaningful, strongest, type Evidence } from './evidence.js';
import { expectationHolds, isExpecting, type Expected } from './expectation.js';
import { awaitContent } from './new-window.js';
import type { Scene } from '../course/scene.js';
import { Stillness } from './stillness.js';

export type Verdict = 'confirmed' | 'no change' | 'unverified';

export interface Settled {
  verdict: Verdict;
  /** Follows the verdict in brackets. */
  note?: string;
  surprise?: string;
  /** The id of the window that was acted in, or of a dialog's outermost owner, if that has gone. */
  closed?: string;
  /** The last look at each window that was watched. */
  looks: Look[];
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
/** About what a look at a changed web page takes, with the pause after it. */
const NEARLY_MS = 16;

/** Watches what an act does, until the screen has settled or it is clear that nothing will happen. */
export async function settle(
  scene: Scene,
  aim: Aim,
  sent: Sent,
  options: Expected & { watchMs?: number },
  heldBefore = false,
): Promise<Settled> {
  const watch = new Watch(scene, aim, sent);
  const awaited = isExpecting(options) && !heldBefore;
  const watchMs = options.watchMs ?? (sent.unverifiable ? 0 : Math.max(WATCH_MS, 2 * (aim.look?.lagMs ?? 0)));
  const patienceMs = isExpecting(options) ? 0 : (options.timeout_ms ?? 0);
  const promisesDialog = /(…|\.\.\.)$/.test(aim.element?.name ?? sent.did.replace(/"$/, ''));
  const busyness = new Busyness(scene, aim.look?.window.pid);

  async function isOver(): Promise<boolean> {
    await watch.step();
    const spent = watch.spentMs;
    if (watch.isExpected) return true;
    if (!watch.isStill) return false;
    if (awaited && (await expectationHolds(scene, watch.looks, options, 'after'))) return true;
    if (watch.evidence === 'strong')
      return !promisesDialog || watch.opened.length > 0 || !(await busyness.isBusy(spent, LINGER_MS));
    if (watch.evidence === 'doubtful') return false;
    if (options.watchMs !== undefined || sent.unverifiable) return spent >= watchMs;
    const least = watch.evidence === 'weak' ? (promisesDialog ? watchMs : LINGER_MS) : Math.max(watchMs, patienceMs);
    return spent >= Math.max(least, SLOW_MS) || !(await busyness.isBusy(spent, least));
  }

  try {
    for (;;) {
      try {
        await scene.deadline.poll(Math.max(SETTLE_LIMIT_MS, patienceMs, watchMs), isOver);
        const settled = await watch.conclude();
        if (settled) return settled;
      } catch (error) {
        const silent = hasCode(error, 'app_hung') && watch.main;
        if (!silent || !(await closesSoon(scene, silent))) throw error;
      }
    }
  } catch (error) {
    if (hasCode(error, 'denied')) return { verdict: 'unverified', note: 'the window is now closed to you', looks: [] };
    if (!(error instanceof Error) || !hasCode(error, 'app_hung', 'timeout', 'paused')) throw error;
    const code = hasCode(error, 'paused') ? 'paused' : hasCode(error, 'app_hung') ? 'app_hung' : 'unknown_outcome';
    const message = `Input was sent (${sent.did}), so do not repeat it. ${error.message}`;
    throw code === 'app_hung' ? new Unanswered(code, message) : new ToolError(code, message);
  }
}

class Watch {
  looks: Look[] = [];
  opened: DeskWindow[] = [];
  evidence: Evidence = 'none';
  isStill = false;
  isExpected = false;
  /** The window that was acted in or, once that has closed, its owner, where the effect then shows. */
  main: DeskWindow | undefined;
  private hasAnswered = false;
  private readonly started = performance.now();
  private readonly before: Look | undefined;
  private readonly windowsBefore: readonly DeskWindow[];
  private readonly family: string[];
  private readonly stillness: Stillness;
  private readonly expectation;
  /** Doubtful rewrites by when they were seen, and the places of those that then changed again. */
  private doubted: { place: Rect; since: number }[] = [];
  private readonly ticking: Rect[] = [];

  constructor(
    private readonly scene: Scene,
    private readonly aim: Aim,
    private readonly sent: Sent,
  ) {
    this.before = sent.before ?? aim.look;
    this.windowsBefore = this.before?.windows ?? scene.windows;
    this.family = this.before ? ownerChain(this.before.window, this.windowsBefore).map(({ id }) => id) : [];
    this.stillness = new Stillness(this.before);
    const { element, intent } = aim;
    const action =
      intent.kind === 'keys'
        ? intent.keys.join('+')
        : `${sent.did.split(' ')[0]} ${element ? describe({ ...element, mark: 0 }) : ''}`;
    const repeatable =
      intent.kind === 'keys' ? intent.keys.some((key) => key.length > 1) : intent.kind !== 'text' && element;
    if (this.before && repeatable && !sent.proof && scene.machine.settings.expectations) {
      this.expectation = scene.machine.expectations.expect(this.before.window, this.before.elements, action);
    }
  }

  get spentMs(): number {
    return performance.now() - this.started;
  }

  async step(): Promise<void> {
    // A look that begins just too early to find the window still would hold up the one that can.
    const earlyMs = this.stillness.dueAt - performance.now();
    if (this.evidence === 'strong' && earlyMs > 0 && earlyMs < NEARLY_MS)
      await this.scene.deadline.sleep(Math.ceil(earlyMs));
    const { scene, before, sent } = this;
    const windows = await scene.list();
    const isNew = ({ id }: DeskWindow): boolean => !this.windowsBefore.some((each) => each.id === id);
    const opened = windows.filter(
      (each) =>
        isNew(each) && isAddressable(each) && scene.sees(each) && judgeWindows([], [each], before?.window) !== 'none',
    );
    for (const window of opened) if (!this.opened.some(({ id }) => id === window.id)) await awaitContent(scene, window);
    this.opened = opened;

    const main = (this.main = this.family.map((id) => scene.byId(id)).find((window) => window !== undefined));
    const watched = [...(main && scene.sees(main) ? [main] : []), ...opened].filter(isShown);
    const previous = this.looks[0];
    const looks = await Promise.all(watched.map((window) => unless(scene.look(window), 'stale')));
    this.looks = looks.filter((look) => look !== undefined);

    if (this.looks.length < watched.length) {
      await scene.list();
      this.main = this.family.map((id) => scene.byId(id)).find((window) => window !== undefined);
    }

    const after = this.looks.find((look) => look.window.id === before?.window.id);
    const fromWindows = judgeWindows(this.windowsBefore, scene.windows, before?.window);
    if (sent.proven) this.evidence = 'strong';
    else if (sent.proof) this.evidence = after && (await sent.proof(after)) ? 'strong' : after ? 'none' : fromWindows;
    else this.evidence = strongest(fromWindows, before && after ? this.judge(before, previous, after) : 'none');
    this.isStill = this.stillness.update(scene.windows, this.looks, this.ticking);
    const answered = this.evidence === 'strong' && fromWindows === 'none';
    this.isExpected = answered && !!after && !!this.expectation?.isMet(after.elements);
  }

  private judge(before: Look, previous: Look | undefined, after: Look): Evidence {
    if (previous?.window.id === after.window.id) {
      for (const { after: element } of rewritesIn(diff(previous.elements, after.elements))) {
        if (this.doubted.some(({ place }) => overlaps(place, element.bounds))) this.ticking.push(element.bounds);
      }
    }
    const { evidence, doubts } = judgeElements(before, after, this.sent.counts, this.aim.element, this.ticking);
    this.doubted = doubts.map(({ after: { bounds } }) => ({
      place: bounds,
      since: this.doubted.find(({ place }) => overlaps(place, bounds))?.since ?? after.time,
    }));
    return this.doubted.some(({ since }) => after.time - since >= TICK_MS) ? 'strong' : evidence;
  }

  /** Undefined when it must watch once more. */
  async conclude(): Promise<Settled | undefined> {
    const { scene, before, sent, looks, main } = this;
    if (this.evidence === 'none' && !sent.unverifiable && main && !this.hasAnswered) {
      if (await new Busyness(scene, main.pid).isHung(main)) {
        throw new ToolError('app_hung', `${describeWindow(main)} does not answer.`);
      }
      // An app that was kept waiting has only now come to the input.
      this.hasAnswered = true;
      return undefined;
    }
    for (const { window } of looks) scene.attention.touched.add(window.id);
    for (const window of this.opened) {
      if (window.kind === 'normal' && window.owner === undefined) await scene.machine.opened.add(scene, window);
    }
    const after = looks.find((look) => look.window.id === before?.window.id);
    const surprise = after && this.expectation?.conclude(after.elements);
    const closed = main ? undefined : this.family.at(-1);
    if (closed) scene.attention.touched.add(closed);
    const settled = (verdict: Verdict, note?: string): Settled => ({ verdict, note, surprise, closed, looks });

    if (this.evidence === 'strong' || this.evidence === 'weak') return settled('confirmed');
    if (sent.unverifiable) return settled('unverified', sent.unverifiable);
    if (this.evidence === 'doubtful') return settled('unverified', 'what changed may change by itself');
    if (before && after) {
      const { changes } = await scene.display.changes(before.version);
      const target = this.aim.element;
      const highlight =
        target && !['canvas', 'terminal', 'document', 'table', 'edit'].includes(target.role) ? [target.bounds] : [];
      const tooltips = scene.windows.filter(({ kind }) => kind === 'tooltip').map(({ frame }) => frame);
      const drawn = changes
        .flatMap(({ rect }) => intersect(rect, after.window.bounds) ?? [])
        .filter(meaningful(after, [...highlight, ...tooltips, ...this.ticking]));
      if (drawn.length > 0) return settled('unverified', `only pixels changed, at ${describeRect(enclose(drawn))}`);
    }
    const watched = `watched ${Math.round(this.spentMs / 10) * 10} ms`;
    return settled('no change', sent.advice ? `${watched}; ${sent.advice}` : watched);
  }
}
