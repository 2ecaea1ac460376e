import type { WindowHandle } from '../../../native/contract/display.js';
import { containsPoint, type Size } from '../../../native/contract/geometry.js';
import { type Client, PerClient } from '../../core/client.js';
import { type Deadline, withDeadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import { Redactor } from '../../secrets/redactor.js';
import type { CallGate } from '../gate/call-gate.js';
import type { SharedParts } from '../parts.js';
import { Camera, type Take } from './camera.js';
import { Discretion, type DiscretionParts } from './discretion.js';
import { FollowedCall } from './followed-call.js';
import { type StepText, stepText } from './step-text.js';
import type { TraceStore } from './trace-store.js';
import type { Spot } from './types.js';

/** A client that rests for this long has begun another job. */
const REST_MS = 30 * 60_000;
const APPS_NAMED = 5;
const GLANCE_MS = 1000;
const CHARACTERS_PER_TOKEN = 4;
const PIXELS_PER_TOKEN = 750;

/** How a call ended. */
export interface Ending {
  text: string;
  verdict?: string;
  images: readonly Size[];
  /** The windows that an action's reply is about. */
  windows: readonly WindowHandle[];
  /** Its lines of a recording, with a variable for each text that `isHidden`. */
  recorded(options: { isHidden: (text: string) => boolean; secluded: boolean; row: number }): Promise<string>;
}

interface Run {
  id: number;
  lastTime: number;
  apps: Set<string>;
  /** What its password fields have shown. */
  shown: Redactor;
}

/** Follows every call, and stores it as a step of its client's run once the reply has gone. */
export class Tracer {
  private readonly camera: Camera;
  private readonly followed = new WeakMap<Deadline, FollowedCall>();
  private readonly runs = new PerClient<{ current?: Run }>(() => ({}));
  private readonly storing = new Set<Promise<void>>();

  constructor(
    private readonly parts: SharedParts & DiscretionParts,
    private readonly store: TraceStore,
  ) {
    this.camera = new Camera(parts.desktop);
  }

  follow(gate: CallGate): void {
    if (this.parts.settings.traces === 'off') return;
    const call = new FollowedCall(gate, (window) => this.picture([window], gate.request.client));
    gate.onlooker = call;
    this.followed.set(gate.request.deadline, call);
  }

  /** A call is known by its deadline, which no other shares. */
  follows(deadline: Deadline): boolean {
    return this.followed.has(deadline);
  }

  /** Returns the id of the call's run. A trace that cannot be written never fails a call. */
  end(deadline: Deadline, ending: Ending): number | undefined {
    const call = this.followed.get(deadline);
    if (!call) return undefined;
    const failed = (error: unknown): void => this.parts.log.warn(`Cannot trace a call: ${messageOf(error)}`);
    try {
      const run = this.runOf(call.gate);
      const work = this.keep(call, ending, run)
        .catch(failed)
        .finally(() => this.storing.delete(work));
      this.storing.add(work);
      return run.id;
    } catch (error) {
      return void failed(error);
    }
  }

  /** Resolves once every call that has ended is stored. */
  async flush(): Promise<void> {
    await Promise.all(this.storing);
  }

  private runOf({ request: { client }, row }: CallGate): Run {
    const slot = this.runs.of(client);
    const time = Date.parse(row.time);
    if (!slot.current || time - slot.current.lastTime > REST_MS || !this.store.has(slot.current.id)) {
      slot.current = {
        id: this.store.openRun(client.name, time),
        lastTime: time,
        apps: new Set(),
        shown: new Redactor(),
      };
    }
    slot.current.lastTime = Date.now();
    return slot.current;
  }

  private async picture(subject: readonly WindowHandle[] | 'desktop', client: Client): Promise<Take> {
    if (this.parts.settings.traces !== 'full' || subject.length === 0) return {};
    return this.camera.take(subject, new Discretion(this.parts, client.name));
  }

  private async keep(call: FollowedCall, ending: Ending, run: Run): Promise<void> {
    const { redactor, service } = this.parts;
    const { row, request } = call.gate;
    // The reply goes first. The next step of a batch does not wait that long, so this one's picture cannot either.
    if (!request.parent) await new Promise(setImmediate);
    const discretion = new Discretion(this.parts, request.client.name);
    const text: StepText = stepText(call, ending.text, {
      discretion,
      windows: service.windows(),
      redactor,
      shown: run.shown,
    });
    const isHidden = (given: string): boolean =>
      text.hidden.has(given) || redactor.holds(given) || run.shown.holds(given);
    const handles = [...new Set([...call.windows.keys(), ...ending.windows])];
    const [before, after, spots, recorded] = await Promise.all([
      call.before,
      this.picture(handles.length === 0 && ending.images.length > 0 ? 'desktop' : handles, request.client),
      this.spotsOf(call),
      ending.recorded({ isHidden, secluded: text.secluded, row: row.id }),
    ]);

    const named = service.windows().filter(({ handle }) => ending.windows.includes(handle));
    for (const { app } of [...call.windows.values(), ...named])
      if (app && run.apps.size < APPS_NAMED) run.apps.add(app);
    const pixels = ending.images.reduce((sum, { width, height }) => sum + width * height, 0);
    const facts = {
      decision: row.decision,
      decidedBy: row.decidedBy,
      reason: call.reason && redactor.text(call.reason),
      tokens: Math.ceil(ending.text.length / CHARACTERS_PER_TOKEN + pixels / PIXELS_PER_TOKEN),
      spots,
      unpictured: after.withheld ?? before?.withheld,
    };
    const step = {
      arguments: text.arguments,
      target: text.target,
      reply: text.reply,
      auditId: row.id,
      time: Date.parse(row.time),
      nested: row.parent !== null,
      tool: redactor.text(row.tool),
      outcome: row.outcome,
      verdict: ending.verdict ?? '',
      durationMs: row.durationMs ?? 0,
      note: redactor.text(call.note),
    };
    this.store.add(run.id, { ...step, facts, recorded, before: before?.shot, after: after.shot }, [...run.apps]);
  }

  /** A click may land beside the middle of its target, or go through accessibility. The pointer tells which. */
  private async spotsOf({ spots, gate }: FollowedCall): Promise<Spot[]> {
    const all = [...spots.values()];
    const { bounds, point } = all[0] ?? {};
    if (all.length !== 1 || !bounds || !point || gate.row.outcome !== 'ok') return all;
    const asked = withDeadline(GLANCE_MS, (deadline) => this.parts.desktop.display(deadline).pointer());
    const pointer = await asked.catch(() => point);
    return [{ bounds, point: containsPoint(bounds, pointer) ? pointer : undefined }];
  }
}
