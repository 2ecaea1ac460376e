import type { Database } from '../../store/database.js';
import { MEGABYTE } from '../trace/trace-table.js';
import { DAY_MS } from './audit-table.js';

/** The settings that delete something when they are lowered. */
export const BOUNDS = ['audit_rows', 'audit_days', 'trace_days', 'trace_mb'] as const;
export type Bound = (typeof BOUNDS)[number];

const BEYOND: Record<Bound, [noun: string, count: string]> = {
  // The change itself is logged, and pushes out one more.
  audit_rows: ['audit row', 'SELECT count(*) FROM audit WHERE id <= (SELECT max(id) FROM audit) + 1 - @value'],
  audit_days: ['audit row', `SELECT count(*) FROM audit WHERE time < @now - @value * ${DAY_MS}`],
  trace_days: ['run', `SELECT count(*) FROM trace_runs WHERE ended < @now - @value * ${DAY_MS}`],
  trace_mb: [
    'run',
    `SELECT count(*) FROM (SELECT sum(bytes) OVER (ORDER BY ended DESC, id DESC) AS kept FROM trace_runs)
     WHERE kept > @value * ${MEGABYTE}`,
  ],
};

/** What lies beyond a lower bound, in words; null for nothing. */
export function lossFrom(database: Database, bound: Bound, value: number): string | null {
  const [noun, sql] = BEYOND[bound];
  const count = database.prepare<object, number>(sql).pluck().get({ value, now: Date.now() })!;
  return count === 0 ? null : `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
