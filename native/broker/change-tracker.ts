import { randomBytes } from 'node:crypto';
import type { ChangeReport, PixelChange, ScreenVersion } from '../contract/desktop.js';
import type { DisplayBackend, RawFrame } from '../contract/display.js';
import { area, containsRect, enclose, intersect, overlaps, sameRect, union, type Rect } from '../contract/geometry.js';
import { PIXEL_BYTES } from '../frames/pixels.js';
import { bandsOf } from './bands.js';
import { applyPatch, TILE } from './pixel-diff.js';

const HISTORY = 1000;
/** More damaged areas than this are grabbed as one. */
const SEPARATE_GRABS = 24;
/** More changes than this are reported a tile at a time. */
const SEPARATE_CHANGES = 256;
/** For a while after each request the screen is sampled unasked, so that a change's age is known. */
const WARM_MS = 3000;
const WARM_INTERVAL_MS = 40;

interface Sample {
  sequence: number;
  time: number;
  rects: Rect[];
}

/** Knows exactly which pixels changed, and when, by comparing what the system reports as damaged. */
export class ChangeTracker {
  private readonly identity = randomBytes(4).toString('hex');
  private screen: RawFrame | undefined;
  private history: Sample[] = [];
  private sequence = 0;
  private hasDamage = false;
  /** Damage that has been taken from the system, and not yet compared. */
  private unsampled: Rect[] = [];
  private warmUntil = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly source: Pick<DisplayBackend, 'grab' | 'damage'>) {}

  /** `desktop` is the whole virtual desktop. With `only`, changes elsewhere may be left for the next request. */
  changes(desktop: Rect, since: ScreenVersion | undefined, only?: Rect): ChangeReport {
    this.sample(desktop, only);
    this.keepWarm(desktop);
    const version = `${this.identity}:${this.sequence}`;
    if (since === undefined || since === version) return { version, changes: [] };

    const [identity, text] = since.split(':');
    const known = identity === this.identity ? Number(text) : -1;
    const now = performance.now();
    const samples = this.history.filter((sample) => sample.sequence > known);
    const changes = samples.flatMap(({ rects, time }) => rects.map((rect) => ({ rect, ageMs: now - time })));
    const oldest = samples[0];
    const forgotten = oldest && oldest.sequence !== known + 1 ? [{ rect: desktop, ageMs: now - oldest.time }] : [];
    return { version, changes: [...forgotten, ...(changes.length > SEPARATE_CHANGES ? byTile(changes) : changes)] };
  }

  /** Takes in pixels that are handed out, so that it counts as a change if they then go back to what they were. */
  see(frame: RawFrame): void {
    if (!this.screen || !containsRect(this.screen.bounds, frame.bounds)) return;
    const damage = this.takeDamage();
    this.unsampled = damage && damage.length > SEPARATE_GRABS ? [enclose(damage)] : (damage ?? []);
    if (damage && !damage.some((rect) => overlaps(rect, frame.bounds))) return;
    const rects = applyPatch(this.screen, frame);
    if (rects.length > 0) this.record(rects);
  }

  private takeDamage(): Rect[] | undefined {
    const earlier = this.unsampled.splice(0);
    return this.source.damage()?.concat(earlier);
  }

  private sample(desktop: Rect, only?: Rect): void {
    const damage = this.takeDamage();
    this.hasDamage = damage !== undefined;
    if (!this.screen || !sameRect(this.screen.bounds, desktop)) {
      const bgra = new Uint8Array(area(desktop) * PIXEL_BYTES);
      for (const band of bandsOf(desktop)) {
        const pixels = this.source.grab(band).bgra.subarray(0, area(band) * PIXEL_BYTES);
        bgra.set(pixels, (band.y - desktop.y) * desktop.width * PIXEL_BYTES);
      }
      this.screen = { bounds: desktop, bgra };
      return this.record([desktop]);
    }
    const screen = this.screen;
    const suspects = damage ?? [only ?? desktop];
    // If a grab fails, the damage that was taken is lost, so the next sample starts afresh.
    this.screen = undefined;
    const rects = (suspects.length > SEPARATE_GRABS ? [enclose(suspects)] : suspects)
      .flatMap((suspect) => intersect(suspect, desktop) ?? [])
      .flatMap(bandsOf)
      .flatMap((region) => applyPatch(screen, this.source.grab(region)));
    this.screen = screen;
    if (rects.length > 0) this.record(rects);
  }

  private record(rects: Rect[]): void {
    this.history.push({ sequence: ++this.sequence, time: performance.now(), rects });
    if (this.history.length > HISTORY) this.history = this.history.slice(HISTORY / 2);
  }

  private keepWarm(desktop: Rect): void {
    this.warmUntil = performance.now() + WARM_MS;
    if (this.timer || !this.hasDamage) return;
    const stop = (): void => {
      clearInterval(this.timer);
      this.timer = undefined;
    };
    this.timer = setInterval(() => {
      if (performance.now() > this.warmUntil || !this.hasDamage) return stop();
      try {
        this.sample(this.screen?.bounds ?? desktop);
      } catch {
        // The next request meets the same failure, and has someone to report it to.
        stop();
      }
    }, WARM_INTERVAL_MS).unref();
  }
}

function byTile(changes: readonly PixelChange[]): PixelChange[] {
  const tiles = new Map<string, PixelChange>();
  for (const { rect, ageMs } of changes) {
    const key = [rect.x, rect.y, rect.width, rect.height].map((each) => Math.floor(each / TILE)).join();
    const earlier = tiles.get(key);
    tiles.set(key, { rect: earlier ? union(earlier.rect, rect) : rect, ageMs });
  }
  return [...tiles.values()];
}
