import { EventEmitter } from 'node:events';
import type BetterSqlite3 from 'better-sqlite3';
import { messageOf } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import type { Settings } from '../../settings/schema.js';
import type { Database } from '../../store/database.js';
import type { AuditRow } from '../supervisor/api.js';
import { createAuditTable, DAY_MS, idRange } from './audit-table.js';

const PRUNE_EVERY_MS = 60_000;
/** Deleting this many takes about a millisecond. */
const PRUNE_ROWS = 1000;

export type Entry = Omit<AuditRow, 'id' | 'time'>;
export type Progress = Partial<Omit<Entry, 'client' | 'tool' | 'parent'>>;

/** Writes the audit log and keeps it within its bounds. Reading is `AuditReader`'s. */
export class AuditLog extends EventEmitter<{ row: [AuditRow] }> {
  private readonly insert: BetterSqlite3.Statement<Entry & { time: number }>;
  private readonly change: BetterSqlite3.Statement<AuditRow>;
  private readonly expire: BetterSqlite3.Statement<object>;
  private pruning: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly settings: Pick<Settings, 'audit_days' | 'audit_rows'>,
    private readonly log: Log,
  ) {
    super();
    createAuditTable(database);
    database.exec("UPDATE audit SET outcome = 'interrupted' WHERE outcome = 'running'");
    this.insert = database.prepare(`INSERT INTO audit VALUES
      (NULL, @time, @client, @tool, @arguments, @target, @decision, @decidedBy, @outcome, @durationMs, @parent)`);
    this.change = database.prepare(`UPDATE audit SET arguments = @arguments, target = @target, decision = @decision,
      decided_by = @decidedBy, outcome = @outcome, duration_ms = @durationMs WHERE id = @id`);
    this.expire = database.prepare('DELETE FROM audit WHERE id < @before AND (id <= @surplus OR time < @oldest)');
    this.pruning = setTimeout(() => this.prune()).unref();
  }

  /** Throws when the row cannot be written. */
  add(entry: Entry): AuditRow {
    const time = Date.now();
    const id = Number(this.insert.run({ ...entry, time }).lastInsertRowid);
    const row = { id, time: new Date(time).toISOString(), ...entry };
    this.emit('row', row);
    return row;
  }

  /** Returns the row as it now is. Throws when it cannot be written. */
  update(row: AuditRow, progress: Progress): AuditRow {
    const updated = { ...row, ...progress };
    this.change.run(updated);
    this.emit('row', updated);
    return updated;
  }

  close(): void {
    clearTimeout(this.pruning);
  }

  /** A slice at a time, so that a lowered bound never holds up the service. */
  private prune(): void {
    let deleted = 0;
    try {
      const { first, last } = idRange(this.database);
      const oldest = Date.now() - this.settings.audit_days * DAY_MS;
      const surplus = last - this.settings.audit_rows;
      deleted = this.expire.run({ before: first + PRUNE_ROWS, surplus, oldest }).changes;
    } catch (error) {
      this.log.warn(`Cannot prune the audit log: ${messageOf(error)}`);
    }
    this.pruning = setTimeout(() => this.prune(), deleted > 0 ? 0 : PRUNE_EVERY_MS).unref();
  }
}
