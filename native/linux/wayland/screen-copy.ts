import type { RawFrame } from '../../contract/display.js';
import { area, enclose, intersect, type Rect, sameRect } from '../../contract/geometry.js';
import { PIXEL_BYTES } from '../../frames/pixels.js';

const MAX_DAMAGE = 64;

/** The desktop's pixels as the compositor last gave them, so that a grab need not wait for a frame. */
export class ScreenCopy {
  frame: RawFrame = { bounds: enclose([]), bgra: new Uint8Array() };
  private damaged: Rect[] = [];
  private scratch = new Uint8Array();

  /** Returns whether it had to start afresh. */
  cover(bounds: Rect): boolean {
    if (sameRect(bounds, this.frame.bounds)) return false;
    this.frame = { bounds, bgra: new Uint8Array(area(bounds) * PIXEL_BYTES) };
    return true;
  }

  /** Copies `region` from a picture that holds it. */
  paint(from: RawFrame, region: Rect): void {
    const visible = intersect(region, this.frame.bounds);
    if (!visible) return;
    copyRegion(from, this.frame, visible);
    this.damaged =
      this.damaged.length < MAX_DAMAGE ? [...this.damaged, visible] : [enclose([...this.damaged, visible])];
  }

  grab(bounds: Rect): RawFrame {
    if (sameRect(bounds, this.frame.bounds)) return this.frame;
    const bytes = area(bounds) * PIXEL_BYTES;
    if (this.scratch.length < bytes) this.scratch = new Uint8Array(bytes);
    const frame = { bounds, bgra: this.scratch.subarray(0, bytes) };
    const visible = intersect(bounds, this.frame.bounds);
    if (visible) copyRegion(this.frame, frame, visible);
    return frame;
  }

  damage(): Rect[] {
    return this.damaged.splice(0);
  }
}

function copyRegion(from: RawFrame, to: RawFrame, { x, y, width, height }: Rect): void {
  const offset = ({ bounds }: RawFrame, row: number): number =>
    ((row - bounds.y) * bounds.width + x - bounds.x) * PIXEL_BYTES;
  for (let row = y; row < y + height; row++) {
    const start = offset(from, row);
    to.bgra.set(from.bgra.subarray(start, start + width * PIXEL_BYTES), offset(to, row));
  }
}
