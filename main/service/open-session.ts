import { openDesktop } from '../../native/broker/open-desktop.js';
import type { Desktop } from '../../native/contract/desktop.js';
import type { DataFolder } from '../core/data-folder.js';
import { messageOf, UserError } from '../core/errors.js';
import { built, VERSION } from '../core/installation.js';
import type { Log } from '../core/log.js';
import type { Settings } from '../settings/schema.js';

/** The desktop that the service works on: the person's, or a private one. */
export interface DesktopSession {
  desktop: Desktop;
  /** For a private desktop, the variables that put a program on it. */
  virtualEnv?: Record<string, string>;
  close(): Promise<void>;
}

export async function openSession(settings: Settings, folder: DataFolder, log: Log): Promise<DesktopSession> {
  const isHeadless = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  if (settings.virtual && process.platform !== 'linux') throw new UserError('A virtual desktop needs Linux.');
  let virtual: { env: Record<string, string>; close(): Promise<void> } | undefined;
  try {
    if (settings.virtual || isHeadless) {
      const [width = 0, height = 0] = settings.virtual_size.split('x').map(Number);
      virtual = await (
        await import('../../native/linux/x11/virtual-desktop.js')
      ).startVirtualDesktop({ width, height });
    }
    const fastPaths = {
      dxgi: settings.dxgi,
      graphicsCapture: settings.graphics_capture,
      systemOcr: settings.system_ocr,
      uiaEvents: settings.uia_events,
    };
    const desktop = await openDesktop({
      script: built('broker.js'),
      env: { ...process.env, ...virtual?.env },
      backend: { dataDir: folder.path, version: VERSION, fastPaths, elevate: settings.elevate },
      log: (line) => log.warn(line),
    });
    return { desktop, virtualEnv: virtual?.env, close: () => desktop.close().finally(() => virtual?.close()) };
  } catch (error) {
    await virtual?.close();
    throw new UserError(messageOf(error));
  }
}
