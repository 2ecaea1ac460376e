import { VERSION } from '../../core/installation.js';
import type { AuditRow, ClientInfo, SupervisorEvent, SupervisorState } from './api.js';
import type { Approvals } from '../approval/approvals.js';
import type { Calls } from '../gate/calls.js';
import type { SharedParts } from '../parts.js';

/** Events that every call causes are batched, and sent at most this often. */
const COALESCE_MS = 80;
/** An agent thinks between its calls, and the tray should not flicker. */
const WORKING_LINGER_MS = 2000;
const LIVE_ROWS = 200;

export type Listener = (event: SupervisorEvent) => void;

export interface BroadcastSources extends SharedParts {
  calls: Calls;
  approvals: Approvals;
}

/** Tells supervisors what changes. It costs next to nothing while there are none. */
export class Broadcast {
  private readonly listeners = new Set<Listener>();
  private readonly sent = new Map<string, string>();
  private readonly rows = new Map<number, AuditRow>();
  private readonly stopMarks: () => void;
  private marksChanged = false;
  private promptId: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private linger: NodeJS.Timeout | undefined;

  constructor(private readonly sources: BroadcastSources) {
    const { clients, calls, approvals, pause, policy, audit, service } = sources;
    clients.on('change', this.soon);
    calls.on('change', this.soon).on('target', (target) => this.send({ type: 'target', target }));
    approvals.on('change', this.flush);
    pause.on('change', this.flush);
    policy.on('change', () => {
      this.sendIfNew({ type: 'policy', policy: policy.view() });
      this.flush();
    });
    audit.on('row', (row) => {
      if (!this.heard) return;
      this.rows.set(row.id, row);
      this.soon();
    });
    this.stopMarks = service.onMarks(() => {
      this.marksChanged = true;
      this.soon();
    });
  }

  get heard(): boolean {
    return this.listeners.size > 0;
  }

  state(): SupervisorState {
    const { calls, approvals, pause, policy, settings } = this.sources;
    const working = calls.busy || performance.now() - calls.lastEnded < WORKING_LINGER_MS;
    return {
      activity: pause.state ? 'paused' : approvals.prompt ? 'waiting' : working ? 'working' : 'idle',
      mode: policy.current.mode,
      paused: pause.state,
      doing: working ? calls.latest : undefined,
      queued: approvals.queued,
      policyNeedsAttention: policy.needsAttention,
      stopKey: settings.stop_key,
      version: VERSION,
    };
  }

  clients(): ClientInfo[] {
    const { clients, calls, grants } = this.sources;
    return clients.list().map((client) => {
      const { id, name, since, lastCall } = client;
      return { id, name, since, lastCall, calls: calls.counts.of(client).calls, grants: grants.describe(client) };
    });
  }

  /** Returns a function that unsubscribes. The first events are sent after it has returned. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    this.sent.clear();
    queueMicrotask(() => {
      if (!this.listeners.has(listener)) return;
      const { prompt } = this.sources.approvals;
      this.flush();
      listener({ type: 'prompt', prompt });
      listener({ type: 'marks', marks: this.sources.service.marks() });
    });
    return () => void this.listeners.delete(listener);
  }

  readonly soon = (): void => {
    if (this.heard) this.timer ??= setTimeout(this.flush, COALESCE_MS).unref();
  };

  close(): void {
    this.listeners.clear();
    this.stopMarks();
    clearTimeout(this.timer);
    clearTimeout(this.linger);
  }

  private readonly flush = (): void => {
    clearTimeout(this.timer);
    clearTimeout(this.linger);
    this.timer = undefined;
    const { approvals, calls, service } = this.sources;
    const { prompt } = approvals;
    if (prompt?.id !== this.promptId) this.send({ type: 'prompt', prompt });
    this.promptId = prompt?.id;
    if (!this.heard) return;
    const state = this.state();
    this.sendIfNew({ type: 'state', state });
    this.sendIfNew({ type: 'clients', clients: this.clients() });
    if (this.rows.size > 0) this.send({ type: 'audit', rows: [...this.rows.values()].slice(-LIVE_ROWS) });
    this.rows.clear();
    if (this.marksChanged) this.sendIfNew({ type: 'marks', marks: service.marks() });
    this.marksChanged = false;
    if (state.doing && !calls.busy) {
      this.linger = setTimeout(this.flush, calls.lastEnded + WORKING_LINGER_MS - performance.now()).unref();
    }
  };

  private sendIfNew(event: SupervisorEvent): void {
    const json = JSON.stringify(event);
    if (this.sent.get(event.type) === json) return;
    this.sent.set(event.type, json);
    this.send(event);
  }

  /** A listener runs on its own, so that one that fails cannot break the call or the pause that it is told of. */
  private send(event: SupervisorEvent): void {
    for (const listener of this.listeners) queueMicrotask(() => this.listeners.has(listener) && listener(event));
  }
}
