import { type Deadline, withDeadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';

const CHECK_MS = 20_000;

export type Finding = Omit<DoctorCheck, 'name'>;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string, remedy: string): Finding => ({ status: 'warning', detail, remedy });
export const failed = (detail: string, remedy: string): Finding => ({ status: 'failed', detail, remedy });

/** One check, which neither hangs nor throws: `remedy` goes with whatever stopped it. */
export async function check(
  name: string,
  remedy: string,
  probe: (deadline: Deadline) => Finding | Promise<Finding>,
): Promise<DoctorCheck> {
  try {
    const finding = await withDeadline(CHECK_MS, async (deadline) => deadline.race(Promise.resolve(probe(deadline))));
    return { name, ...finding };
  } catch (error) {
    return { name, ...failed(messageOf(error), remedy) };
  }
}

export async function timed<T>(work: () => Promise<T>): Promise<[T, string]> {
  const started = performance.now();
  return [await work(), `${Math.ceil(performance.now() - started)} ms`];
}
