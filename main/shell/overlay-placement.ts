import { release } from 'node:os';
import type { Display } from 'electron';
import { findPlatform } from '../../native/platforms.js';
import type { OverlayPlacement } from '../../preload/bridges.js';
import type { ElectronApi } from './electron.js';

/** Windows 10 version 2004. Before it, a window that is kept out of captures shows in them as black. */
const FIRST_BUILD_WITH_EXCLUSION = 19041;

/** Why no overlay may be drawn on this screen, if so. */
export function overlayObstacle({ app }: ElectronApi, virtual: boolean): string | undefined {
  if (virtual) return 'agents work on a virtual desktop, which the Live page shows';
  if (process.platform === 'win32') {
    const build = Number(release().split('.')[2]);
    return build < FIRST_BUILD_WITH_EXCLUSION ? 'this version of Windows cannot keep it out of captures' : undefined;
  }
  if (findPlatform()?.name === 'wayland') return 'Wayland cannot keep it out of captures. Watch the Live page instead';
  const wayland = app.commandLine.getSwitchValue('ozone-platform') === 'wayland';
  return wayland ? 'Wayland lets no window place itself. Start Deskhand with --ozone-platform=x11' : undefined;
}

/** Electron speaks of displays in scaled pixels, whose origins are no multiple of the real ones when scales differ. */
export function placementOn({ screen }: ElectronApi, display: Display): OverlayPlacement {
  const { bounds, workArea, nativeOrigin, scaleFactor: scale } = display;
  const common = { scale, topInset: workArea.y - bounds.y };
  if (process.platform === 'win32') return { ...common, shaped: false, bounds: screen.dipToScreenRect(null, bounds) };
  const size = { width: Math.round(bounds.width * scale), height: Math.round(bounds.height * scale) };
  // X11 may have no compositor, or lose it at any moment. A shape is right with or without one.
  return { ...common, shaped: true, bounds: { ...nativeOrigin, ...size } };
}
