import type { Point } from '../../../native/contract/geometry.js';
import type { Args } from './args.js';

/** The arguments with every point in them moved: `x`, `y`, then `to_x`, `to_y` and `via`. */
export function mapPoints(args: Args, move: (point: Point) => Point): Args {
  const moved = { ...args };
  for (const [xKey, yKey] of [
    ['x', 'y'],
    ['to_x', 'to_y'],
  ] as const) {
    if (args[xKey] === undefined || args[yKey] === undefined) continue;
    const { x, y } = move({ x: Number(args[xKey]), y: Number(args[yKey]) });
    Object.assign(moved, { [xKey]: x, [yKey]: y });
  }
  if (Array.isArray(args.via)) moved.via = (args.via as Args[]).map((point) => mapPoints(point, move));
  return moved;
}

/** Turns points that count from `origin` into screen pixels. */
export function fromOrigin(args: Args, origin: Point): Args {
  return mapPoints(args, ({ x, y }) => ({ x: x + origin.x, y: y + origin.y }));
}
