import { createRequire } from 'node:module';
import type BetterSqlite3 from 'better-sqlite3';
import { messageOf, UserError } from '../core/errors.js';

export type Database = BetterSqlite3.Database;

/** The layout of the `parts` table. Each part numbers its own tables. */
const FORMAT_VERSION = 1;
const TOO_NEW = 'a newer Deskhand wrote it. Upgrade, or use another data folder.';
const BUSY_TIMEOUT_MS = 2000;
/** better-sqlite3 13 crashes uncatchably below this Node-API version, which Node 20 is. */
const NAPI_FOR_CURRENT_BINDING = 10;

/** The error as it is, or with its remedy where it says that the database is damaged. */
export function damageOr(error: unknown): unknown {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  if (!/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return error;
  return new UserError(
    `The database is damaged (${messageOf(error)}). Run \`deskhand repair\`, which keeps the file and saves what can be read.`,
  );
}

export function binding(): typeof BetterSqlite3 {
  const name = Number(process.versions.napi) < NAPI_FOR_CURRENT_BINDING ? 'better-sqlite3-node20' : 'better-sqlite3';
  return createRequire(import.meta.url)(name) as typeof BetterSqlite3;
}

export function openDatabase(file: string, options: { readonly?: boolean } = {}): Database {
  let database: Database | undefined;
  try {
    database = new (binding())(file, { timeout: BUSY_TIMEOUT_MS, readonly: options.readonly ?? false });
    if ((database.pragma('user_version', { simple: true }) as number) > FORMAT_VERSION) throw new Error(TOO_NEW);
    if (options.readonly) return database;
    database.pragma('journal_mode = WAL');
    // With WAL, a commit survives a killed process without waiting for the disk.
    database.pragma('synchronous = NORMAL');
    database.pragma(`user_version = ${FORMAT_VERSION}`);
    database.exec('CREATE TABLE IF NOT EXISTS parts (name TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT');
    return database;
  } catch (error) {
    database?.close();
    throw new UserError(`Cannot open the database ${file}: ${messageOf(damageOr(error)).split('\n')[0]}`);
  }
}

/** Brings one part's tables up to date. A released migration is never edited: append another. */
export function migrate(database: Database, part: string, migrations: readonly string[]): void {
  const upgrade = database.transaction(() => {
    const row = database.prepare<[string], { version: number }>('SELECT version FROM parts WHERE name = ?').get(part);
    const version = row?.version ?? 0;
    if (version > migrations.length) throw new UserError(`Cannot open the database ${database.name}: ${TOO_NEW}`);
    for (const migration of migrations.slice(version)) database.exec(migration);
    database.prepare('INSERT OR REPLACE INTO parts VALUES (?, ?)').run(part, migrations.length);
  });
  upgrade.immediate();
}
