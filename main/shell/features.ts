import { join } from 'node:path';
import type { DataFolder } from '../core/data-folder.js';
import { messageOf } from '../core/errors.js';
import type { Log } from '../core/log.js';
import type { Service } from '../service/index.js';
import type { Settings } from '../settings/schema.js';
import type { SupervisorEvent } from '../supervision/supervisor/api.js';
import { ApprovalWindow } from './approval-window.js';
import { ConsoleWindow } from './console-window.js';
import type { ElectronApi } from './electron.js';
import type { Host } from './host.js';
import { iconFile } from './icons.js';
import { loginItem } from './login-item.js';
import { OverlayWindows } from './overlay-windows.js';
import { Pages } from './pages.js';
import { Preferences } from './preferences.js';
import { Selftest } from './selftest.js';
import { StopKey } from './stop-key.js';
import { TrayIcon } from './tray-icon.js';

const PREFERENCES_FILE = 'tray.json';

export interface Hosted {
  service: Service;
  settings: Settings;
  folder: DataFolder;
  log: Log;
}

export interface Features {
  showConsole(): void;
  close(): void;
}

/** Joins the service as a supervisor, and puts each feature of the shell to work on what it says. */
export function startFeatures(
  electron: ElectronApi,
  { service: { supervision, virtualEnv }, settings, folder, log }: Hosted,
): Features {
  const pages = new Pages(electron, log);
  const preferences = new Preferences(join(folder.path, PREFERENCES_FILE), loginItem(electron), log);
  const problems = new Map<string, string>();
  let closed = false;

  const publishStatus = (): void =>
    pages.publish({ type: 'tray', tray: { ...preferences.get(), problems: [...problems.values()] } });
  function notify(body: string): void {
    if (electron.Notification.isSupported())
      new electron.Notification({ title: 'Deskhand', body, icon: iconFile('icon') }).show();
  }
  function report(feature: string, problem: string | undefined): void {
    if (problems.get(feature) === problem) return;
    if (problem === undefined) problems.delete(feature);
    else {
      problems.set(feature, problem);
      log.warn(problem);
      notify(problem);
    }
    publishStatus();
  }

  // The first events come at once, before there is a feature to take them; and none may throw into the service.
  const session = supervision.attach('tray', (event) => {
    void Promise.resolve(event).then(follow).catch(logError);
  });
  const logError = (error: unknown): void => log.error(`The tray app failed: ${messageOf(error)}`);
  const selftest = new Selftest(electron, folder, () => supervision.freeze());
  function pause(): void {
    selftest.stop();
    session.api.pause().catch(logError);
  }
  /** A menu has nowhere to show a refusal. */
  async function choose(choice: string, work: () => unknown): Promise<void> {
    try {
      supervision.requirePersonAtMenu(choice);
      await work();
    } catch (error) {
      notify(messageOf(error));
    }
  }

  const host: Host = { electron, pages, session, log, report };
  const consoleWindow = new ConsoleWindow(host);
  const showConsole = (): void => consoleWindow.show();
  const approval = new ApprovalWindow(host);
  const overlay = new OverlayWindows(host, {
    exclude: (handles) => supervision.excludeOverlay(handles),
    virtual: virtualEnv !== undefined,
  });
  const stopKey = new StopKey(host, pause);
  const elevated = settings.elevate && process.platform === 'win32';
  const tray = new TrayIcon(electron, {
    elevated,
    showConsole,
    pause,
    resume: () => void choose('resume', () => session.api.resume()),
    selftest: () => void choose('self-test', () => selftest.start()),
    // The next service would start without this one's flags, and perhaps without a stop key.
    quit: () => void choose('quit', () => electron.app.quit()),
    freeze: () => supervision.freeze(),
  });

  function follow(event: SupervisorEvent): void {
    if (closed) return;
    pages.publish(event);
    if (event.type === 'prompt') approval.follow(event.prompt);
    if (event.type !== 'state') return;
    stopKey.follow(event.state.stopKey);
    tray.follow(event.state, stopKey.held);
  }

  function applyPreferences(): void {
    overlay.enable(preferences.get().overlay);
    publishStatus();
  }
  pages.handle('console', 'setPreferences', (_window, change) => {
    preferences.set(change);
    applyPreferences();
  });
  applyPreferences();
  // An AppImage's launcher adds this flag where the system forbids user namespaces, as Ubuntu 24.04 does.
  if (process.argv.includes('--no-sandbox'))
    report('sandbox', "Deskhand's own pages run without Chromium's sandbox here. The deb package runs with it.");

  return {
    showConsole,
    close() {
      closed = true;
      electron.globalShortcut.unregisterAll();
      approval.follow(null);
      overlay.enable(false);
      tray.close();
      session.close();
    },
  };
}
