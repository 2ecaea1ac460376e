import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isStartedByClient, reportFailedStart, RIVAL } from '../cli/start-report.js';
import { onStopRequest } from '../cli/stop-request.js';
import { HIDDEN_FLAG } from '../cli/tray-app.js';
import { type DataFolder, dataFolder } from '../core/data-folder.js';
import { messageOf } from '../core/errors.js';
import { createLog } from '../core/log-file.js';
import { startService } from '../service/index.js';
import { loadSettings } from '../settings/load.js';
import type { ElectronApi } from './electron.js';
import { type Features, startFeatures } from './features.js';
import { forwardToCli } from './forward-cli.js';
import { lockDown } from './lockdown.js';
import { declareScheme, servePages } from './page-scheme.js';
import { quitAfter } from './quit.js';
import { clearTheWay } from './running-service.js';

/** The same as `appId` in electron-builder.yml, or Windows shows no notifications. */
const APP_ID = 'app.deskhand.Deskhand';
const PROFILE_FOLDER = 'tray-profile';

export async function launch(electron: ElectronApi): Promise<void> {
  const { app, dialog } = electron;
  const hidden = process.argv.includes(HIDDEN_FLAG);
  let folder: DataFolder | undefined;
  try {
    const code = forwardToCli(process.argv);
    if (code !== undefined) return app.exit(code);
    folder = dataFolder();
    if (!prepare(electron, folder)) {
      reportFailedStart(`The tray app is ${RIVAL}.`);
      return app.exit(0);
    }
    await app.whenReady();
    if (!(await clearTheWay(electron, folder, hidden))) return app.exit(0);
    await host(electron, folder, hidden);
  } catch (error) {
    if (folder) createLog(folder, 'error').error(`Deskhand cannot start: ${messageOf(error)}`);
    reportFailedStart(error);
    // The box is modal, and a client would wait behind it.
    if (!hidden) dialog.showErrorBox('Deskhand cannot start', messageOf(error));
    app.exit(1);
  }
}

/** What must be done before `ready`. False when another instance has this data folder. */
function prepare(electron: ElectronApi, folder: DataFolder): boolean {
  const { app, Menu } = electron;
  // The single-instance lock goes with the profile, so there is one instance for each data folder.
  const profile = join(folder.path, PROFILE_FOLDER);
  mkdirSync(profile, { recursive: true });
  app.setPath('userData', profile);
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  declareScheme(electron);
  Menu.setApplicationMenu(null);
  // Without a listener, Electron quits with the last window.
  app.on('window-all-closed', () => undefined);
  return app.requestSingleInstanceLock();
}

async function host(electron: ElectronApi, folder: DataFolder, hidden: boolean): Promise<void> {
  const loaded = loadSettings(folder);
  const log = createLog(folder, loaded.settings.log_level);
  // Electron's own answer is a modal box, behind which the service and the stop key would stand still.
  process.on('uncaughtException', (error) => log.error(`Uncaught: ${error.stack}`));
  lockDown(electron);
  servePages(electron);

  let features: Features | undefined;
  const starting = startService({ ...loaded, folder, log, forClient: isStartedByClient() });
  const close = async (): Promise<void> => {
    const service = await starting;
    features?.close();
    await service.close();
  };
  quitAfter(electron, close, log);
  onStopRequest(folder, () => electron.app.quit());
  // A person who starts the app again while it is still starting is not left with nothing.
  let wanted = !hidden;
  electron.app.on('second-instance', (_event, argv) => {
    if (argv.includes(HIDDEN_FLAG)) return;
    wanted = true;
    features?.showConsole();
  });

  const service = await starting;
  try {
    features = startFeatures(electron, { service, settings: loaded.settings, folder, log });
  } catch (error) {
    await service.close();
    throw error;
  }
  log.info(`The tray app serves MCP at ${service.url}, with policy ${service.supervision.mode()}.`);
  if (wanted) features.showConsole();
}
