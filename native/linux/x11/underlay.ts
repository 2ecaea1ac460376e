import type { RawFrame } from '../../contract/display.js';
import { containsRect, enclose, intersect, overlaps, sameRect, translate, type Rect } from '../../contract/geometry.js';
import { DamageWatch } from './damage.js';
import type { Images } from './images.js';
import { blendPixels, copyMaskedPixels, copyPixels, FrameBuffer, readLayer } from './layer-pixels.js';
import { askShape, type Layer } from './window-tree.js';
import type { Snapshot, Windows } from './windows.js';
import type { Connection } from './xcb/connection.js';
import { createWindow, ownerOf } from './xcb/properties.js';
import { ATTRIBUTE, Composite, CONFIGURE, Core, NONE, SHAPE_KIND, STACK_MODE, WINDOW_CLASS } from './xcb/protocol.js';
import { packWords } from './xcb/wire.js';

const PARENT_RELATIVE = 1;
const ALPHA_DEPTH = 32;

export function hasCompositor(x: Connection): boolean {
  return ownerOf(x, `_NET_WM_CM_S${x.setup.screen}`) !== NONE;
}

/**
 * What lies beneath the excluded windows. X keeps no covered pixels, so while this exists every top-level window
 * is redirected to a pixmap of its own, and the covered part of the screen is put together from those.
 */
export class Underlay {
  private readonly watches = new Map<number, DamageWatch>();
  private readonly buffers = { beneath: new FrameBuffer(), layer: new FrameBuffer() };
  private background: { pixmap: number; screen: Rect } | undefined;
  private arrangement = '';

  constructor(
    private readonly x: Connection,
    private readonly images: Images,
    private readonly windows: Windows,
  ) {
    x.send(Composite.RedirectSubwindows, x.root);
  }

  /** Takes the excluded windows out of a frame of the screen. They may have moved since `before` it was read. */
  uncover(frame: RawFrame, before: Snapshot): void {
    const now = this.windows.current();
    const composited = hasCompositor(this.x);
    for (const cover of new Set([...before.excluded, ...now.excluded])) {
      const covered = intersect(cover.rect, frame.bounds);
      if (!covered) continue;
      const beneath = this.compose(covered, now, composited);
      // A compositor adds shadows and panels of its own, so its pixels stand wherever the cover is clear.
      const mask = this.buffers.layer.frame(covered);
      if (composited && cover.depth === ALPHA_DEPTH && readLayer(this.x, this.images, cover, mask)) {
        copyMaskedPixels(beneath, frame, mask);
      } else {
        copyPixels(beneath, frame, covered);
      }
    }
  }

  /** Where something may have changed beneath an excluded window. The screen's own damage misses that. */
  damage(): Rect[] {
    const { layers, excluded } = this.windows.current();
    const covers = excluded.map(({ rect }) => rect);
    const beneath = layers.filter((layer) => !layer.inputOnly && covers.some((rect) => overlaps(rect, layer.rect)));
    for (const [id, watch] of this.watches) {
      if (beneath.some((layer) => layer.id === id)) continue;
      watch.close();
      this.watches.delete(id);
    }
    const pending = beneath.map(({ id, rect, border }) => {
      if (!this.watches.has(id)) this.watches.set(id, new DamageWatch(this.x, id));
      const take = this.watches.get(id)!.take();
      return () => take().map((part) => translate(part, rect.x + border, rect.y + border));
    });
    const drawn = pending.flatMap((take) => take());
    const previous = this.arrangement;
    this.arrangement = JSON.stringify([covers, beneath]);
    if (this.arrangement !== previous) return covers;
    return covers.flatMap((cover) => drawn.flatMap((part) => intersect(part, cover) ?? []));
  }

  close(): void {
    for (const watch of this.watches.values()) watch.close();
    if (this.background) this.x.send(Core.FreePixmap, this.background.pixmap);
    this.x.send(Composite.UnredirectSubwindows, this.x.root);
  }

  private compose(region: Rect, { layers, screen }: Snapshot, composited: boolean): RawFrame {
    const blends = (layer: Layer): boolean => composited && layer.depth === ALPHA_DEPTH;
    const stack = layers
      .filter((layer) => !layer.inputOnly && overlaps(layer.rect, region))
      .map((layer) => ({ layer, shape: askShape(this.x, layer, SHAPE_KIND.bounding) }))
      .map(({ layer, shape }) => ({ layer, parts: shape() }));
    const fills = (parts: Rect[]): boolean => parts.some((part) => containsRect(part, region));
    const floor = stack.findIndex(({ layer, parts }) => !blends(layer) && fills(parts));

    const frame = this.buffers.beneath.frame(region);
    if (floor < 0 && !this.images.read(this.backgroundOf(screen), region, frame.bgra)) frame.bgra.fill(0);
    for (const { layer, parts } of stack.slice(0, floor < 0 ? undefined : floor + 1).reverse()) {
      const bounds = intersect(intersect(layer.rect, region)!, enclose(parts));
      const pixels = bounds && this.buffers.layer.frame(bounds);
      if (!pixels || !readLayer(this.x, this.images, layer, pixels)) continue;
      for (const part of parts) (blends(layer) ? blendPixels : copyPixels)(pixels, frame, part);
    }
    return frame;
  }

  /** The root's background cannot be read, but a window can inherit it, and its pixmap outlives it. */
  private backgroundOf(screen: Rect): number {
    const { x, background } = this;
    if (background && sameRect(background.screen, screen)) return background.pixmap;
    if (background) x.send(Core.FreePixmap, background.pixmap);
    const pixmap = x.newId();
    const attributes = ATTRIBUTE.backgroundPixmap | ATTRIBUTE.overrideRedirect;
    // No other client gets to see the window.
    x.send(Core.GrabServer);
    const window = createWindow(x, screen, WINDOW_CLASS.inputOutput, attributes, [PARENT_RELATIVE, 1]);
    x.send(Core.ConfigureWindow, window, CONFIGURE.stackMode, packWords([STACK_MODE.below]));
    x.send(Core.MapWindow, window);
    x.send(Composite.NameWindowPixmap, window, pixmap);
    x.send(Core.DestroyWindow, window);
    x.send(Core.UngrabServer);
    this.background = { pixmap, screen };
    return pixmap;
  }
}
