/** How long a step waits for its window and target, unless it is told otherwise. */
export const READY_MS = 10_000;
/** Each try is a row of the audit log. */
export const RETRY_MS = 200;

const NOT_READY = ['not_found', 'ambiguous', 'stale', 'obscured', 'disabled'];

export const isNotReady = (code: string | undefined): boolean => NOT_READY.includes(code ?? '');

/** Whether a call failed only because its target was not ready. One that has sent input is never repeated. */
export function mayRetry(code: string | undefined, data: Record<string, unknown> = {}): boolean {
  return isNotReady(code) && !data.acted && data.retryable !== false;
}
