import { Child, ChildLost } from '../../native/rpc/child.js';
import { forkChild } from '../../native/rpc/fork.js';
import { serveCalls } from '../../native/rpc/serve.js';
import { Deadline } from './deadline.js';
import { type ErrorCode, ToolError } from './errors.js';
import { built } from './installation.js';

/** What a worker offers. Requests and results cross by structured clone. */
export type Handlers = Record<string, (request: never, deadline: Deadline) => unknown>;

export interface WorkerOptions {
  /** What errors call it, such as `OCR`. */
  name: string;
  /** A file of the build, such as `ocr.js`, which calls `serveWorker`. */
  file: string;
  args?: string[];
  /** It ends after this long without work, and gives its memory back. */
  idleMs?: number;
}

/** A worker's own deadline ends this much later, so that the caller's time-out is the one reported. */
const SLACK_MS = 3000;

/**
 * Heavy work in a process of its own, so that neither a busy loop nor a native crash reaches the service.
 * It starts with the first call, and again with the first call after it has ended.
 */
export class Worker<Offered extends Handlers> {
  private child: Child | undefined;
  private idle: NodeJS.Timeout | undefined;
  private calls = 0;

  constructor(private readonly options: WorkerOptions) {}

  get pid(): number | undefined {
    return this.child?.alive ? this.child.channel.pid : undefined;
  }

  /** Rejects with the handler's `ToolError`, the deadline's, or `unsupported` when the worker failed. */
  async call<Method extends keyof Offered & string>(
    method: Method,
    request: Parameters<Offered[Method]>[0],
    deadline: Deadline,
  ): Promise<Awaited<ReturnType<Offered[Method]>>> {
    deadline.check();
    clearTimeout(this.idle);
    const { name, file, args = [], idleMs } = this.options;
    if (!this.child?.alive) {
      const errorOf = (message: string, code = 'unsupported'): Error => new ToolError(code as ErrorCode, message);
      this.child = new Child({ start: forkChild(built(file), args, {}), errorOf, enforcesCancel: true });
    }
    const progress = (report: unknown[]): void => deadline.progress(...(report as Parameters<Deadline['progress']>));
    this.calls++;
    try {
      const result = await this.child.call(method, [request, deadline.remainingMs], deadline.signal, progress);
      return result as Awaited<ReturnType<Offered[Method]>>;
    } catch (error) {
      if (!(error instanceof ChildLost)) throw error;
      throw new ToolError('unsupported', `The ${name} worker stopped with ${error.message}.`);
    } finally {
      if (--this.calls === 0 && idleMs !== undefined) this.idle = setTimeout(() => void this.close(), idleMs).unref();
    }
  }

  /** Ends the process. A later call starts another. */
  async close(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    clearTimeout(this.idle);
    child?.channel.kill();
    await child?.ended;
  }
}

/** The worker's side. A long handler should `await breathe(deadline)` now and then. */
export function serveWorker(handlers: Handlers): void {
  serveCalls({
    Foreseen: ToolError,
    async answer(method, [request, limitMs], signal, progress) {
      const deadline = new Deadline((limitMs as number) + SLACK_MS, progress).follow(signal);
      try {
        return await handlers[method]!(request as never, deadline);
      } finally {
        deadline.dispose();
      }
    },
  });
  // An orderly exit would wait for native threads that are still at work.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
}

/** Lets other requests and a cancellation in, and throws if this one has ended. */
export async function breathe(deadline: Deadline): Promise<void> {
  await new Promise(setImmediate);
  deadline.check();
}
