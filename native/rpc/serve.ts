import { setMaxListeners } from 'node:events';
import { DesktopError } from '../contract/errors.js';
import type { FromChild, ToChild } from './protocol.js';

export interface Answerer {
  answer: (method: string, args: unknown[], signal: AbortSignal, progress: (...report: unknown[]) => void) => unknown;
  /** The class of the errors whose code reaches the caller. */
  Foreseen: abstract new (...args: never[]) => { code: string };
}

/** A failed send means that the service is gone, which `disconnect` reports. */
export const tellService = (message: FromChild, sent?: () => void): void =>
  void process.send?.(message, undefined, undefined, () => sent?.());

/** The child's side. Returns what cancels every running call. */
export function serveCalls({ answer, Foreseen }: Answerer): () => void {
  const running = new Map<number, AbortController>();
  const cancel = (call?: AbortController): void => call?.abort(new DesktopError('timeout', 'The call was cancelled.'));

  async function run(id: number, method: string, args: unknown[]): Promise<void> {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    running.set(id, controller);
    try {
      const progress = (...report: unknown[]): void => tellService({ type: 'progress', id, report });
      tellService({ type: 'result', id, value: await answer(method, args, controller.signal, progress) });
    } catch (error) {
      const code = error instanceof Foreseen ? error.code : undefined;
      tellService({ type: 'error', id, code, message: error instanceof Error ? error.message : String(error) });
    } finally {
      running.delete(id);
    }
  }

  process.on('message', (message: ToChild) => {
    if (message.type === 'call') void run(message.id, message.method, message.args);
    else if (message.type === 'cancel') cancel(running.get(message.id));
    else tellService({ type: 'pong' });
  });
  return () => running.forEach(cancel);
}
