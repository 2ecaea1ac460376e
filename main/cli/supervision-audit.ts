import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { DataFolder } from '../core/data-folder.js';
import { hasCode, UserError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { type Database, openDatabase } from '../store/database.js';
import type { AuditRow } from '../supervision/supervisor/api.js';
import { exportHeader, exportLine } from '../supervision/audit/audit-format.js';
import { createAuditTable, idRange, selectRows, slices } from '../supervision/audit/audit-table.js';
import { inert } from '../supervision/inert-text.js';

export interface AuditOptions {
  json?: boolean;
  csv?: boolean;
  search?: string;
  last?: string;
}

function textLine(row: AuditRow): string {
  const { time, client, tool, arguments: args, target, decision, decidedBy, outcome, durationMs } = row;
  const parts = [
    time,
    quote(client),
    `${tool} ${args}${target && ` on ${target}`}`,
    decidedBy ? `${decision} by ${decidedBy}` : 'not judged',
    durationMs === null ? outcome : `${outcome} in ${durationMs} ms`,
  ];
  return `${inert(parts.join('  '))}\n`;
}

function* pieces(database: Database, { json, csv, search, last }: AuditOptions, serving: boolean): Generator<string> {
  const format = csv ? 'csv' : json ? 'jsonl' : undefined;
  const print = (stored: AuditRow): string => {
    const row = stored.outcome === 'running' && !serving ? { ...stored, outcome: 'interrupted' } : stored;
    return format ? exportLine(row, format) : textLine(row);
  };
  if (format) yield exportHeader(format);
  const whole = idRange(database);
  if (last !== undefined) yield selectRows(database, { search }, whole, Number(last)).reverse().map(print).join('');
  else for (const range of slices(whole)) yield selectRows(database, { search }, range).map(print).join('');
}

/** Reads the database itself, so it needs no service. */
export async function printAudit(folder: DataFolder, options: AuditOptions, serving: boolean): Promise<void> {
  if (options.last !== undefined && !/^\d{1,9}$/.test(options.last)) {
    throw new UserError(`--last takes a number of rows, not ${quote(options.last)}.`);
  }
  if (!existsSync(folder.database)) return;
  const database = openDatabase(folder.database);
  try {
    createAuditTable(database);
    await pipeline(Readable.from(pieces(database, options, serving)), process.stdout, { end: false });
  } catch (error) {
    // A reader such as `head` has seen enough.
    if (!hasCode(error, 'EPIPE')) throw error;
  } finally {
    database.close();
  }
}
