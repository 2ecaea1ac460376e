import type { Display, Frame } from '../../../native/contract/desktop.js';
import { enclose, inflate, intersect, overlaps, type Rect } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';

export interface Change {
  rect: Rect;
  /** From the start of the burst. */
  ms: number;
  /** The rows around it, as they were just after. Undefined when changes came too fast to keep them all. */
  frame?: Frame;
}

export interface Burst {
  first: Frame;
  last: Frame;
  changes: Change[];
  ms: number;
}

const POLL_MS = 15;
/** Changes this near to each other are one. */
export const NEAR = 24;
/** Enough for the whole of a line of which one letter changed. */
const CONTEXT_ROWS = 32;
const BUDGET_BYTES = 96 * 1024 * 1024;
/** Once a place has changed this often it is kept only now and then, which leaves room for the rest. */
const RESTLESS_CHANGES = 10;
const RESTLESS_INTERVAL_MS = 120;

/** Keeps every change to an area for a while. Reading them is slow, so that comes afterwards. */
export async function recordBurst(
  area: Rect,
  durationMs: number,
  source: { display: Pick<Display, 'changes'>; capture: (region: Rect) => Promise<Frame> },
  deadline: Deadline,
): Promise<Burst> {
  let { version } = await source.display.changes(undefined);
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const first = await source.capture(area);
  const changes: Change[] = [];
  let bytes = 0;
  deadline.progress(0, durationMs, 'Watching');
  while (elapsed() < durationMs) {
    await deadline.sleep(POLL_MS);
    const report = await source.display.changes(version);
    version = report.version;
    const ms = elapsed();
    const rects = report.changes.flatMap(({ rect }) => intersect(rect, area) ?? []);
    for (const rect of cluster(rects)) {
      const earlier = changes.filter((each) => each.frame && overlaps(each.rect, rect));
      const restless = earlier.length >= RESTLESS_CHANGES;
      const due = !restless || ms - earlier.at(-1)!.ms >= RESTLESS_INTERVAL_MS;
      const affordable = bytes < (restless ? (BUDGET_BYTES * ms) / durationMs : BUDGET_BYTES);
      const rows = intersect({ ...inflate(rect, CONTEXT_ROWS), x: area.x, width: area.width }, area)!;
      const frame = due && affordable ? await source.capture(rows) : undefined;
      bytes += frame?.rgba.length ?? 0;
      changes.push({ rect, ms, frame });
    }
  }
  return { first, last: await source.capture(area), changes, ms: elapsed() };
}

/** Joins rectangles that lie near each other. */
export function cluster(rects: readonly Rect[]): Rect[] {
  let clusters: Rect[] = [];
  for (let grown of rects) {
    for (let near = true; near;) {
      const reach = inflate(grown, NEAR);
      const touched = clusters.filter((other) => overlaps(reach, other));
      clusters = clusters.filter((other) => !touched.includes(other));
      grown = enclose([grown, ...touched]);
      near = touched.length > 0;
    }
    clusters.push(grown);
  }
  return clusters;
}
