import type { BackendOptions } from '../contract/backend.js';
import type { CallLimit } from '../contract/desktop.js';
import { DesktopError, type DesktopErrorCode } from '../contract/errors.js';
import { Child, ChildLost } from '../rpc/child.js';
import { forkChild } from '../rpc/fork.js';
import type { StartChild } from '../rpc/protocol.js';
import { BROKER_HEAP_FLAGS } from './heap.js';

export type BrokerRole = 'display' | 'accessibility';

/** Reading a large tree blocks a Windows broker for a while; nothing in the display broker should. */
const STALL_MS: Record<BrokerRole, number> = { display: 10_000, accessibility: 20_000 };

/** Requests that must not run twice. Any other is sent again when its broker dies. */
const UNREPEATABLE = new Set(['input', 'perform', 'launch', 'kill', 'closeWindow']);

export interface BrokerOptions {
  role: BrokerRole;
  start: StartChild;
  backend: BackendOptions;
  /** A broker that had been working ended without being asked to. */
  onDeath(how: string): void;
}

export function forkBroker(script: string, env: NodeJS.ProcessEnv, log: (line: string) => void): StartChild {
  // UI Automation calls that may block run on the thread pool.
  const own = { ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: '16' };
  return forkChild(script, [], { env: { ...env, ...own }, execArgv: BROKER_HEAP_FLAGS }, log);
}

/** Keeps one broker available, replacing it when it dies. */
export class Broker {
  restarts = 0;
  private run: Child | undefined;
  private ready: Promise<unknown> | undefined;
  private remembered: unknown;
  private closed = false;

  constructor(private readonly options: BrokerOptions) {}

  get pid(): number | undefined {
    return this.run?.alive ? this.run.channel.pid : undefined;
  }

  /** The broker's methods, bound to one call's limit. */
  proxy<T extends object>(limit: CallLimit): T {
    return new Proxy({} as T, {
      // Without the exception, awaiting the proxy would send the broker a request named `then`.
      get: (_, method: string) =>
        method === 'then' ? undefined : (...args: unknown[]) => this.call(method, args, limit),
    });
  }

  async call(method: string, args: unknown[], limit: CallLimit): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      let sent = false;
      try {
        const run = await this.open(limit);
        sent = true;
        return await run.call(method, args, limit.signal);
      } catch (error) {
        if (!(error instanceof ChildLost)) throw error;
        const what = `The ${this.options.role} broker ended (${error.message})`;
        if (sent && UNREPEATABLE.has(method)) {
          throw new DesktopError('unknown_outcome', `${what} during the action. Observe before you repeat it.`);
        }
        if (attempt > 1) throw new DesktopError('unsupported', `${what} twice in this call. See deskhand doctor.`);
      }
    }
  }

  /** Starts the broker if none is running. */
  async open({ signal }: CallLimit): Promise<Child> {
    if (this.closed) throw new DesktopError('busy', 'Deskhand is shutting down.');
    const run = this.run?.alive ? this.run : this.start();
    let stop!: () => void;
    const aborted = new Promise((_, reject) => (stop = () => reject(signal.reason as Error)));
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    await Promise.race([this.ready, aborted]).finally(() => signal.removeEventListener('abort', stop));
    return run;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.run?.close();
  }

  private start(): Child {
    const { role, start, backend } = this.options;
    if (this.run) this.restarts++;
    const run = new Child({
      start,
      errorOf: (message, code) => (code ? new DesktopError(code as DesktopErrorCode, message) : new Error(message)),
      stallMs: STALL_MS[role],
      remember: (state) => (this.remembered = state),
    });
    this.ready = run.call('open', [role, backend, this.remembered]);
    this.ready.then(
      async () => {
        const how = await run.ended;
        if (!this.closed) this.options.onDeath(how);
      },
      // Whoever awaits `ready` reports it.
      () => undefined,
    );
    return (this.run = run);
  }
}
