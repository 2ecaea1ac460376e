import { openDesktop } from '../../native/broker/open-desktop.js';
import type { VirtualDesktop } from '../../native/contract/backend.js';
import type { Desktop } from '../../native/contract/desktop.js';
import { findPlatform } from '../../native/platforms.js';
import type { DataFolder } from '../core/data-folder.js';
import { messageOf, UserError } from '../core/errors.js';
import { built, VERSION } from '../core/installation.js';
import type { Log } from '../core/log.js';
import { quote } from '../core/text.js';
import type { Settings } from '../settings/schema.js';

/** The desktop that the service works on: the person's, or a private one. */
export interface DesktopSession {
  desktop: Desktop;
  /** For a private desktop, the variables that put a program on it. */
  virtualEnv?: Record<string, string>;
  /** `isChosen` is false where it stands in for a screen that was not found. */
  privateDesktop?: { note: string; isChosen: boolean };
  close(): Promise<void>;
}

function privateNote({ virtual }: Settings, { home }: DataFolder): string {
  return virtual
    ? "This is a private desktop, not the person's screen. Its home folder is deleted when Deskhand stops."
    : `This is a private desktop, since no screen was found. Its home folder, ${quote(home, 300)}, is kept.`;
}

export async function openSession(settings: Settings, folder: DataFolder, log: Log): Promise<DesktopSession> {
  const offered = findPlatform()?.virtualDesktop;
  if (settings.virtual && !offered) throw new UserError('A virtual desktop needs Linux.');
  let virtual: VirtualDesktop | undefined;
  try {
    if (offered && (settings.virtual || offered.isHeadless(process.env))) {
      const [width = 0, height = 0] = settings.virtual_size.split('x').map(Number);
      virtual = await offered.start({ width, height }, settings.virtual ? undefined : folder.home);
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
    return {
      desktop,
      virtualEnv: virtual?.env,
      privateDesktop: virtual && { note: privateNote(settings, folder), isChosen: settings.virtual },
      close: () => desktop.close().finally(() => virtual?.close()),
    };
  } catch (error) {
    await virtual?.close();
    throw new UserError(messageOf(error));
  }
}
