import type { BrowserWindowConstructorOptions as Options, Rectangle, WebPreferences } from 'electron';
import type { PageName } from '../../preload/bridges.js';
import { built } from '../core/installation.js';
import { CONSOLE_TITLE } from '../supervision/supervisor/protocol.js';
import { iconFile } from './icons.js';

export const APPROVAL_WIDTH = 560;
const CONSOLE_SIZE = { width: 1240, height: 800, minWidth: 560, minHeight: 440 };
/** The pages' own background, which shows while one loads or is resized. */
const CANVAS = { light: '#f5f6f7', dark: '#111417' };
const FIXED_SIZE: Options = { resizable: false, minimizable: false, maximizable: false, fullscreenable: false };

function common(page: PageName, preferences: WebPreferences = {}): Options {
  return {
    show: false,
    title: CONSOLE_TITLE,
    icon: iconFile('icon'),
    webPreferences: {
      preload: built('preload', `${page}.cjs`),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
      ...preferences,
    },
  };
}

export function consoleOptions(dark: boolean, room: Rectangle): Options {
  return {
    ...common('console'),
    ...CONSOLE_SIZE,
    width: Math.min(CONSOLE_SIZE.width, room.width),
    height: Math.min(CONSOLE_SIZE.height, room.height),
    backgroundColor: dark ? CANVAS.dark : CANVAS.light,
  };
}

export function approvalOptions(dark: boolean): Options {
  return {
    ...common('approval', { backgroundThrottling: false }),
    width: APPROVAL_WIDTH,
    useContentSize: true,
    backgroundColor: dark ? CANVAS.dark : CANVAS.light,
    alwaysOnTop: true,
    ...FIXED_SIZE,
  };
}

export function overlayOptions(bounds: Rectangle): Options {
  return {
    // The page decides when its hidden window should show, so its timers must run.
    ...common('overlay', { backgroundThrottling: false }),
    ...bounds,
    frame: false,
    transparent: true,
    backgroundColor: '#00000000',
    focusable: false,
    skipTaskbar: true,
    ...FIXED_SIZE,
    movable: false,
    hasShadow: false,
    thickFrame: false,
    roundedCorners: false,
    // On Windows this is a tool window, which Alt+Tab leaves out.
    ...(process.platform === 'win32' && { type: 'toolbar' }),
  };
}
