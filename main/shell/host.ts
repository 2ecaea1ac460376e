import type { Log } from '../core/log.js';
import type { SupervisorSession } from '../supervision/supervisor/api.js';
import type { ElectronApi } from './electron.js';
import type { Pages } from './pages.js';

/** What each feature of the shell is given. */
export interface Host {
  electron: ElectronApi;
  pages: Pages;
  session: SupervisorSession;
  log: Log;
  /** Says that a feature cannot work here and why, or with undefined, that it works again. */
  report: (feature: string, problem: string | undefined) => void;
}
