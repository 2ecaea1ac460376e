import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Command, hiddenArguments, ownImage } from '../cli/tray-app.js';
import { writeAtomically } from '../core/files.js';
import { built } from '../core/installation.js';
import type { ElectronApi } from './electron.js';

/** The system keeps this choice, so that its own settings and ours agree. */
export interface LoginItem {
  enabled(): boolean;
  enable(enabled: boolean): void;
}

export function loginItem({ app }: ElectronApi): LoginItem {
  const command = (app.isPackaged && ownImage(process)) || process.execPath;
  const args = [...(app.isPackaged ? [] : [built('shell.js')]), ...hiddenArguments(process.platform)];
  if (process.platform === 'linux') return autostartEntry({ command, args });
  const item = { path: command, args: args.map((word) => (word.includes(' ') ? `"${word}"` : word)) };
  return {
    enabled: () => app.getLoginItemSettings(item).openAtLogin,
    enable: (openAtLogin) => app.setLoginItemSettings({ ...item, openAtLogin }),
  };
}

/** Electron has no login item on Linux, where desktops read this file. */
function autostartEntry({ command, args }: Command): LoginItem {
  const file = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'deskhand.desktop');
  const lines = [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Deskhand',
    `Exec=${[command, ...args].map(execWord).join(' ')}`,
  ];
  return {
    enabled: () => existsSync(file),
    enable(enabled) {
      if (!enabled) return rmSync(file, { force: true });
      mkdirSync(dirname(file), { recursive: true });
      writeAtomically(file, `${lines.join('\n')}\n`);
    },
  };
}

/** A desktop entry's `Exec` is unescaped twice, as a string and as a command line, and `%` starts a field code. */
export function execWord(word: string): string {
  const quoted = /^[\w/.=-]+$/.test(word) ? word : `"${word.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}
