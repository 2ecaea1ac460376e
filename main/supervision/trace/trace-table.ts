import { type Database, migrate } from '../../store/database.js';

export const MEGABYTE = 1024 * 1024;

// A step copies its audit row, so that each can outlive the other. Ids are never reused, since addresses hold them.
const MIGRATIONS = [
  `CREATE TABLE trace_runs (
     id INTEGER PRIMARY KEY AUTOINCREMENT, client TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL,
     apps TEXT NOT NULL DEFAULT '[]', steps INTEGER NOT NULL DEFAULT 0, failures INTEGER NOT NULL DEFAULT 0,
     denials INTEGER NOT NULL DEFAULT 0, tokens INTEGER NOT NULL DEFAULT 0, bytes INTEGER NOT NULL DEFAULT 0
   ) STRICT;
   CREATE TABLE trace_steps (
     id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL, audit_id INTEGER NOT NULL, time INTEGER NOT NULL,
     nested INTEGER NOT NULL, tool TEXT NOT NULL, target TEXT NOT NULL, outcome TEXT NOT NULL, verdict TEXT NOT NULL,
     duration_ms INTEGER NOT NULL, before INTEGER, after INTEGER, bytes INTEGER NOT NULL,
     arguments TEXT NOT NULL, note TEXT NOT NULL, facts TEXT NOT NULL, recorded TEXT NOT NULL, reply TEXT NOT NULL
   ) STRICT;
   CREATE INDEX trace_steps_run ON trace_steps (run, time, audit_id);
   CREATE INDEX trace_steps_audit ON trace_steps (audit_id);
   CREATE TABLE trace_pictures (
     id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL, bounds TEXT NOT NULL, type TEXT NOT NULL,
     content BLOB NOT NULL
   ) STRICT;
   CREATE INDEX trace_pictures_run ON trace_pictures (run)`,
];

export function createTraceTables(database: Database): void {
  migrate(database, 'trace', MIGRATIONS);
}
