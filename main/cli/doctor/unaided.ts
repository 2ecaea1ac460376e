import { findPlatform } from '../../../native/platforms.js';
import { SILENT, withBarePixels } from '../../service/bare-pixels.js';
import type { DataFolder } from '../../core/data-folder.js';
import { messageOf } from '../../core/errors.js';
import { type DesktopSession, openSession } from '../../service/open-session.js';
import type { Settings } from '../../settings/schema.js';
import { openDatabase } from '../../store/database.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { check, failed, ok } from './check.js';
import { examine } from './index.js';

const ELSEWHERE =
  'Run Deskhand on Windows or Linux, in a virtual machine if need be, and reach it through an SSH tunnel.';
const NO_SCREEN = 'Nothing can be seen, clicked or typed.';

async function openDisplay(settings: Settings, folder: DataFolder): Promise<DesktopSession | DoctorCheck> {
  const platform = findPlatform();
  if (!platform) {
    const system = process.platform === 'darwin' ? 'macOS' : process.platform;
    return { name: 'display', ...failed(`Deskhand cannot work a desktop on ${system}. ${NO_SCREEN}`, ELSEWHERE) };
  }
  // A check must not raise Windows' consent prompt.
  return openSession({ ...settings, elevate: false }, folder, SILENT).catch((error: unknown) => ({
    name: 'display',
    ...failed(`${messageOf(error)} ${NO_SCREEN}`, platform.advice.noDisplay),
  }));
}

/** With no service running: opens what one would, and goes on past whatever would have stopped it. */
export async function examineUnaided(settings: Settings, folder: DataFolder): Promise<DoctorCheck[]> {
  const remedy =
    "If SQLite's binding is missing, use Node 22 or newer. If the file is damaged, move it away; the audit log goes with it.";
  const database = await check('database', remedy, () => {
    const opened = openDatabase(folder.database);
    try {
      return ok(`Opened it with SQLite ${String(opened.prepare('SELECT sqlite_version()').pluck().get())}.`);
    } finally {
      opened.close();
    }
  });
  const display = await openDisplay(settings, folder);
  const session = 'desktop' in display ? display : undefined;
  try {
    const patient = { settings, folder, session };
    const checks =
      database.status === 'ok'
        ? await withBarePixels(folder.database, settings, (pixels) => examine({ ...patient, pixels }))
        : await examine(patient);
    return [...('desktop' in display ? [] : [display]), ...checks, database];
  } finally {
    await session?.close();
  }
}
