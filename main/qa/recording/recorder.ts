import { appendFileSync } from 'node:fs';
import { Actor } from '../../action/course/actor.js';
import { knownWindows, windowsMatching } from '../../action/target/choose-window.js';
import { messageOf, type ErrorCode } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import type { DeskWindow } from '../../perception/element.js';
import { Redactor } from '../../secrets/redactor.js';
import type { Effect } from '../../supervision/gate/gate.js';
import { QA_LIMITS } from '../limits.js';
import { writeOutput } from '../output-file.js';
import type { Args } from './args.js';
import { durableSteps, type Recordable, type Sighted } from './durable-step.js';
import { formatStep, HEADER, RECORDING_SIGN, type Step, type StepWindow } from './recording.js';
import { SecretVariables } from './secret-variables.js';

export interface Ending {
  error?: ErrorCode;
  data: { verdict?: string; windows?: { id: string }[] };
}

const PAUSE_GRAIN_MS = 100;

function marksIn(args: Args): number[] {
  const nested = [args.fields, args.masks].flatMap((list) => (Array.isArray(list) ? (list as Args[]) : []));
  return [args.mark, args.to_mark, ...nested.map(({ mark }) => mark)].filter((mark) => typeof mark === 'number');
}

function sight({ model, attention }: Actor, mark: number): Sighted | undefined {
  const id = model.marks.windowOf(mark);
  const latest = id === undefined ? undefined : model.latest(id);
  for (const look of [...(latest ? [latest] : []), ...attention.told.values()]) {
    const element = look.elements.find((each) => each.mark === mark);
    if (element) return { element, look: { popups: [], notes: [], ...look } };
  }
  return undefined;
}

/** The window that a call aimed at, or else replied with, or else `meant`. */
function windowOfCall(actor: Actor, replied: string | undefined, meant?: DeskWindow): DeskWindow | undefined {
  const aim = actor.aims[0];
  if (aim?.look) return aim.look.window;
  if (aim?.intent.kind === 'window') return aim.intent.window;
  if (aim?.intent.kind === 'close') return aim.intent.windows[0];
  return actor.byId(replied) ?? (aim ? undefined : meant);
}

/** One client's recording. Each step is in the file as soon as it has run. */
export class Recorder {
  readonly steps: Step[] = [];
  /** What was left out, and why. */
  readonly gaps: string[] = [];
  readonly secrets = new SecretVariables();
  private readonly aliases = new Map<string, string>();
  private readonly windows = new Map<string, DeskWindow>();
  private lastEnd: number | undefined;

  constructor(
    readonly path: string,
    private readonly redactor = new Redactor(),
  ) {}

  /** Writes the whole recording. */
  save(path: string, overwrite: boolean): void {
    const lines = this.steps.map((step) => this.lineOf(step, path));
    writeOutput(path, HEADER + lines.join(''), RECORDING_SIGN, overwrite);
  }

  /** Notes what a call's marks and window stand for. Returns what to call with its result. */
  async begin(
    actor: Actor,
    tool: { name: string; effect: Effect; runsSteps?: string; recorded?: Recordable },
    args: Args,
  ): Promise<((ending: Ending) => void) | undefined> {
    const traits = tool.recorded ?? {};
    // The steps that a tool runs are recorded in its place.
    const isStep = tool.effect === 'read' ? tool.recorded : !tool.runsSteps;
    if (!isStep || args.dry_run || traits.skips?.(args)) return undefined;
    const pause = performance.now() - (this.lastEnd ?? Infinity);
    const marked = new Map(marksIn(args).map((mark) => [mark, sight(actor, mark)]));
    // What keeps the windows from being listed is for the call itself to report.
    await actor.list().catch(() => undefined);
    const before = knownWindows(actor);
    for (const window of before) this.windows.set(window.id, window);
    const windowOf = (query: string): DeskWindow | undefined =>
      windowsMatching(before, query)[0] ?? this.windows.get(query);
    const meant = (): DeskWindow | undefined => {
      const query = typeof args.window === 'string' ? args.window : actor.attention.lastWindows[0];
      return query === undefined ? undefined : windowOf(query);
    };

    return ({ error, data }) => {
      const known = this.secrets.all.length;
      this.secrets.learn(traits, args, actor.aims);
      // The input of a disappointed action was sent, and later steps build on it.
      const sent = error === 'expectation_failed' && actor.aims.length > 0 && !traits.checksParts;
      const { expect, expect_gone, ...unexpecting } = args;
      const first = this.steps.length;
      try {
        if (error && !sent && actor.aims.length > 0) throw new Error(`it failed part way (${error})`);
        if (error && !sent) return;
        const gap = traits.gap?.(args, data);
        if (gap) throw new Error(gap);
        if (first >= QA_LIMITS.recordingSteps) throw new Error('the recording is full');
        const replied = traits.repliesWithOthers?.(args) ? undefined : data.windows?.[0]?.id;
        const window = windowOfCall(actor, replied, marked.get(args.mark as number)?.look.window ?? meant());
        const call = { actor, tool: tool.name, traits, args: sent ? unexpecting : args, window, windowOf };
        const steps = durableSteps({
          ...call,
          marked: (mark) => marked.get(mark),
          specOf: (each) => this.specOf(each),
        });
        const pauseMs = Math.min(QA_LIMITS.pauseMs, Math.round(pause / PAUSE_GRAIN_MS) * PAUSE_GRAIN_MS);
        if (pauseMs > 0) steps[0]!.pause_ms = pauseMs;
        this.steps.push(...steps);
        this.lastEnd = performance.now();
        // An earlier step may hold what has only now turned out to be a password.
        this.keep(steps, this.secrets.all.length > known);
      } catch (cause) {
        this.gaps.push(`${tool.name}, after ${plural(first, 'step')}: ${messageOf(cause)}`);
      }
    };
  }

  protected keep(steps: readonly Step[], rewrites: boolean): void {
    if (rewrites) this.save(this.path, true);
    else for (const step of steps) appendFileSync(this.path, this.lineOf(step, this.path));
  }

  /** The redactor takes out what no variable stands for: a stored secret, or a password from before the recording. */
  private lineOf(step: Step, path: string): string {
    return formatStep(this.redactor.data(this.secrets.protect(step), 'agent'), path);
  }

  private specOf({ id, app, title }: DeskWindow): StepWindow {
    if (!this.aliases.has(id)) {
      const taken = [...this.aliases.values()];
      const stem = app || 'window';
      let alias = stem;
      for (let count = 2; taken.includes(alias); count++) alias = `${stem} ${count}`;
      this.aliases.set(id, alias);
    }
    return { app, title, alias: this.aliases.get(id) };
  }
}
