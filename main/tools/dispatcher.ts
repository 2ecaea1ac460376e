import { Actor, type Machine } from '../action/course/actor.js';
import { Disappointment } from '../action/verdict/outcome.js';
import { Deadline } from '../core/deadline.js';
import { ToolError, toToolError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Log } from '../core/log.js';
import { quote, suggestion } from '../core/text.js';
import { describeWindow } from '../perception/describe.js';
import { TOOL_GROUPS } from '../settings/schema.js';
import type { Gate, Gatekeeper } from '../supervision/gate/gate.js';
import { parseArguments } from './arguments.js';
import { exposureOf } from './exposure.js';
import { Reply, type Result } from './reply.js';
import { tellChanges, withNotices } from './report.js';
import { Statistics } from './statistics.js';
import type { Call, Catalog, Request, Services, Tool } from './tool.js';
import type { Tracing } from './tracing.js';

export interface DispatcherParts {
  catalog: Catalog;
  machine: Machine;
  gatekeeper: Gatekeeper;
  tracing: Tracing;
  services: Omit<Services, 'statistics' | 'recorders'>;
  log: Log;
}

interface Parent {
  tool: Tool;
  gate: Gate;
  deadline: Deadline;
}

/** A step ends this long before its call does, which leaves time to say where to resume. */
const STEP_RESERVE_MS = 1500;
/** After its deadline, how long a tool gets to put things right and say how far it got. */
const UNWIND_MS = 2500;

/** The one way in: validate, authorise, audit, run, reply. */
export class Dispatcher {
  /** The tools on offer. */
  readonly tools: readonly Tool[];
  /** Every tool by its name, those of groups that are off too. */
  private readonly known: ReadonlyMap<string, Tool>;
  private readonly statistics = new Statistics();
  private readonly services: Services;
  private readonly running = new Map<Deadline, Promise<unknown>>();

  constructor(private readonly parts: DispatcherParts) {
    const chosen = parts.machine.settings.tools;
    const groups = TOOL_GROUPS.filter(
      (group) => group === 'default' || chosen.includes(group) || chosen.includes('all'),
    );
    this.tools = groups.flatMap((group) => parts.catalog[group]);
    this.known = new Map(TOOL_GROUPS.flatMap((group) => parts.catalog[group]).map((tool) => [tool.name, tool]));
    this.services = { ...parts.services, recorders: new WeakMap(), statistics: () => this.statistics.summary() };
  }

  /** Never rejects: a failure is a result. */
  async dispatch(request: Request, parent?: Parent): Promise<Result> {
    const started = performance.now();
    const limitMs = parent ? Math.max(0, parent.deadline.remainingMs - STEP_RESERVE_MS) : LIMITS.callMs;
    const deadline = new Deadline(limitMs, request.progress);
    deadline.follow(request.signal).follow(request.client.signal).follow(parent?.deadline.signal);
    request.client.lastCall = Date.now();
    const work = this.run(request, deadline, parent).catch((error: unknown) => new Reply().result(toToolError(error)));
    this.running.set(deadline, work);
    const result = await work;
    this.parts.tracing.end(deadline, result);
    this.running.delete(deadline);
    deadline.dispose();
    if (!parent) this.statistics.add(result, performance.now() - started);
    const { redactor } = this.services;
    return { ...result, text: redactor.quoted(result.text, 'agent'), data: redactor.data(result.data, 'agent') };
  }

  /** Ends every running call, and waits until each has put things right. */
  async close(): Promise<void> {
    for (const deadline of this.running.keys())
      deadline.abort(new ToolError('unknown_outcome', 'Deskhand is shutting down.'));
    await Promise.all(this.running.values());
  }

  private validate(name: string, args: unknown, parent?: Tool): { tool: Tool; args: Record<string, unknown> } {
    const tool = this.known.get(name);
    // Only a recording may hold a tool that runs steps, and never another recording.
    if (parent && tool?.runsSteps && (tool.runsSteps === 'recorded' || parent.runsSteps === 'given')) {
      throw new ToolError('invalid_argument', `${name} cannot be a step of ${parent.name}.`);
    }
    if (tool && this.tools.includes(tool)) return { tool, args: parseArguments(tool, args) };
    const group = TOOL_GROUPS.find((each) => this.parts.catalog[each].some((other) => other.name === name));
    if (group)
      throw new ToolError(
        'unsupported',
        `${name} is in the ${group} group, which is off. Start Deskhand with --tools ${group}.`,
      );
    const names = this.tools.map((each) => each.name);
    throw new ToolError(
      'invalid_argument',
      `There is no tool ${quote(name, 60)}.${suggestion(name, names) || ` There are ${names.join(', ')}.`}`,
    );
  }

  private async run(request: Request, deadline: Deadline, parent?: Parent): Promise<Result> {
    const { client, powers = {} } = request;
    let valid: ReturnType<Dispatcher['validate']> | undefined;
    let failure: ToolError | undefined;
    try {
      valid = this.validate(request.tool, request.args, parent?.tool);
    } catch (error) {
      failure = toToolError(error);
    }
    const raw = typeof request.args === 'object' && request.args !== null ? { ...request.args } : {};
    const effect = valid?.tool.effect ?? 'read';
    const audited = { client, powers, tool: request.tool, effect, args: valid?.args ?? raw, valid: !!valid };
    const gate = await this.parts.gatekeeper.begin({
      ...audited,
      exposure: (path) => exposureOf(this.known, audited, path),
      parent: parent?.gate,
      deadline,
    });

    const reply = new Reply();
    const recorder = this.services.recorders.get(client);
    const actor = new Actor(this.parts.machine, client, gate, deadline);
    // A target may be gone by the time that it is recorded.
    actor.readsDetail = recorder !== undefined;
    const record = valid && (await recorder?.begin(actor, valid.tool, valid.args));
    if (valid) {
      this.parts.tracing.begin(actor, valid.tool, valid.args);
      const self = { tool: valid.tool, gate, deadline };
      const call: Call = {
        actor,
        reply,
        powers,
        services: this.services,
        isStep: parent !== undefined,
        step: (tool, args) => this.dispatch({ client, powers, tool, args }, self),
        checkStep: (tool, args) => void this.validate(tool, args, self.tool),
        toolNamed: (name) => this.known.get(name),
      };
      const { tool, args } = valid;
      failure = await withNotices(call, () => this.withinDeadline(this.execute(tool, args, call), deadline));
    }
    gate.end(failure?.code ?? 'ok');
    reply.data.acted = actor.aims.length > 0;
    if (failure) reply.data.retryable = valid?.tool.retryable ?? true;
    const result = reply.result(failure);
    record?.(result);
    return result;
  }

  private async execute(tool: Tool, args: Record<string, unknown>, call: Call): Promise<ToolError | undefined> {
    try {
      await tool.run(args, call);
      for (const window of call.isStep ? [] : await call.actor.opened.takeLeftovers(call.actor)) {
        call.reply.line(`left open by an earlier client: ${describeWindow(window)}`);
      }
      return undefined;
    } catch (error) {
      if (error instanceof Disappointment) {
        if (!call.isStep) await tellChanges(call, error.outcome).catch(() => undefined);
        return new ToolError('expectation_failed', error.message);
      }
      if (!(error instanceof Error && 'code' in error)) this.parts.log.error(`${tool.name}: ${(error as Error).stack}`);
      return toToolError(error);
    }
  }

  /** Even a tool that overlooks its deadline cannot hang its caller. */
  private withinDeadline(work: Promise<ToolError | undefined>, { signal }: Deadline): Promise<ToolError | undefined> {
    return new Promise((resolve) => {
      const giveUp = (): void => void setTimeout(() => resolve(signal.reason as ToolError), UNWIND_MS).unref();
      if (signal.aborted) giveUp();
      else signal.addEventListener('abort', giveUp, { once: true });
      void work.then(resolve);
    });
  }
}
