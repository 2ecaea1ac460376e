import type { Actor } from '../../action/course/actor.js';
import { toToolError, type ErrorCode } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { QA_LIMITS } from '../limits.js';
import type { Args } from './args.js';
import { describeStep } from './describe-step.js';
import type { Recordable } from './durable-step.js';
import type { Run, StepOutcome } from './outcome.js';
import { lineError, type NumberedStep } from './recording.js';
import { isNotReady, mayRetry, READY_MS, RETRY_MS } from './retry.js';
import { Stage } from './stage.js';
import { conceal, expand, mapStrings, variablesIn, type Variables } from './variables.js';

export interface StepResult {
  text: string;
  error?: ErrorCode;
  data: { windows?: { id: string }[] };
}

/** One call's means of running steps. */
export interface Player<Result extends StepResult> {
  actor: Actor;
  step(tool: string, args: Args): Promise<Result>;
  /** A `data:` URL of what shows the failure best. */
  picture(result: Result | undefined, window: string | undefined): Promise<string | undefined>;
}

export interface ReplayOptions {
  variables?: Variables;
  /** 1 keeps the recorded pauses, and 2 halves them. Without it there are none. */
  speed?: number;
  keep_going?: boolean;
  timeout_ms?: number;
}

/** Going on after one of these would defy a person. */
const FINAL = ['denied', 'paused'];
/** The time that a step needs beyond its waiting. */
const WORK_MS = 10_000;
const MOST_PICTURES = 100;

/** A replay under way. It may take many calls. */
export class Replay implements Run {
  readonly started = new Date().toISOString();
  readonly outcomes: StepOutcome[] = [];
  private readonly stage = new Stage();
  private readonly variables: Variables;

  constructor(
    readonly path: string,
    readonly steps: readonly NumberedStep[],
    private readonly options: ReplayOptions,
    private readonly traitsOf: (tool: string) => Recordable | undefined,
  ) {
    this.variables = options.variables ?? {};
  }

  /** The number of the step to run next; undefined once it has ended. */
  get next(): number | undefined {
    return this.outcomes.length < this.steps.length ? this.outcomes.length + 1 : undefined;
  }

  /** Refuses the whole recording for one step that could not run. */
  check(checkStep: (tool: string, args: Args) => void, from: number): void {
    for (const step of this.steps.slice(from - 1)) {
      const missing = variablesIn(step).find((name) => !Object.hasOwn(this.variables, name));
      if (missing) throw lineError(this.path, step.line, `It needs the variable ${missing}, which was not given.`);
      try {
        checkStep(step.tool, this.expanded(step).args);
      } catch (error) {
        const { code, message } = toToolError(error);
        throw lineError(this.path, step.line, conceal(message, this.variables), code);
      }
    }
  }

  /** Passes over the steps before this one. */
  skipTo(number: number): void {
    while (this.outcomes.length < number - 1) this.note({ status: 'skipped', ms: 0, message: '' });
  }

  /** Runs steps until the end, `most` of them, or the point where the next might outlast the call. */
  async play<Result extends StepResult>(player: Player<Result>, most = Infinity): Promise<void> {
    const { deadline } = player.actor;
    const { speed } = this.options;
    for (let count = 0; this.next !== undefined && count < most && !deadline.signal.aborted; count++) {
      const recorded = this.steps[this.next - 1]!;
      const step = this.expanded(recorded);
      const pauseMs = speed ? Math.min(QA_LIMITS.pauseMs, (step.pause_ms ?? 0) / speed) : 0;
      const waitMs = Math.min(LIMITS.waitMs, Number(step.args.timeout_ms ?? this.options.timeout_ms ?? READY_MS));
      if (count > 0 && deadline.remainingMs < pauseMs + waitMs + WORK_MS) return;
      deadline.progress(this.next - 1, this.steps.length, `Step ${this.next}: ${describeStep(recorded)}`);
      if (pauseMs > 0) await deadline.sleep(Math.min(pauseMs, Math.max(0, deadline.remainingMs - waitMs - WORK_MS)));

      const started = performance.now();
      const { result, text, error, window } = await this.attempt(player, step, waitMs);
      const outcome = { ms: Math.round(performance.now() - started), message: conceal(text, this.variables) };
      if (!error) this.note({ ...outcome, status: 'passed' });
      else {
        const hasRoom = this.outcomes.filter((each) => each.picture).length < MOST_PICTURES;
        const picture = hasRoom ? await player.picture(result, window) : undefined;
        this.note({ ...outcome, status: 'failed', code: error, picture });
        if (!this.options.keep_going || FINAL.includes(error)) this.skipTo(this.steps.length + 1);
      }
    }
  }

  private async attempt<Result extends StepResult>(
    player: Player<Result>,
    step: NumberedStep,
    waitMs: number,
  ): Promise<{ text: string; error?: ErrorCode; result?: Result; window?: string }> {
    const { actor } = player;
    const opensWindow = this.traitsOf(step.tool)?.opensWindow;
    const until = performance.now() + waitMs;
    const isLate = (): boolean => performance.now() >= until || actor.deadline.remainingMs < WORK_MS / 4;
    for (; ; await actor.deadline.sleep(RETRY_MS)) {
      let args: Args | undefined;
      try {
        args = opensWindow ? step.args : await this.stage.argumentsOf(actor, step);
      } catch (cause) {
        const { code, message } = toToolError(cause);
        if (isNotReady(code) && !isLate()) continue;
        return { text: `${code}: ${message}`, error: code };
      }
      if (!args) return { text: 'passed: its window is gone' };
      const result = await player.step(step.tool, args);
      if (mayRetry(result.error, result.data) && !isLate()) continue;
      const launched = opensWindow ? result.data.windows?.[0] : undefined;
      if (launched && step.window) this.stage.bind(step.window, launched.id);
      return { text: result.text, error: result.error, result, window: args.window as string | undefined };
    }
  }

  private expanded(recorded: NumberedStep): NumberedStep {
    const step = mapStrings(recorded, (text) => expand(text, (name) => this.variables[name]!));
    const { args } = step;
    const waits =
      (this.traitsOf(step.tool)?.waits && args.for !== 'time') || (args.expect ?? args.expect_gone) !== undefined;
    if (waits && this.options.timeout_ms !== undefined) args.timeout_ms ??= this.options.timeout_ms;
    return step;
  }

  private note(outcome: Omit<StepOutcome, 'step' | 'line' | 'title'>): void {
    const step = this.steps[this.outcomes.length]!;
    this.outcomes.push({ step: this.outcomes.length + 1, line: step.line, title: describeStep(step), ...outcome });
  }
}
