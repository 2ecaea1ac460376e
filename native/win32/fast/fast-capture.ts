import type { BackendOptions } from '../../contract/backend.js';
import type { PathStatus, RawFrame, WindowHandle } from '../../contract/display.js';
import type { Rect } from '../../contract/geometry.js';
import { user32 } from '../api/windows.tables.js';
import { isBlank, type Capture } from '../capture.js';
import { listMonitors, stretchOf } from '../monitors.js';
import { explain } from './answers.js';
import { Compositor } from './compositor.js';
import { displayMaySleep } from './display-sleep.js';
import { openTrust } from './open-trust.js';
import { blackShare } from './pixels.js';
import type { TrialCommand } from './trial-process.js';
import type { Trust } from './trust.js';
import { WindowCapture } from './window-capture.js';

/** GDI leaves black what the GPU draws. A window with more black than this may have such a part. */
const SUSPECT_BLACK = 0.1;

/** The display broker's fast paths, over the plain one. Whatever goes wrong in them, the plain one answers. */
export class FastCapture implements Omit<Capture, 'paths'> {
  private readonly trust: Record<'dxgi' | 'windows' | 'ocr', Trust>;
  private readonly compositor: Compositor;
  private windows: WindowCapture | undefined;
  private windowTrouble: string | undefined;
  /** Window captures take turns, since they share a device. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly plain: Capture,
    options: BackendOptions,
    trial?: TrialCommand,
    now: () => number = () => performance.now(),
  ) {
    const { dxgi, graphicsCapture, systemOcr } = options.fastPaths;
    this.trust = {
      dxgi: openTrust('dxgi', dxgi, options, trial),
      windows: openTrust('graphics_capture', graphicsCapture, options, trial),
      // The OCR worker starts only when it is needed, so its trial is held and reported here.
      ocr: openTrust('system_ocr', systemOcr, options, trial),
    };
    const monitors = (): Rect[] => listMonitors().map(({ bounds }) => bounds);
    this.compositor = new Compositor({ trust: this.trust.dxgi, plain, monitors, maySleep: displayMaySleep, now });
  }

  grab(region: Rect): RawFrame {
    return this.compositor.grab(region) ?? this.plain.grab(region);
  }

  damage(): Rect[] | undefined {
    return this.compositor.damage();
  }

  /** The plain way comes first: it draws no border, and its colours are right on an HDR monitor. */
  async grabWindow(handle: WindowHandle): Promise<RawFrame | undefined> {
    const plain = await this.plain.grabWindow(handle);
    const hwnd = Number(handle);
    if (!this.trust.windows.granted || user32.IsIconic(hwnd) || stretchOf(hwnd) !== 1) return plain;
    if (plain && blackShare(plain.bgra) <= SUSPECT_BLACK) return plain;
    const captured = this.turn.then(() => this.captureWindow(hwnd));
    this.turn = captured;
    const frame = await captured;
    return frame && !isBlank(frame.bgra) ? frame : plain;
  }

  async paths(): Promise<PathStatus[]> {
    const { dxgi, windows, ocr } = this.trust;
    const { trouble, inexact } = this.compositor;
    const plain = new Map(this.plain.paths().map(({ name, using }) => [name, using]));
    const status = (trust: Trust, name: string, fast: string, why?: string): Promise<PathStatus> =>
      trust.status(name, { fast, plain: plain.get(name) ?? 'none', trouble: why });
    return Promise.all([
      status(dxgi, 'capture', 'DXGI Desktop Duplication', trouble ?? inexact),
      status(dxgi, 'damage', 'DXGI Desktop Duplication', trouble),
      status(windows, 'window capture', 'Windows.Graphics.Capture', this.windowTrouble),
      status(ocr, 'system ocr', 'Windows.Media.Ocr'),
    ]);
  }

  close(): void {
    this.compositor.close();
    this.releaseWindows();
    for (const trust of Object.values(this.trust)) trust.close();
    this.plain.close();
  }

  private async captureWindow(hwnd: number): Promise<RawFrame | undefined> {
    try {
      const frame = await this.trust.windows.guardAsync(async () => (this.windows ??= new WindowCapture()).grab(hwnd));
      this.windowTrouble = undefined;
      return frame;
    } catch (error) {
      this.windowTrouble = `Its last capture failed. ${explain(error)}`;
      // The device may have been lost.
      this.releaseWindows();
      return undefined;
    }
  }

  private releaseWindows(): void {
    this.windows?.release();
    this.windows = undefined;
  }
}
