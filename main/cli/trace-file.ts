import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { DataFolder } from '../core/data-folder.js';
import { messageOf, ToolError, UserError } from '../core/errors.js';
import { checkOutput } from '../qa/output-file.js';
import { RECORDING_SIGN } from '../qa/recording/recording.js';
import { type Database, openDatabase } from '../store/database.js';
import { createAuditTable } from '../supervision/audit/audit-table.js';
import { ROUTES } from '../supervision/supervisor/protocol.js';
import { type Ask, exportRun, TRACE_SIGN } from '../supervision/trace/trace-export.js';
import { traceQueries } from '../supervision/trace/trace-queries.js';
import type { RunExport } from '../supervision/trace/types.js';
import { askService } from './ask-service.js';

const NO_RUN = 'No run has been kept yet. One begins with an agent’s first call, unless the traces setting is off.';

/** Reads the database itself, so it needs no service. One that is running first stores the calls that have ended. */
export async function withRuns<T>(folder: DataFolder, work: (database: Database) => Promise<T>): Promise<T> {
  if (!existsSync(folder.database)) throw new UserError(NO_RUN);
  await askService(folder, ROUTES.call, { method: 'flushRuns' }).catch(() => undefined);
  const database = openDatabase(folder.database);
  try {
    createAuditTable(database);
    return await work(database);
  } finally {
    database.close();
  }
}

/** Writes a run, by default the one with the latest call, and returns its id. It replaces only a file of its kind. */
export function writeTrace(
  folder: DataFolder,
  file: string,
  { format = 'html', run }: Partial<RunExport> = {},
): Promise<number> {
  return withRuns(folder, async (database) => {
    const latest = database.prepare<[], number>(
      'SELECT id FROM trace_runs WHERE steps > 0 ORDER BY ended DESC, id DESC',
    );
    const id = run ?? latest.pluck().get();
    if (id === undefined) throw new UserError(NO_RUN);
    const queries = traceQueries(database);
    const ask: Ask = async (name, request) => queries[name](request as never) as never;
    checkOutput(file, format === 'html' ? TRACE_SIGN : RECORDING_SIGN, true);
    const draft = `${file}.${process.pid}.part`;
    try {
      await mkdir(dirname(file), { recursive: true });
      await pipeline(exportRun({ format, run: id }, ask), createWriteStream(draft));
      await rename(draft, file);
    } catch (error) {
      await rm(draft, { force: true }).catch(() => undefined);
      throw error instanceof ToolError ? error : new UserError(`Cannot write ${file}: ${messageOf(error)}`);
    }
    return id;
  });
}
