import { existsSync, renameSync, rmSync } from 'node:fs';
import { dataFolder } from '../core/data-folder.js';
import { messageOf, UserError } from '../core/errors.js';
import { plural } from '../core/text.js';
import { binding, damageOr, openDatabase } from '../store/database.js';
import { lockFolder } from '../store/folder-lock.js';
import { salvage, type Salvaged } from '../store/salvage.js';
import { createAuditTable } from '../supervision/audit/audit-table.js';
import { markPaused } from '../supervision/gate/pause.js';

const JOURNALS = ['-wal', '-shm'];

function isSound(file: string): boolean {
  const database = new (binding())(file, { readonly: true });
  try {
    return database.pragma('integrity_check(1)', { simple: true }) === 'ok';
  } catch (error) {
    if (damageOr(error) === error) throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
    return false;
  } finally {
    database.close();
  }
}

function rebuild(file: string, draft: string): Salvaged[] {
  for (const suffix of ['', ...JOURNALS]) rmSync(draft + suffix, { force: true });
  const database = openDatabase(draft);
  try {
    return salvage(file, database, () => createAuditTable(database));
  } catch (error) {
    throw new UserError(`Cannot write ${draft}: ${messageOf(error)}. The damaged file is as it was.`);
  } finally {
    database.close();
  }
}

function repairFile(file: string): string[] {
  if (!existsSync(file) || isSound(file)) return ['The database is sound. Nothing was changed.'];
  const [draft, kept] = [`${file}.repaired`, `${file}.damaged-${new Date().toISOString().replace(/\D/g, '')}`];
  const tables = rebuild(file, draft);
  for (const suffix of [...JOURNALS, '']) if (existsSync(file + suffix)) renameSync(file + suffix, kept + suffix);
  renameSync(draft, file);
  const knowsPause = tables.some(({ table, whole }) => table === 'supervision' && whole);
  if (!knowsPause) markPaused(file);
  return [
    ...tables.map(
      ({ table, rows, whole }) => `${table}: saved ${plural(rows, 'row')}${whole ? '' : '; some were lost'}`,
    ),
    ...(tables.length === 0 ? ['Nothing could be read, so the database starts empty.'] : []),
    `The damaged file is kept as ${kept}.`,
    ...(knowsPause ? [] : ['Whether agents were paused is lost, so they are now. `deskhand resume` lets them go on.']),
  ];
}

/** Replaces a damaged database with what can be read of it. */
export function repair(): void {
  const folder = dataFolder();
  const unlock = lockFolder(folder.path);
  if (!unlock) throw new UserError('Deskhand is running. End it with `deskhand stop`, and repair then.');
  try {
    process.stdout.write(`${repairFile(folder.database).join('\n')}\n`);
  } finally {
    unlock();
  }
}
