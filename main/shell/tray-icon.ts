import type { Menu, MenuItemConstructorOptions, Tray } from 'electron';
import type { Activity, SupervisorState } from '../supervision/supervisor/api.js';
import { QUIT_ITEM } from '../supervision/supervisor/protocol.js';
import type { ElectronApi } from './electron.js';
import { iconFile } from './icons.js';

const WORDS: Record<Activity, string> = {
  idle: 'idle',
  working: 'an agent is working',
  waiting: 'waiting for your answer',
  paused: 'agents are paused',
};
const ELEVATED = 'Agents act with administrator rights';
/** In case the menu never says that it has closed. */
const LONGEST_FREEZE_MS = 60_000;

export interface TrayNeeds {
  elevated: boolean;
  showConsole: () => void;
  pause: () => void;
  resume: () => void;
  selftest: () => void;
  quit: () => void;
  /** Holds agents' actions until the function that it returns is called. */
  freeze: () => () => void;
}

/** On Linux the panel draws the menu and does not say when, so there it freezes nothing. */
export class TrayIcon {
  private readonly tray: Tray;
  private activity: Activity | undefined;
  private menuFor: string | undefined;

  constructor(
    private readonly electron: ElectronApi,
    private readonly needs: TrayNeeds,
  ) {
    this.tray = new electron.Tray(this.icon('idle'));
    this.tray.on('click', needs.showConsole);
  }

  follow({ activity }: SupervisorState, stopKey: string | undefined): void {
    this.show(activity);

    // Setting a menu closes the one that is open, so it is set only when it differs.
    const paused = activity === 'paused';
    const menuFor = `${paused} ${stopKey}`;
    if (menuFor !== this.menuFor) this.tray.setContextMenu(this.menu(paused, stopKey));
    this.menuFor = menuFor;
  }

  close(): void {
    this.tray.destroy();
  }

  private icon(activity: Activity): string {
    return iconFile('tray', this.needs.elevated ? `${activity}-elevated` : activity);
  }

  private show(activity: Activity): void {
    if (activity === this.activity) return;
    this.activity = activity;
    this.tray.setImage(this.icon(activity));
    this.tray.setToolTip(`Deskhand: ${WORDS[activity]}${this.needs.elevated ? `\n${ELEVATED}` : ''}`);
  }

  private menu(paused: boolean, stopKey: string | undefined): Menu {
    const { elevated, showConsole, pause, resume, quit, freeze } = this.needs;
    const warning: MenuItemConstructorOptions[] = [{ label: ELEVATED, enabled: false }, { type: 'separator' }];
    const menu = this.electron.Menu.buildFromTemplate([
      ...(elevated ? warning : []),
      paused
        ? { label: 'Resume agents', click: resume }
        : { label: 'Pause agents', click: pause, accelerator: stopKey, registerAccelerator: false },
      { label: 'Open console', click: showConsole },
      { label: 'Run self-test…', click: this.needs.selftest },
      { type: 'separator' },
      { label: QUIT_ITEM, click: quit },
    ]);
    let thaw: (() => void) | undefined;
    let timer: NodeJS.Timeout | undefined;
    const closed = (): void => {
      clearTimeout(timer);
      thaw?.();
      thaw = undefined;
    };
    menu.on('menu-will-show', () => {
      closed();
      thaw = freeze();
      timer = setTimeout(closed, LONGEST_FREEZE_MS).unref();
    });
    menu.on('menu-will-close', closed);
    return menu;
  }
}
