import type { RawFrame } from '../contract/display.js';
import { bottom, right, union, type Rect } from '../contract/geometry.js';
import { COLOUR, PIXEL_BYTES, pixelsOf } from '../frames/pixels.js';

export const TILE = 64;

/** Copies `patch` into `screen`, and returns tight rectangles around every pixel that this changed. */
export function applyPatch(screen: RawFrame, patch: RawFrame): Rect[] {
  const { x, y, width, height } = patch.bounds;
  const known = pixelsOf(screen.bgra, screen.bounds.width * screen.bounds.height);
  const fresh = pixelsOf(patch.bgra, width * height);
  const knownBytes = Buffer.from(known.buffer, known.byteOffset, known.byteLength);
  const freshBytes = Buffer.from(fresh.buffer, fresh.byteOffset, fresh.byteLength);
  const changes: Rect[] = [];

  for (let band = 0; band < height; band += TILE) {
    const tiles: (Rect | undefined)[] = [];
    for (let row = band; row < Math.min(height, band + TILE); row++) {
      const from = row * width;
      const to = (y - screen.bounds.y + row) * screen.bounds.width + x - screen.bounds.x;
      const freshRow = [from * PIXEL_BYTES, (from + width) * PIXEL_BYTES] as const;
      if (freshBytes.compare(knownBytes, to * PIXEL_BYTES, (to + width) * PIXEL_BYTES, ...freshRow) === 0) continue;
      for (let start = 0; start < width; start += TILE) {
        let first = start;
        let last = Math.min(width, start + TILE) - 1;
        while (first <= last && ((fresh[from + first]! ^ known[to + first]!) & COLOUR) === 0) first++;
        if (first > last) continue;
        while (((fresh[from + last]! ^ known[to + last]!) & COLOUR) === 0) last--;
        const tile = (tiles[start / TILE] ??= { x: x + first, y: y + row, width: 0, height: 0 });
        const end = Math.max(right(tile), x + last + 1);
        tile.x = Math.min(tile.x, x + first);
        tile.width = end - tile.x;
        tile.height = y + row + 1 - tile.y;
      }
      freshBytes.copy(knownBytes, to * PIXEL_BYTES, ...freshRow);
    }
    for (const run of joinRuns(tiles)) joinBelow(changes, run);
  }
  return changes;
}

function joinRuns(tiles: readonly (Rect | undefined)[]): Rect[] {
  const runs: Rect[] = [];
  for (const tile of tiles) {
    if (!tile) continue;
    const last = runs.at(-1);
    if (last && right(last) === tile.x && last.y === tile.y && last.height === tile.height) last.width += tile.width;
    else runs.push(tile);
  }
  return runs;
}

function joinBelow(changes: Rect[], run: Rect): void {
  const above = changes.findLastIndex((each) => bottom(each) === run.y && each.x === run.x && each.width === run.width);
  if (above < 0) changes.push(run);
  else changes[above] = union(changes[above]!, run);
}
