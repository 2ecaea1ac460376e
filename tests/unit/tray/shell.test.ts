import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { trayAppCommand } from '../../../main/cli/tray-app.js';
import { execWord, loginItem } from '../../../main/shell/login-item.js';
import { overlayObstacle, placementOn } from '../../../main/shell/overlay-placement.js';
import { Preferences } from '../../../main/shell/preferences.js';
import { TrayIcon } from '../../../main/shell/tray-icon.js';
import { display, StandIn } from '../../support/electron/stand-in.js';

const system = vi.hoisted(() => ({ release: '10.0.22631' }));
vi.mock('node:os', async (original) => ({ ...(await original()), release: () => system.release }));

const on = (platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe('finding the installed tray app', () => {
  const windows = {
    platform: 'win32',
    execPath: 'C:\\node\\node.exe',
    env: { LOCALAPPDATA: 'C:\\Users\\A B\\AppData\\Local' },
  };
  const linux = { platform: 'linux', execPath: '/usr/bin/node', env: { DISPLAY: ':0' } };

  test.each([
    [windows, 'C:\\Users\\A B\\AppData\\Local\\Programs\\Deskhand\\Deskhand.exe'],
    [{ ...windows, execPath: 'D:\\Tools\\deskhand.EXE' }, 'D:\\Tools\\deskhand.EXE'],
    [linux, '/opt/Deskhand/deskhand-tray'],
    [
      {
        ...linux,
        execPath: '/tmp/.mount_1/deskhand-tray',
        env: { DISPLAY: ':0', APPIMAGE: '/a/D.AppImage', APPDIR: '/tmp/.mount_1' },
      },
      '/a/D.AppImage',
    ],
    [
      {
        ...linux,
        execPath: '/opt/Deskhand/deskhand-tray',
        env: { DISPLAY: ':0', APPIMAGE: '/a/Editor.AppImage', APPDIR: '/tmp/.mount_2' },
      },
      '/opt/Deskhand/deskhand-tray',
    ],
    [{ ...linux, env: { DISPLAY: ':0', APPIMAGE: '/a/Editor.AppImage' } }, '/opt/Deskhand/deskhand-tray'],
    [{ ...linux, env: {} }, undefined],
    [{ ...linux, platform: 'darwin' }, undefined],
  ])('%j', (machine, command) => {
    expect(trayAppCommand(machine, () => true)?.command).toBe(command);
    expect(trayAppCommand(machine, () => false)).toBeUndefined();
  });
});

describe('the overlay on Windows', () => {
  test('takes its physical bounds from the system, since scaled origins are no multiple of real ones', () => {
    on('win32');
    const physical = { x: -2880, y: -300, width: 2880, height: 1620 };
    const screen = { dipToScreenRect: vi.fn(() => physical) };
    const left = { ...display(-2880, -300, 2880, 1620, 1.5), nativeOrigin: { x: 0, y: 0 } };
    expect(placementOn({ screen }, left)).toEqual({ bounds: physical, scale: 1.5, shaped: false, topInset: 0 });
    expect(screen.dipToScreenRect).toHaveBeenCalledWith(null, left.bounds);
  });

  test('is withheld where captures would show it as black', () => {
    on('win32');
    expect(overlayObstacle({}, false)).toBeUndefined();
    system.release = '10.0.18363';
    expect(overlayObstacle({}, false)).toMatch(/cannot keep it out of captures/);
  });
});

test('the overlay is withheld under Wayland and for a virtual desktop', () => {
  on('linux');
  const under = (platform) => ({ app: { commandLine: { getSwitchValue: () => platform } } });
  expect(overlayObstacle(under('x11'), false)).toBeUndefined();
  expect(overlayObstacle(under('wayland'), false)).toMatch(/--ozone-platform=x11/);
  expect(overlayObstacle(under('x11'), true)).toMatch(/virtual desktop/);
});

describe('the tray icon', () => {
  async function start(needs) {
    const standIn = new StandIn(undefined);
    await standIn.app.whenReady();
    const icon = new TrayIcon(standIn.module(), { showConsole() {}, ...needs });
    return { tray: standIn.tray, show: (activity) => icon.follow({ activity }, 'Control+S') };
  }

  test.each(['idle', 'working', 'waiting', 'paused'])('shows elevation while %s', async (activity) => {
    on('win32');
    const { tray, show } = await start({ elevated: true });
    show(activity);
    expect(tray.image).toMatch(new RegExp(`${activity}-elevated\\.ico$`));
    expect(tray.toolTip).toMatch(/administrator rights/);
    expect(tray.menu.template[0]).toMatchObject({
      label: expect.stringMatching(/administrator rights/),
      enabled: false,
    });
  });

  test('does not close its open menu when an agent stops working', async () => {
    const { tray, show } = await start({});
    show('working');
    const { menu } = tray;
    show('idle');
    expect(tray.image).toMatch(/idle/);
    expect(tray.menu).toBe(menu);
  });

  test('lets agents go on even if its menu never says that it closed', async () => {
    const thaw = vi.fn();
    const { tray, show } = await start({ freeze: () => thaw });
    vi.useFakeTimers();
    show('idle');
    tray.menu.emit('menu-will-show');
    expect(thaw).not.toHaveBeenCalled();
    vi.runAllTimers();
    tray.menu.emit('menu-will-close');
    expect(thaw).toHaveBeenCalledOnce();
  });
});

describe('start at login', () => {
  test('on Windows, asks with the arguments that it set', () => {
    on('win32');
    const app = {
      isPackaged: true,
      setLoginItemSettings: vi.fn(),
      getLoginItemSettings: vi.fn(() => ({ openAtLogin: true })),
    };
    const item = loginItem({ app });
    item.enable(true);
    expect(item.enabled()).toBe(true);
    expect(app.setLoginItemSettings).toHaveBeenCalledWith({
      path: process.execPath,
      args: ['--hidden'],
      openAtLogin: true,
    });
    expect(app.getLoginItemSettings).toHaveBeenCalledWith({ path: process.execPath, args: ['--hidden'] });
  });

  test.each([
    ['/opt/Deskhand/deskhand-tray', '/opt/Deskhand/deskhand-tray'],
    ['/home/a b/100%/D.AppImage', '"/home/a b/100%%/D.AppImage"'],
    ['/a/$x"\\', String.raw`"/a/\\$x\\"\\\\"`],
    ['/a\nExec=b', String.raw`"/a\nExec=b"`],
  ])('on Linux, %j is one word', (word, written) => expect(execWord(word)).toBe(written));
});

test.each(['', '{', '[]', '{"version":2,"overlay":false}'])(
  'unreadable preferences (%j) leave the overlay on',
  (text) => {
    const folder = mkdtempSync(join(tmpdir(), 'deskhand-tray-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, 'tray.json');
    writeFileSync(file, text);
    const log = { warn: vi.fn() };
    const preferences = new Preferences(file, { enabled: () => false }, log);
    expect(preferences.get().overlay).toBe(true);
    expect(log.warn).toHaveBeenCalledOnce();
    expect(() => preferences.set({ overlay: 'no' })).toThrow();
    expect(readFileSync(file, 'utf8')).toBe(text);
  },
);
