import type { Frame } from '../../../native/contract/desktop.js';
import {
  area,
  enclose,
  intersect,
  overlaps,
  type Rect,
  sameRect,
  type Size,
} from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { paste } from '../imaging/bitmap.js';
import { BLACK, fill } from '../pictures.js';
import { bandDigest, bandsOf, digest, type FrameDigests } from '../../../native/frames/frame-digest.js';
import type { Reader } from '../ocr/reader.js';
import type { InkedLayout } from './layout/index.js';

const MAX_PENDING_CHANGES = 64;
/** For a larger area the digest is fetched first, and the pixels only if that is not in the cache. */
const LARGE_CAPTURE = 250_000;

/** Where a sheet's pixels come from. */
export interface PixelSource {
  /** The frame may be clipped to the screen, and belongs to the caller. */
  capture(region: Rect): Promise<Frame>;
  /** Undefined where the broker cannot hash the pixels for us. */
  digests?: (region: Rect) => Promise<FrameDigests>;
  /** Where the pixels are another window's. They are blanked. */
  holes: Rect[];
  /** Whether these pixels can change without the screen changing. */
  hidden: boolean;
}

/**
 * One area of the screen, kept up to date by capturing only what changed. It is hashed in bands, so that its
 * digest is as cheap to renew, and the worker is sent only the bands that it lacks.
 */
export class Sheet {
  /** The part of the area that is on the screen. */
  bounds: Rect = enclose([]);
  digest = '';
  private bands: string[] = [];
  /** The pixels behind `bands`, if they are at hand. */
  private frame: Frame | undefined;
  private source: PixelSource | undefined;
  private placing = '';
  /** Undefined when anything may have changed. */
  private changes: Rect[] | undefined;
  private sent: { digest: string; size: Size; bands: string[] } | undefined;

  invalidate(changed: readonly Rect[] | undefined): void {
    if (!changed || !this.changes) this.changes = undefined;
    else this.changes.push(...changed);
    if (this.changes && this.changes.length > MAX_PENDING_CHANGES) this.changes = [enclose(this.changes)];
  }

  /** Gives the memory back. */
  release(): void {
    this.frame = this.source = undefined;
  }

  async refresh(place: Rect, source: PixelSource): Promise<void> {
    const placing = JSON.stringify([place, source.holes, source.hidden]);
    const changes = placing === this.placing && !source.hidden ? this.changes : undefined;
    const changed = changes && enclose(changes.flatMap((rect) => intersect(rect, this.bounds) ?? []));
    this.changes = [];
    this.source = source;
    if (changed?.width === 0) return;
    const held = changed && !sameRect(changed, this.bounds) ? this.frame : undefined;
    const stale = held ? changed! : place;
    // If the capture fails, the next refresh must capture everything.
    this.placing = '';
    if (source.digests && area(stale) > LARGE_CAPTURE) this.adopt(await source.digests(place), undefined);
    else await this.capture(stale, held);
    this.placing = placing;
  }

  /** Has the worker find what is drawn, relative to the sheet's corner. If the screen changed, so does `digest`. */
  async layOut(reader: Reader, deadline: Deadline): Promise<InkedLayout> {
    const { rgba } = this.frame ?? (await this.capture(this.bounds, undefined));
    const { sent, bands, digest: keepAs } = this;
    const { width, height } = this.bounds;
    const frame = { bounds: { x: 0, y: 0, width, height }, rgba };
    const size = { width, height };
    this.sent = { digest: keepAs, size, bands };
    if (sent?.size.width === width && sent.size.height === height) {
      const patches = bandsOf(frame).filter((_, at) => bands[at] !== sent.bands[at]);
      const found = await reader.layout({ size, patches, base: sent.digest, keepAs }, deadline);
      if (found) return found;
    }
    return (await reader.layout({ size, patches: [frame], keepAs }, deadline))!;
  }

  private async capture(region: Rect, into: Frame | undefined): Promise<Frame> {
    const source = this.source!;
    const fresh = await source.capture(region);
    for (const hole of source.holes) fill(fresh, hole, BLACK);
    if (into) paste(into, fresh);
    const frame = into ?? fresh;
    const bands = bandsOf(frame).map((band, index) =>
      overlaps(band.bounds, fresh.bounds) ? bandDigest(frame, index) : this.bands[index]!,
    );
    this.adopt({ bounds: frame.bounds, bands }, frame);
    return frame;
  }

  private adopt({ bounds, bands }: FrameDigests, frame: Frame | undefined): void {
    this.bounds = bounds;
    this.bands = bands;
    this.frame = frame;
    this.digest = digest(`${bounds.width} `, ...bands);
  }
}
