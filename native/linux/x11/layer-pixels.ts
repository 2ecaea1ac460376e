import type { RawFrame } from '../../contract/display.js';
import { area, intersect, translate, type Rect } from '../../contract/geometry.js';
import { PIXEL_BYTES, pixelsOf } from '../../frames/pixels.js';
import type { Images } from './images.js';
import type { Layer } from './window-tree.js';
import type { Connection } from './xcb/connection.js';
import { Composite, Core } from './xcb/protocol.js';

const ALPHA_SHIFT = 24;
const CHANNEL_BITS = 8;
const OPAQUE = 0xff;

/** A buffer that is used again, since a fresh one costs several times what filling it does. */
export class FrameBuffer {
  private bytes = new Uint8Array(0);

  frame(bounds: Rect): RawFrame {
    const length = area(bounds) * PIXEL_BYTES;
    if (this.bytes.length < length) this.bytes = new Uint8Array(length);
    return { bounds, bgra: this.bytes.subarray(0, length) };
  }
}

/** Fills the frame from the off-screen pixmap of a redirected layer. False when it has none, or has shrunk. */
export function readLayer(x: Connection, images: Images, layer: Layer, frame: RawFrame): boolean {
  const pixmap = x.newId();
  x.send(Composite.NameWindowPixmap, layer.id, pixmap);
  const read = images.read(pixmap, translate(frame.bounds, -layer.rect.x, -layer.rect.y), frame.bgra);
  x.send(Core.FreePixmap, pixmap);
  return read;
}

/** Returns what gives the frame's pixels in one row of `part`, which lies inside it. */
function rowsOf({ bounds, bgra }: RawFrame, part: Rect): (row: number) => Int32Array {
  const pixels = pixelsOf(bgra, area(bounds));
  return (row) => {
    const start = (part.y + row - bounds.y) * bounds.width + part.x - bounds.x;
    return pixels.subarray(start, start + part.width);
  };
}

/** Visits each row of `part` that all the frames hold. */
function eachRow(frames: RawFrame[], part: Rect, visit: (...rows: Int32Array[]) => void): void {
  const shared = frames.reduce<Rect | undefined>((rect, { bounds }) => rect && intersect(rect, bounds), part);
  if (!shared) return;
  const rows = frames.map((frame) => rowsOf(frame, shared));
  for (let row = 0; row < shared.height; row++) visit(...rows.map((rowAt) => rowAt(row)));
}

export function copyPixels(from: RawFrame, to: RawFrame, part: Rect): void {
  eachRow([from, to], part, (source, target) => target.set(source));
}

/** Copies only where `mask` is not fully transparent. */
export function copyMaskedPixels(from: RawFrame, to: RawFrame, mask: RawFrame): void {
  eachRow([from, to, mask], mask.bounds, (source, target, cover) => {
    for (let at = 0; at < cover.length; at++) if (cover[at]! >>> ALPHA_SHIFT !== 0) target[at] = source[at]!;
  });
}

/** Lays pixels with premultiplied alpha over others, as a compositor does. */
export function blendPixels(from: RawFrame, to: RawFrame, part: Rect): void {
  eachRow([from, to], part, (source, target) => {
    for (let at = 0; at < source.length; at++) {
      const through = OPAQUE - (source[at]! >>> ALPHA_SHIFT);
      if (through === 0) target[at] = source[at]!;
      else if (through < OPAQUE) target[at] = blend(source[at]!, target[at]!, through / OPAQUE);
    }
  });
}

function blend(over: number, under: number, through: number): number {
  let pixel = 0;
  for (let shift = 0; shift < ALPHA_SHIFT; shift += CHANNEL_BITS) {
    const channel = ((over >> shift) & OPAQUE) + Math.round(((under >> shift) & OPAQUE) * through);
    pixel |= Math.min(OPAQUE, channel) << shift;
  }
  return pixel;
}
