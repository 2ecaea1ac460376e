import type { Desktop } from '../../../native/contract/desktop.js';
import type { PathStatus } from '../../../native/contract/display.js';
import { withDeadline } from '../../core/deadline.js';
import type { DataFolder } from '../../core/data-folder.js';
import type { Pixels } from '../../perception/pixels/index.js';
import type { Settings } from '../../settings/schema.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { warning } from './check.js';
import { desktopChecks } from './desktop-checks.js';
import { clientsCheck, consoleCheck, folderCheck, freePortCheck, servedPortCheck } from './installation-checks.js';
import { ocrCheck } from './ocr-check.js';
import { withPaths } from './paths.js';

const PATHS_MS = 10_000;

/** What could not be opened is left out, and reported by whoever tried. */
export interface Patient {
  settings: Settings;
  folder: DataFolder;
  session?: { desktop: Desktop; virtualEnv?: Record<string, string> };
  pixels?: Pixels;
  /** Of the running service. */
  url?: string;
}

/** A broker that does not answer has already failed a check of its own. */
async function pathsOf(desktop: Desktop): Promise<PathStatus[]> {
  const lists = await withDeadline(PATHS_MS, (deadline) =>
    Promise.allSettled([desktop.display(deadline).paths(), desktop.accessibility(deadline).paths()]),
  );
  return lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
}

function virtualDesktop({ settings, session }: Patient): DoctorCheck[] {
  if (!session?.virtualEnv || settings.virtual) return [];
  const detail = 'DISPLAY is not set, so agents work on a private desktop and not on your screen.';
  const remedy = 'Start Deskhand from your desktop session. If this is what you want, set virtual = true.';
  return [{ name: 'virtual desktop', ...warning(detail, remedy) }];
}

/** Uses each thing that Deskhand needs. Nothing in the result is a secret or comes from the screen. */
export async function examine(patient: Patient): Promise<DoctorCheck[]> {
  const { settings, folder, session, pixels, url } = patient;
  const exercised = [
    ...virtualDesktop(patient),
    ...(session ? await desktopChecks(session.desktop, settings.accessibility) : []),
    ...(pixels ? [await ocrCheck(pixels, settings)] : []),
  ];
  const paths = [...(session ? await pathsOf(session.desktop) : []), ...(pixels?.status() ?? [])];
  return [
    ...withPaths(exercised, paths, session?.desktop.advice.fallbacks),
    await folderCheck(folder),
    await (url === undefined ? freePortCheck(settings) : servedPortCheck(url)),
    await consoleCheck(),
    await clientsCheck(),
  ];
}
