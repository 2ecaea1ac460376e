import type { PathStatus, Monitor } from '../../../native/contract/display.js';
import type { Bench } from './bench.js';
import { Failed, Skipped } from './endings.js';

export interface Check {
  name: string;
  /** Rejects with `Failed` or `Skipped`. May resolve with a few words on what was used or measured. */
  run(bench: Bench): Promise<string | void>;
}

export interface CheckResult {
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  detail?: string;
  ms: number;
}

export interface Machine {
  monitors: Pick<Monitor, 'bounds' | 'scale' | 'primary'>[];
  paths: PathStatus[];
}

function verdictOf(error: unknown): Pick<CheckResult, 'status' | 'detail'> {
  if (error instanceof Skipped) return { status: 'skipped', detail: error.message };
  if (error instanceof Failed) return { status: 'failed', detail: error.message };
  // Another error's message may hold a path or a title.
  const { code, name } = error as NodeJS.ErrnoException;
  return { status: 'failed', detail: `It stopped with ${code ?? name}.` };
}

/** Whatever the check opened is closed again, however it ends. */
export async function runCheck(check: Check, bench: Bench): Promise<CheckResult> {
  const started = performance.now();
  const passed = (detail: string | void): Pick<CheckResult, 'status' | 'detail'> => ({
    status: 'passed',
    ...(detail && { detail }),
  });
  const verdict = await check.run(bench).then(passed, verdictOf);
  const ms = Math.round(performance.now() - started);
  const untidy = await bench.tidy().then(() => undefined, verdictOf);
  const detail = [verdict.detail, untidy?.detail].filter(Boolean).join(' ');
  return { name: check.name, ...verdict, ...(untidy && { status: 'failed', detail }), ms };
}
