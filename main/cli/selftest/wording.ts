import type { CheckResult } from './check.js';

export const SELFTEST_WARNING =
  'The self-test takes the keyboard and the mouse for about two minutes, and works installed apps on scratch files. Keep your hands off meanwhile.';

export function tally(results: readonly CheckResult[]): string {
  const count = (status: CheckResult['status']): string =>
    `${results.filter((result) => result.status === status).length} ${status}`;
  return `${count('passed')}, ${count('failed')}, ${count('skipped')}.`;
}
