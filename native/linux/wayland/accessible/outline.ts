// sway does not say where a popup lies, and a toolkit's guess may be out by whole rows. Its size is known, though, and
// two upright edges that far apart and that long are its own.
import type { RawFrame } from '../../../contract/display.js';
import type { Rect } from '../../../contract/geometry.js';
import { PIXEL_BYTES } from '../../../frames/pixels.js';

/** The least difference in a colour channel that makes an edge. A soft shadow's steps are smaller. */
const CONTRAST = 10;
/** In the app's pixels: a border's thickness, a separator that crosses it, rounded corners, and padding. */
const SLACK = { border: 2, gap: 4, corners: 26, padding: 24 };

/** The place of that size nearest to `guess` that has an outline, other than those `taken`. */
export function findOutline(
  { bounds, bgra }: RawFrame,
  guess: Rect,
  scale: number,
  taken: Rect[] = [],
): Rect | undefined {
  const { width, height } = guess;
  const border = Math.ceil(SLACK.border * scale);
  const isEdge = (x: number, y: number): boolean => {
    if (x <= 0 || x >= bounds.width) return x === 0 || x === bounds.width;
    const at = (y * bounds.width + x) * PIXEL_BYTES;
    for (let channel = at; channel < at + 3; channel++)
      if (Math.abs(bgra[channel]! - bgra[channel - PIXEL_BYTES]!) >= CONTRAST) return true;
    return false;
  };
  const lastRow = (left: number, right: number, from: number, step: number): number => {
    let last = from;
    for (let y = from; y >= 0 && y < bounds.height && Math.abs(y - last) <= SLACK.gap * scale; y += step)
      if (isEdge(left, y) && isEdge(right, y)) last = y;
    return last;
  };

  const shortest = Math.max(height - SLACK.corners * scale, height * 0.6);
  let best: { place: Rect; cost: number } | undefined;
  for (let y = 0; y < bounds.height; y += Math.ceil(shortest / 3)) {
    for (let left = 0; left + width - border <= bounds.width; left++) {
      if (!isEdge(left, y)) continue;
      for (let right = left + width - border; right <= left + width + border; right++) {
        if (!isEdge(right, y)) continue;
        const [top, bottom] = [lastRow(left, right, y, -1), lastRow(left, right, y, 1) + 1];
        if (bottom - top < shortest || bottom - top > height + SLACK.padding * scale) continue;
        const [x, middle] = [bounds.x + Math.round((left + right - width) / 2), bounds.y + (top + bottom) / 2];
        const place = { x, y: Math.round(middle - height / 2), width, height };
        if (taken.some((other) => Math.hypot(other.x - x, other.y - place.y) <= SLACK.padding * scale)) continue;
        const cost = Math.hypot(x - guess.x, place.y - guess.y);
        if (!best || cost < best.cost) best = { place, cost };
      }
    }
  }
  return best?.place;
}
