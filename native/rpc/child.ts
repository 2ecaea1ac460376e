import type { Channel, FromChild, StartChild } from './protocol.js';

const WATCH_INTERVAL_MS = 500;
/** How long a child has to exit when asked, or to let go of a cancelled call. */
const GRACE_MS = 3000;

/** The child ended before it answered. */
export class ChildLost extends Error {}

interface Pending {
  resolve(value: unknown): void;
  reject(error: Error): void;
  progress?(report: unknown[]): void;
}

export interface ChildOptions {
  start: StartChild;
  errorOf(message: string, code: string | undefined): Error;
  /** Kills a child that owes an answer and ignores pings this long. Its first call, which loads it, is not timed. */
  stallMs?: number;
  /** Kills a child that goes on with a cancelled call. */
  enforcesCancel?: boolean;
  remember?(state: unknown): void;
}

/** The service's side of one child process, from its start to its end. */
export class Child {
  /** Resolves with why it ended. */
  readonly ended: Promise<string>;
  readonly channel: Channel;
  alive = true;
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;
  private failure: { reason: string; code: string } | undefined;
  private watchdog: NodeJS.Timeout | undefined;
  private unansweredPings = 0;
  private stalled = false;

  constructor(private readonly options: ChildOptions) {
    let end!: (how: string) => void;
    this.ended = new Promise((resolve) => (end = resolve));
    this.channel = options.start({
      message: (message) => this.receive(message),
      exit: (exit) => {
        const how = this.stalled ? 'it had stopped answering' : exit;
        this.abandon(how);
        end(this.failure?.code === 'unsupported' ? this.failure.reason : how);
      },
    });
  }

  call(method: string, args: unknown[], signal?: AbortSignal, progress?: Pending['progress']): Promise<unknown> {
    if (!this.alive) return Promise.reject(new ChildLost('it had ended'));
    const { stallMs, enforcesCancel } = this.options;
    const id = this.nextId++;
    let cancel!: () => void;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // The entry stays until the child answers, so that one that is stuck in this call is found.
      cancel = () => {
        this.channel.send({ type: 'cancel', id });
        if (enforcesCancel) setTimeout(() => this.pending.has(id) && this.channel.kill(), GRACE_MS).unref();
        reject(signal?.reason as Error);
      };
      signal?.addEventListener('abort', cancel);
      this.pending.set(id, { resolve, reject, progress });
      this.channel.send({ type: 'call', id, method, args });
      if (stallMs && id > 0) this.watchdog ??= setInterval(() => this.watch(stallMs), WATCH_INTERVAL_MS).unref();
    }).finally(() => signal?.removeEventListener('abort', cancel));
  }

  async close(): Promise<void> {
    const force = setTimeout(() => this.channel.kill(), GRACE_MS);
    this.channel.disconnect();
    await this.ended;
    clearTimeout(force);
  }

  private watch(stallMs: number): void {
    if (this.pending.size === 0) {
      clearInterval(this.watchdog);
      this.watchdog = undefined;
    } else if (++this.unansweredPings * WATCH_INTERVAL_MS > stallMs) {
      this.stalled = true;
      this.channel.kill();
    } else {
      this.channel.send({ type: 'ping' });
    }
  }

  private receive(message: FromChild): void {
    this.unansweredPings = 0;
    if (message.type === 'remember') this.options.remember?.(message.state);
    else if (message.type === 'fail') this.failure = { code: 'unsupported', reason: message.reason };
    else if (message.type === 'progress') this.pending.get(message.id)?.progress?.(message.report);
    else if (message.type !== 'pong') {
      const pending = this.pending.get(message.id);
      this.pending.delete(message.id);
      if (message.type === 'result') pending?.resolve(message.value);
      else pending?.reject(this.options.errorOf(message.message, message.code));
    }
  }

  private abandon(how: string): void {
    this.alive = false;
    clearInterval(this.watchdog);
    const error = this.failure ? this.options.errorOf(this.failure.reason, this.failure.code) : new ChildLost(how);
    for (const pending of this.pending.values()) pending.reject(error);
    this.pending.clear();
  }
}
