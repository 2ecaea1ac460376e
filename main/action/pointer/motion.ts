import type { Point } from '../../../native/contract/geometry.js';
import type { Sight } from '../target/sight.js';

const FRAME_MS = 8;
const GLIDE_BASE_MS = 140;
const GLIDE_MS_PER_DOUBLING = 45;
/** How far a glide bows from the straight line, as a share of its length. */
const BOW = 0.08;

const between = (a: Point, b: Point, share: number): Point => ({
  x: Math.round(a.x + (b.x - a.x) * share),
  y: Math.round(a.y + (b.y - a.y) * share),
});

/** Evenly spaced points along a path, after its start. Every corner is one of them. */
export function along(path: readonly Point[], steps: number): Point[] {
  const legs = path.slice(1).map((to, index) => ({ from: path[index]!, to }));
  const lengthOf = ({ from, to }: { from: Point; to: Point }): number => Math.hypot(to.x - from.x, to.y - from.y);
  const total = legs.reduce((sum, leg) => sum + lengthOf(leg), 0) || 1;
  return legs.flatMap((leg) => {
    const count = Math.max(1, Math.round((steps * lengthOf(leg)) / total));
    return Array.from({ length: count }, (_, index) => between(leg.from, leg.to, (index + 1) / count));
  });
}

/** Moves the pointer through the points, spread over a time. Apps need that pace to take it for a hand's move. */
export async function travel(sight: Sight, points: readonly Point[], durationMs: number): Promise<void> {
  for (const point of points) {
    await sight.display.input([{ type: 'move', ...point }], {});
    await sight.deadline.sleep(Math.max(FRAME_MS / 2, durationMs / points.length));
  }
}

export const stepsIn = (durationMs: number): number => Math.max(1, Math.round(durationMs / FRAME_MS));

/** A visible, eased and slightly bowed move, which a person can follow. */
export async function glide(sight: Sight, to: Point): Promise<void> {
  const from = await sight.display.pointer();
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length < 2) return;
  const durationMs = GLIDE_BASE_MS + GLIDE_MS_PER_DOUBLING * Math.log2(1 + length / 20);
  const steps = stepsIn(durationMs);
  const points = Array.from({ length: steps }, (_, index) => {
    const time = (index + 1) / steps;
    const share = time * time * (3 - 2 * time);
    const { x, y } = between(from, to, share);
    const bow = BOW * Math.sin(Math.PI * share);
    return { x: Math.round(x - (to.y - from.y) * bow), y: Math.round(y + (to.x - from.x) * bow) };
  });
  await travel(sight, points, durationMs);
}
