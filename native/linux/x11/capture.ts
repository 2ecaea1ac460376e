import type { PathStatus, RawFrame, WindowHandle } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';
import { containsRect, type Rect } from '../../contract/geometry.js';
import { DamageWatch, enableDamage } from './damage.js';
import { Images } from './images.js';
import { FrameBuffer, readLayer } from './layer-pixels.js';
import type { Responsiveness } from './responsiveness.js';
import { hasCompositor, Underlay } from './underlay.js';
import type { ListedWindow } from './window-list.js';
import type { Windows } from './windows.js';
import type { Connection } from './xcb/connection.js';
import { Composite, Damage } from './xcb/protocol.js';

const COMPOSITE_VERSION = [0, 4];
const REPAINT_TIMEOUT_MS = 1500;
/** Toolkits paint on their next frame after an exposure, some in several steps. */
const REPAINT_QUIET_MS = 50;
/** An animation never goes quiet. */
const MAX_REPAINT_ROUNDS = 4;

/** The pixels of the screen and of single windows, and where they change. */
export class Capture {
  private readonly images: Images;
  private readonly buffer = new FrameBuffer();
  private readonly screenDamage: DamageWatch | undefined;
  private readonly canRedirect: boolean;
  /** Layers whose pixmaps are kept and have been painted in full. */
  private readonly redirected = new Set<number>();
  private underlay: Underlay | undefined;

  constructor(
    private readonly x: Connection,
    private readonly windows: Windows,
    private readonly responsiveness: Responsiveness,
  ) {
    this.images = new Images(x);
    this.screenDamage = enableDamage(x) ? new DamageWatch(x, x.root) : undefined;
    this.canRedirect = this.screenDamage !== undefined && x.enable(Composite.QueryVersion, COMPOSITE_VERSION);
  }

  paths(): PathStatus[] {
    const fallback = `the X server lacks the ${this.screenDamage ? 'Composite' : 'DAMAGE'} extension`;
    return [
      this.images.path(),
      this.screenDamage
        ? { name: 'damage', using: 'XDamage' }
        : { name: 'damage', using: 'comparing frames', fallback },
      this.canRedirect
        ? { name: 'covered windows', using: 'XComposite' }
        : { name: 'covered windows', using: "the screen's pixels", fallback },
    ];
  }

  grab(region: Rect): RawFrame {
    const before = this.underlay && this.windows.current();
    const frame = this.buffer.frame(region);
    if (!this.images.read(this.x.root, region, frame.bgra)) {
      throw new DesktopError('stale', 'The screen could not be read there. Its size may just have changed.');
    }
    if (before) this.underlay?.uncover(frame, before);
    return frame;
  }

  damage(): Rect[] | undefined {
    return this.screenDamage && [...this.screenDamage.take()(), ...(this.underlay?.damage() ?? [])];
  }

  async grabWindow(handle: WindowHandle, signal: AbortSignal): Promise<RawFrame | undefined> {
    const listed = this.windows.get(handle);
    if (!this.canRedirect || !listed.facts.viewable || !(await this.keepPixels(listed, signal))) return undefined;
    const { window, facts } = this.windows.get(handle);
    const layer = this.windows.current().layers.find(({ id }) => id === facts.layer);
    if (!layer || !containsRect(layer.rect, window.bounds)) return undefined;
    const frame = new FrameBuffer().frame(window.bounds);
    return readLayer(this.x, this.images, layer, frame) ? frame : undefined;
  }

  /** Call it after the set of excluded windows has changed. */
  async setExcluding(excluding: boolean, signal: AbortSignal): Promise<void> {
    if (!excluding) {
      this.underlay?.close();
      this.underlay = undefined;
    } else if (!this.canRedirect) {
      throw new DesktopError(
        'unsupported',
        'An overlay cannot be kept out of captures without the Composite extension.',
      );
    } else if (!this.underlay) {
      this.underlay = new Underlay(this.x, this.images, this.windows);
      if (this.windows.current().excluded.length === 0 || hasCompositor(this.x)) return;
      const shown = this.windows.list().filter(({ facts }) => facts.viewable);
      await Promise.all(shown.map((listed) => this.repainted(listed, signal)));
    }
  }

  close(): void {
    this.images.close();
  }

  /** A new pixmap starts as a copy of the screen, covers and all, until the app has painted what was hidden. */
  private async keepPixels(listed: ListedWindow, signal: AbortSignal): Promise<boolean> {
    const { layer } = listed.facts;
    const alive = new Set(this.windows.current().windows.map((facts) => facts.layer));
    for (const id of this.redirected) if (!alive.has(id)) this.redirected.delete(id);
    if (this.redirected.has(layer) || hasCompositor(this.x)) return true;

    this.x.send(Composite.RedirectWindow, layer);
    try {
      if (await this.repainted(listed, signal)) this.redirected.add(layer);
    } finally {
      if (!this.redirected.has(layer)) this.x.send(Composite.UnredirectWindow, layer);
    }
    return this.redirected.has(layer);
  }

  private async repainted(listed: ListedWindow, signal: AbortSignal): Promise<boolean> {
    const end = performance.now() + REPAINT_TIMEOUT_MS;
    const watch = new DamageWatch(this.x, listed.facts.layer);
    let drawn = false;
    const stop = this.x.on(Damage.Notify, ({ damage }) => (drawn ||= damage === watch.id));
    try {
      for (let rounds = 0; rounds === 0 || (drawn && rounds < MAX_REPAINT_ROUNDS); rounds++) {
        watch.take()();
        this.x.drain();
        drawn = false;
        if (!(await this.responsiveness.caughtUp(listed, end - performance.now(), signal))) return rounds > 0;
        await this.x.until(() => false, REPAINT_QUIET_MS, signal);
        // A starved app answers only after the paint that fell due meanwhile.
        await this.responsiveness.caughtUp(listed, end - performance.now(), signal);
      }
      return true;
    } finally {
      stop();
      watch.close();
    }
  }
}
