/** How long a step waits for its window and target, unless it is told otherwise. */
export const READY_MS = 10_000;
/** Each try is a row of the audit log. */
export const RETRY_MS = 200;

const NOT_READY = ['not_found', 'ambiguous', 'stale', 'obscured', 'disabled'];
/** These do their own waiting, or have no target to wait for. */
const ONE_TRY = ['assert', 'wait', 'launch_app', 'kill_process', 'finish', 'batch', 'replay', 'record'];

export const isNotReady = (code: string | undefined): boolean => NOT_READY.includes(code ?? '');

/** Whether a call failed only because its target was not ready. One that has sent input is never repeated. */
export function mayRetry(tool: string, code: string | undefined, acted: unknown): boolean {
  return isNotReady(code) && !acted && !ONE_TRY.includes(tool);
}
