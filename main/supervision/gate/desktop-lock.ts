import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';

/** A call gives up its place this long before its deadline, when too little time is left to act and verify. */
const ACTING_RESERVE_MS = 1000;

/** Gives actions the desktop one at a time, in the order of their asking. */
export class DesktopLock {
  private held = false;
  private freezes = 0;
  private readonly queue: (() => void)[] = [];
  private readonly watchers: (() => void)[] = [];

  /** Resolves with the function that releases it. `first` is for an action that a person has just approved. */
  async acquire(deadline: Deadline, first = false): Promise<() => void> {
    deadline.check();
    if (this.held || this.freezes > 0) await this.wait(deadline, first);
    else this.held = true;
    return once(() => {
      this.held = false;
      for (const watcher of this.watchers.splice(0)) watcher();
      this.advance();
    });
  }

  /** No turn starts until the returned function is called. The one that is running goes on. */
  freeze(): () => void {
    this.freezes++;
    return once(() => {
      this.freezes--;
      this.advance();
    });
  }

  /** Resolves when the turn that is running now has ended. */
  async drained(): Promise<void> {
    if (this.held) await new Promise<void>((resolve) => this.watchers.push(resolve));
  }

  private wait(deadline: Deadline, first: boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => {
        clearTimeout(timer);
        deadline.signal.removeEventListener('abort', abort);
      };
      const leave = (reason: ToolError): void => {
        stopWaiting();
        this.queue.splice(this.queue.indexOf(enter), 1);
        reject(reason);
      };
      const enter = (): void => {
        stopWaiting();
        resolve();
      };
      const abort = (): void => leave(deadline.signal.reason as ToolError);
      const patienceMs = Math.max(deadline.remainingMs - ACTING_RESERVE_MS, deadline.remainingMs / 2);
      const timer = setTimeout(() => {
        const cause = this.freezes > 0 ? 'Actions are frozen while a person decides' : 'Other actions held the desktop';
        leave(new ToolError('busy', `${cause}, and this call ran out of time waiting for its turn. Try again.`));
      }, patienceMs);
      deadline.signal.addEventListener('abort', abort);
      if (first) this.queue.unshift(enter);
      else this.queue.push(enter);
    });
  }

  private advance(): void {
    if (this.held || this.freezes > 0) return;
    const next = this.queue.shift();
    this.held = next !== undefined;
    next?.();
  }
}

export function once(action: () => void): () => void {
  let done = false;
  return () => {
    if (done) return;
    done = true;
    action();
  };
}
