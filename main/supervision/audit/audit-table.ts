import { type Database, migrate } from '../../store/database.js';
import type { AuditFilter, AuditRow } from '../supervisor/api.js';
import { createTraceTables } from '../trace/trace-table.js';

export const DAY_MS = 86_400_000;

// The one index holds only the open rows, so that a write costs a single page.
const MIGRATIONS = [
  `CREATE TABLE audit (
     id INTEGER PRIMARY KEY, time INTEGER NOT NULL, client TEXT NOT NULL, tool TEXT NOT NULL, arguments TEXT NOT NULL,
     target TEXT NOT NULL, decision TEXT NOT NULL, decided_by TEXT NOT NULL, outcome TEXT NOT NULL,
     duration_ms INTEGER, parent INTEGER
   ) STRICT;
   CREATE INDEX audit_running ON audit (id) WHERE outcome = 'running'`,
];

const COLUMNS = `id, strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch') AS time, client, tool, arguments, target,
  decision, decided_by AS decidedBy, outcome, duration_ms AS durationMs, parent`;
const SEARCHED = ['client', 'tool', 'arguments', 'target', 'decided_by', 'outcome'];

/** A row also matches by its step in a run. Ids start again once a log is empty, so the time must agree too. */
const IN_TRACE = `(audit.id, audit.time) IN (SELECT audit_id, time FROM trace_steps WHERE audit_id BETWEEN @first AND @last
  AND (reply LIKE @like ESCAPE '\\' OR note LIKE @like ESCAPE '\\'))`;

export const likeOf = (search: string): string => `%${search.replace(/[\\%_]/g, '\\$&')}%`;

/** With the tables of runs, which a search of the log reads too. */
export function createAuditTable(database: Database): void {
  migrate(database, 'audit', MIGRATIONS);
  createTraceTables(database);
}

/** Both ends are inclusive. An empty table has `first` above `last`. */
export interface IdRange {
  first: number;
  last: number;
}

export function idRange(database: Database): IdRange {
  const sql =
    'SELECT coalesce((SELECT min(id) FROM audit), 1) AS first, coalesce((SELECT max(id) FROM audit), 0) AS last';
  return database.prepare<[], IdRange>(sql).get()!;
}

function conditions({ search, client, tool, decision, outcome, from, to }: AuditFilter): string[] {
  return [
    search && `(${SEARCHED.map((column) => `${column} LIKE @like ESCAPE '\\'`).join(' OR ')} OR ${IN_TRACE})`,
    client && 'client = @client',
    tool && 'tool = @tool',
    decision && 'decision = @decision',
    outcome && (outcome === 'failed' ? "outcome NOT IN ('ok', 'running')" : 'outcome = @outcome'),
    from !== undefined && 'audit.time >= @from',
    to !== undefined && 'audit.time <= @to',
  ].filter((condition): condition is string => Boolean(condition));
}

/** The rows in a range of ids: oldest first, or with `newest` that many, newest first. */
export function selectRows(database: Database, filter: AuditFilter, range: IdRange, newest?: number): AuditRow[] {
  const where = ['id BETWEEN @first AND @last', ...conditions(filter)].join(' AND ');
  const order = newest === undefined ? 'id' : 'id DESC LIMIT @newest';
  const like = likeOf(filter.search ?? '');
  return database
    .prepare<object, AuditRow>(`SELECT ${COLUMNS} FROM audit WHERE ${where} ORDER BY ${order}`)
    .all({ ...filter, ...range, like, newest });
}

const SLICE_ROWS = 2000;

/** A range in slices, oldest first, each small enough to be read and sent in a moment. */
export function* slices({ first, last }: IdRange): Generator<IdRange> {
  for (let start = first; start <= last; start += SLICE_ROWS) {
    yield { first: start, last: Math.min(last, start + SLICE_ROWS - 1) };
  }
}
