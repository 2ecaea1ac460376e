import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';

/** Starts the tray app without opening its console. */
export const HIDDEN_FLAG = '--hidden';
/** Makes the tray app's executable act as the command line: `Deskhand.AppImage --cli stdio`. */
export const CLI_FLAG = '--cli';

const WINDOWS_EXECUTABLE = 'Deskhand.exe';
const LINUX_EXECUTABLE = 'deskhand-tray';
const LINUX_FOLDER = '/opt/Deskhand';

export interface Command {
  command: string;
  args: string[];
}

type ProcessFacts = Pick<NodeJS.Process, 'platform' | 'execPath' | 'env'>;

/**
 * How to start the installed tray app; undefined where there is none, or no screen to show it on.
 * Start it detached and without `ELECTRON_RUN_AS_NODE`.
 */
export function trayAppCommand(
  runtime: ProcessFacts = process,
  exists: (file: string) => boolean = existsSync,
): Command | undefined {
  const command = places(runtime).find((file) => exists(file));
  return command === undefined ? undefined : { command, args: hiddenArguments(runtime.platform) };
}

/** Under Wayland, the overlay and the stop key work only if the app is an X11 client, which only a flag decides. */
export function hiddenArguments(platform: NodeJS.Platform): string[] {
  return platform === 'linux' ? ['--ozone-platform=x11', HIDDEN_FLAG] : [HIDDEN_FLAG];
}

/** The AppImage that this process runs from. An editor that is one hands its own `APPIMAGE` to all that it starts. */
export function ownImage({ execPath, env }: Omit<ProcessFacts, 'platform'>): string | undefined {
  return env.APPDIR && execPath.startsWith(posix.join(env.APPDIR, '/')) ? env.APPIMAGE : undefined;
}

/** The app that carries this very code comes first, then wherever the installers put one. */
function places({ platform, execPath, env }: ProcessFacts): string[] {
  if (platform === 'win32') {
    const own = win32.basename(execPath).toLowerCase() === WINDOWS_EXECUTABLE.toLowerCase() ? [execPath] : [];
    const folders = [env.LOCALAPPDATA && win32.join(env.LOCALAPPDATA, 'Programs'), env.ProgramFiles];
    return [
      ...own,
      ...folders.flatMap((folder) => (folder ? [win32.join(folder, 'Deskhand', WINDOWS_EXECUTABLE)] : [])),
    ];
  }
  if (platform !== 'linux' || !env.DISPLAY) return [];
  // An AppImage's executable lies in a mount that goes away with its process, so start the image itself.
  const own = posix.basename(execPath) === LINUX_EXECUTABLE ? [ownImage({ execPath, env }) ?? execPath] : [];
  return [...own, posix.join(LINUX_FOLDER, LINUX_EXECUTABLE)];
}
