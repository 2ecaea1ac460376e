import type { Deadline } from './deadline.js';

/** Runs work one piece at a time, in order. A call that ends while it waits gives up its place. */
export class Queue {
  private tail: Promise<unknown> = Promise.resolve();

  run<T>(deadline: Deadline | undefined, work: () => T | Promise<T>): Promise<T> {
    const earlier = this.tail;
    const result = (deadline?.race(earlier) ?? earlier).then(work);
    this.tail = Promise.allSettled([earlier, result]).then(() => undefined);
    return result;
  }
}
