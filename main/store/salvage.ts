// Copies what can be read of a damaged database.
import { hasCode } from '../core/errors.js';
import { binding, type Database } from './database.js';

export interface Salvaged {
  table: string;
  rows: number;
  /** Whether every row could be read. */
  whole: boolean;
}

interface Definition {
  type: string;
  name: string;
  sql: string;
}

const SLICE_ROWS = 500;
/** Past a bad page, rows are sought ever further on, up to this far. */
const FURTHEST_SKIP = 2 ** 40;

/** Undefined where the damage is in the way. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'SQLITE_FULL', 'SQLITE_CANTOPEN', 'SQLITE_BUSY')) throw error;
    return undefined;
  }
}

function copyRows(from: Database, to: Database, table: string): Salvaged {
  const name = `"${table.replaceAll('"', '""')}"`;
  const select = attempt(() =>
    from.prepare<[number], unknown[]>(
      `SELECT rowid, * FROM ${name} WHERE rowid > ? ORDER BY rowid LIMIT ${SLICE_ROWS}`,
    ),
  )?.raw();
  if (!select) return { table, rows: 0, whole: false };
  const places = select
    .columns()
    .slice(1)
    .map(() => '?');
  const insert = to.prepare(`INSERT OR REPLACE INTO ${name} VALUES (${places.join()})`);
  const salvaged = { table, rows: 0, whole: true };
  let [after, failures] = [0, 0];
  for (let skip = 1; skip < FURTHEST_SKIP;) {
    const start = after;
    const read = attempt(() => {
      for (const [id, ...values] of select.iterate(start)) {
        after = Math.max(after, id as number);
        if (attempt(() => insert.run(values))) salvaged.rows++;
        else salvaged.whole = false;
      }
      return true;
    });
    if (read && after === start) break;
    failures = after > start ? 0 : failures + 1;
    // A page holds a few dozen rows, which are stepped over one by one.
    skip = failures < SLICE_ROWS ? 1 : skip * 2;
    if (read) continue;
    salvaged.whole = false;
    after += skip;
  }
  return salvaged;
}

/**
 * Fills an empty database from the file. Where the record of each part's version is lost, only the tables that
 * `createKnown` makes are filled.
 */
export function salvage(file: string, to: Database, createKnown: () => void): Salvaged[] {
  const from = new (binding())(file, { readonly: true });
  try {
    // With this, SQLite reads a file that is shorter than its header says.
    attempt(() => from.unsafeMode().pragma('writable_schema = ON'));
    const schema = "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%'";
    const definitions = attempt(() => from.prepare<[], Definition>(schema).all()) ?? [];
    const isVersioned = attempt(() => from.prepare('SELECT * FROM parts').all()) !== undefined;
    const tables = definitions.filter(({ type, name }) => type === 'table' && (isVersioned || name !== 'parts'));
    to.pragma('foreign_keys = OFF');
    return to.transaction(() => {
      if (isVersioned) for (const { name, sql } of definitions) if (name !== 'parts') to.exec(sql);
      if (!isVersioned) createKnown();
      const made = to.prepare<[], Definition>(schema).all();
      return tables.map(({ name }) =>
        made.some((each) => each.name === name) ? copyRows(from, to, name) : { table: name, rows: 0, whole: false },
      );
    })();
  } finally {
    from.close();
  }
}
