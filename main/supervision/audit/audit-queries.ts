import type { Deadline } from '../../core/deadline.js';
import { breathe } from '../../core/worker.js';
import type { Database } from '../../store/database.js';
import type { AuditFilter, AuditPage, AuditRequest, AuditRow, ExportFormat, SupervisorApi } from '../supervisor/api.js';
import { exportLine } from './audit-format.js';
import { type IdRange, idRange, selectRows } from './audit-table.js';
import { type Bound, lossFrom } from './loss.js';

const PAGE_ROWS = 100;
/** A search looks at this many rows before it lets another request in. */
const SCAN_ROWS = 25_000;
/** The filters offer the names that occur among this many of the newest rows. */
const FACET_ROWS = 100_000;
const MAX_FACETS = 200;

export type AuditQueries = {
  page(request: AuditRequest, deadline: Deadline): Promise<AuditPage>;
  facets(request: undefined): Awaited<ReturnType<SupervisorApi['auditFacets']>>;
  loss(request: { bound: Bound; value: number }): string | null;
  range(request: undefined): IdRange;
  lines(request: { filter: AuditFilter; range: IdRange; format: ExportFormat }): string;
};

export function auditQueries(database: Database): AuditQueries {
  return {
    async page({ filter = {}, before = Infinity, since = 0, limit = PAGE_ROWS }, deadline) {
      const whole = idRange(database);
      const oldest = Math.max(whole.first, since);
      const rows: AuditRow[] = [];
      for (let last = Math.min(whole.last, before - 1); last >= oldest && rows.length <= limit; last -= SCAN_ROWS) {
        const first = Math.max(oldest, last - SCAN_ROWS + 1);
        rows.push(...selectRows(database, filter, { first, last }, limit + 1 - rows.length));
        await breathe(deadline);
      }
      return rows.length > limit ? { rows: rows.slice(0, limit), next: rows[limit - 1]!.id } : { rows };
    },
    facets() {
      const { last } = idRange(database);
      const distinct = (column: 'client' | 'tool'): string[] =>
        database
          .prepare<[number], string>(`SELECT DISTINCT ${column} FROM audit WHERE id > ? ORDER BY 1 LIMIT ${MAX_FACETS}`)
          .pluck()
          .all(last - FACET_ROWS);
      return { clients: distinct('client'), tools: distinct('tool') };
    },
    loss: ({ bound, value }) => lossFrom(database, bound, value),
    range: () => idRange(database),
    lines: ({ filter, range, format }) =>
      selectRows(database, filter, range)
        .map((row) => exportLine(row, format))
        .join(''),
  };
}
