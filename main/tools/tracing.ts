import type { Actor } from '../action/course/actor.js';
import { PerClient } from '../core/client.js';
import type { Deadline } from '../core/deadline.js';
import { RunRecorder } from '../qa/recording/run-recorder.js';
import type { Ending, Tracer } from '../supervision/trace/tracer.js';
import type { Result } from './reply.js';
import type { Tool } from './tool.js';

interface Begun {
  actor: Actor;
  tool: Tool;
  recorded(result: Result): Ending['recorded'];
}

/** Tells the tracer what only the dispatcher knows of a call: its reply, and how a recording would say it. */
export class Tracing {
  private readonly recorders = new PerClient(() => new RunRecorder());
  private readonly begun = new WeakMap<Deadline, Begun>();

  constructor(private readonly tracer: Tracer) {}

  begin(actor: Actor, tool: Tool, args: Record<string, unknown>): void {
    if (!this.tracer.follows(actor.deadline)) return;
    const lines = this.recorders.of(actor.client).note(actor, tool, args);
    this.begun.set(actor.deadline, { actor, tool, recorded: (result) => (options) => lines(result, options) });
  }

  /** Gives the result the id of its run. */
  end(deadline: Deadline, result: Result): void {
    const { text, images, data } = result;
    const begun = this.begun.get(deadline);
    const about = data.acted || begun?.tool.runsSteps ? (data.windows ?? []) : [];
    data.run = this.tracer.end(deadline, {
      text,
      images,
      verdict: data.verdict,
      windows: about.flatMap(({ id }) => begun?.actor.byId(id)?.handle ?? []),
      recorded: begun?.recorded(result) ?? (async () => ''),
    });
  }
}
