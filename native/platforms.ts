import type { Platform } from './contract/backend.js';
import { DesktopError } from './contract/errors.js';
import type * as GnomeExtension from './linux/wayland/gnome/install.js';
import { platform as wayland } from './linux/wayland/index.js';
import { platform as x11 } from './linux/x11/index.js';
import { platform as win32 } from './win32/index.js';

/** The first that suits is used. */
const PLATFORMS: Platform[] = [win32, wayland, x11];

export const findPlatform = (env = process.env): Platform | undefined => PLATFORMS.find((each) => each.suits(env));

export const loadGnomeExtension = (): Promise<typeof GnomeExtension> => import('./linux/wayland/gnome/install.js');

export function choosePlatform(env: NodeJS.ProcessEnv): Platform {
  const platform = findPlatform(env);
  if (platform) return platform;
  const system = process.platform === 'darwin' ? 'macOS' : process.platform;
  throw new DesktopError('unsupported', `Deskhand has no back end for ${system}. It runs on Windows and on Linux.`);
}
