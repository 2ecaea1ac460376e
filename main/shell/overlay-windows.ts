import type { BrowserWindow, Display } from 'electron';
import { z } from 'zod';
import type { WindowHandle } from '../../native/contract/display.js';
import type { OverlayPlacement } from '../../preload/bridges.js';
import { messageOf } from '../core/errors.js';
import type { Host } from './host.js';
import { overlayObstacle, placementOn } from './overlay-placement.js';
import { overlayOptions } from './window-options.js';

const whole = z.number().int();
const rectangles = z.array(z.object({ x: whole, y: whole, width: whole, height: whole }));

export interface OverlayNeeds {
  /** Keeps these windows out of what agents see, in place of the last set. */
  exclude: (handles: WindowHandle[]) => Promise<void>;
  virtual: boolean;
}

/** One click-through window on each display, shown only while its page paints something. */
export class OverlayWindows {
  private windows = new Map<BrowserWindow, OverlayPlacement>();
  private enabled = false;

  constructor(
    private readonly host: Host,
    private readonly needs: OverlayNeeds,
  ) {
    host.pages.handle('overlay', 'placement', (window) => this.windows.get(window));
    host.pages.handle('overlay', 'painted', (window, painted) => {
      const rects = rectangles.parse(painted);
      // An empty shape would be the whole window.
      if (rects.length === 0) return window.hide();
      if (this.windows.get(window)?.shaped) window.setShape(rects);
      if (window.isVisible()) return;
      window.showInactive();
      // Said again once the window is mapped, because an overlay that took clicks would lock the person out.
      window.setIgnoreMouseEvents(true);
    });
    const rebuild = (): void => void this.rebuild();
    host.electron.screen
      .on('display-added', rebuild)
      .on('display-removed', rebuild)
      .on('display-metrics-changed', rebuild);
  }

  enable(enabled: boolean): void {
    if (enabled === this.enabled) return;
    this.enabled = enabled;
    void this.rebuild();
  }

  private async rebuild(): Promise<void> {
    const { electron, pages, report } = this.host;
    for (const window of this.windows.keys()) window.destroy();
    const obstacle = this.enabled ? overlayObstacle(electron, this.needs.virtual) : undefined;
    const displays = this.enabled && !obstacle ? electron.screen.getAllDisplays() : [];
    const windows = (this.windows = new Map(
      displays.map((display) => [this.cover(display), placementOn(electron, display)]),
    ));
    const withheld = (reason: string | undefined): void =>
      report('overlay', reason && `There is no overlay: ${reason}.`);
    withheld(obstacle);
    try {
      await this.needs.exclude([...windows.keys()].map(nativeHandle));
      // Only a page shows its window, so none is seen before it is excluded.
      for (const window of windows.keys()) pages.load(window);
    } catch (error) {
      if (windows === this.windows && windows.size > 0)
        withheld(`it cannot be hidden from agents (${messageOf(error)})`);
    }
  }

  private cover(display: Display): BrowserWindow {
    const window = this.host.pages.create('overlay', overlayOptions(display.bounds));
    // A new window is sized by the primary display's scale, and held to the work area.
    window.setBounds(display.bounds);
    window.setIgnoreMouseEvents(true);
    window.setAlwaysOnTop(true, 'screen-saver');
    window.setContentProtection(true);
    window.on('closed', () => this.windows.delete(window));
    return window;
  }
}

/** An HWND has eight bytes, and an XID four. */
function nativeHandle(window: BrowserWindow): WindowHandle {
  const bytes = window.getNativeWindowHandle();
  return String(bytes.length === BigUint64Array.BYTES_PER_ELEMENT ? bytes.readBigUInt64LE() : bytes.readUInt32LE());
}
