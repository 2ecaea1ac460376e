import type { CallLimit } from '../contract/desktop.js';
import { DesktopError } from '../contract/errors.js';
import type { BrokerChannel, FromBroker, StartBroker, ToBroker } from './protocol.js';

const WATCH_INTERVAL_MS = 500;
const CLOSE_GRACE_MS = 3000;

/** The broker died before it answered. */
export class BrokerLost extends Error {}

interface Pending {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export interface RunOptions {
  start: StartBroker;
  open: ToBroker;
  /** How long the process may go without answering a ping while it owes an answer. */
  stallMs: number;
  remember(state: unknown): void;
}

/** One broker process, from its start to its end. */
export class BrokerRun {
  readonly ready: Promise<unknown>;
  /** Resolves with why it ended. */
  readonly ended: Promise<string>;
  alive = true;
  private readonly channel: BrokerChannel;
  private readonly pending = new Map<number, Pending>();
  private nextId = 1;
  private failure: string | undefined;
  private stalled = false;
  private watchdog: NodeJS.Timeout | undefined;
  private unansweredPings = 0;

  constructor(private readonly options: RunOptions) {
    this.ready = new Promise((resolve, reject) => this.pending.set(0, { resolve, reject }));
    let end!: (how: string) => void;
    this.ended = new Promise((resolve) => (end = resolve));
    this.channel = options.start({
      message: (message) => this.receive(message),
      exit: (how) => {
        this.abandon(how);
        end(this.failure ?? how);
      },
    });
    this.channel.send(options.open);
  }

  get pid(): number | undefined {
    return this.channel.pid;
  }

  call(method: string, args: unknown[], { signal }: CallLimit): Promise<unknown> {
    if (!this.alive) return Promise.reject(new BrokerLost('it had ended'));
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      // The entry stays until the broker answers, so that the watchdog finds one that is stuck in this call.
      const cancel = (): void => {
        this.channel.send({ type: 'cancel', id });
        reject(signal.reason as Error);
      };
      const settle =
        <T>(finish: (value: T) => void) =>
        (value: T): void => {
          signal.removeEventListener('abort', cancel);
          finish(value);
        };
      signal.addEventListener('abort', cancel);
      this.pending.set(id, { resolve: settle(resolve), reject: settle(reject) });
      this.channel.send({ type: 'call', id, method, args });
      this.watchdog ??= setInterval(() => this.watch(), WATCH_INTERVAL_MS).unref();
    });
  }

  async close(): Promise<void> {
    const force = setTimeout(() => this.channel.kill(), CLOSE_GRACE_MS);
    this.channel.disconnect();
    await this.ended;
    clearTimeout(force);
  }

  private watch(): void {
    if (this.pending.size === 0) {
      clearInterval(this.watchdog);
      this.watchdog = undefined;
    } else if (++this.unansweredPings * WATCH_INTERVAL_MS > this.options.stallMs) {
      this.stalled = true;
      this.channel.kill();
    } else {
      this.channel.send({ type: 'ping' });
    }
  }

  private receive(message: FromBroker): void {
    this.unansweredPings = 0;
    if (message.type === 'remember') this.options.remember(message.state);
    else if (message.type === 'fail') this.failure = message.reason;
    else if (message.type === 'ready') this.take(0)?.resolve(undefined);
    else if (message.type === 'result') this.take(message.id)?.resolve(message.value);
    else if (message.type === 'error') {
      this.take(message.id)?.reject(
        message.code ? new DesktopError(message.code, message.message) : new Error(message.message),
      );
    }
  }

  private take(id: number): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    return pending;
  }

  private abandon(how: string): void {
    this.alive = false;
    clearInterval(this.watchdog);
    let error: Error = new BrokerLost(how);
    if (this.failure !== undefined) error = new DesktopError('unsupported', this.failure);
    else if (this.stalled) {
      error = new DesktopError('app_hung', 'The call blocked, so its broker was replaced. Observe before you go on.');
    }
    for (const pending of this.pending.values()) pending.reject(error);
    this.pending.clear();
  }
}
