import type { Frame } from '../../../native/contract/desktop.js';
import { center, containsPoint, inflate, intersect, type Point, type Rect } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import { crop } from '../imaging/bitmap.js';
import type { Reader } from '../ocr/reader.js';
import type { Layout } from './layout/index.js';
import { needsReading, type ReadLine, withContent } from './text-lines.js';

/** What one tile of an image shows, from the tile's own corner. */
export interface Tile {
  origin: Point;
  layout: Layout;
  lines: ReadLine[];
  /** Tiles overlap, so only one reports each rectangle. Whether it is this one, in the frame's coordinates. */
  owns: (bounds: Rect) => boolean;
}

/** An image larger than a 4K screen is read in strips, to bound the memory that it takes. */
const TILE_PIXELS = 3840 * 2400;
const TILE_OVERLAP = 120;

/** Reads an image that belongs to no window. Nothing of it is stored. */
export async function readFrame(
  frame: Frame,
  reader: Reader,
  deadline: Deadline,
): Promise<{ tiles: Tile[]; note?: string }> {
  const { bounds } = frame;
  const step = Math.max(2 * TILE_OVERLAP, Math.floor(TILE_PIXELS / bounds.width));
  const tiles: Tile[] = [];
  for (let top = 0; top < bounds.height && bounds.width > 0; top += step) {
    const own = { ...bounds, y: bounds.y + top, height: step };
    const region = intersect(inflate(own, TILE_OVERLAP), bounds)!;
    const { rgba } = step >= bounds.height ? frame : crop(frame, region);
    const patch = { bounds: { ...region, x: 0, y: 0 }, rgba };
    const { layout, inks } = (await reader.layout({ size: patch.bounds, patches: [patch] }, deadline))!;
    const unread = new Map(layout.lines.filter(needsReading).map(({ hash }) => [hash, inks.get(hash)!]));
    const note = await reader.read(unread, deadline);
    const failure = note && reader.status().fallback;
    if (failure) throw new ToolError('unsupported', failure);
    const lines = withContent(layout.lines, reader.readings);
    tiles.push({ origin: region, layout, lines, owns: (rect) => containsPoint(own, center(rect)) });
    if (note) return { tiles, note };
  }
  return { tiles };
}
