import type { DisplayBackend, RawFrame } from '../../contract/display.js';
import { overlaps, sameRect, type Rect } from '../../contract/geometry.js';
import { isBlank } from '../capture.js';
import { explain } from './answers.js';
import { duplicateMonitors, type Duplication } from './duplication.js';
import { compose, sameColours } from './pixels.js';
import type { Trust } from './trust.js';

export interface CompositorParts {
  trust: Trust;
  plain: Pick<DisplayBackend, 'grab'>;
  monitors(): Rect[];
  maySleep(): boolean;
  /** In milliseconds. */
  now(): number;
}

interface Watched {
  duplication: Duplication;
  /** The count of frames when damage was last reported. */
  reported?: number;
  /** The plain path's pixels at the last audit, and the count of frames then. */
  audited?: { time: number; frames: number; bgra: Uint8Array };
  /** The frame count when the screen last changed and no frame came. */
  missed?: number;
  /** Whether its frames have the plain path's pixels. Those of an HDR monitor do not. */
  exact: boolean;
}

/** How often what the compositor says is compared with the plain path, while it is being asked. */
export const AUDIT_MS = 5000;
export const RETRY_MS = { first: 500, longest: 30_000 };
/** A duplication makes the compositor copy every frame, which costs power. */
const IDLE_MS = 120_000;

/** What Desktop Duplication knows of the screen. Every answer is undefined when the plain path must be asked. */
export class Compositor {
  private screens: Watched[] = [];
  private failure: { reason: string; waitMs: number; retryAt: number } | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly parts: CompositorParts) {}

  get trouble(): string | undefined {
    if (this.failure) return this.failure.reason;
    const silent = this.screens.some(({ missed, duplication }) => missed === duplication.frames);
    return silent ? 'It missed a change, and has sent no frame since.' : undefined;
  }

  /** Why frames come from the plain path although damage does not. */
  get inexact(): string | undefined {
    if (this.screens.every(({ exact }) => exact) && (this.screens.length === 0 || this.pointerApart)) return undefined;
    return "Its frames have not been seen to equal GDI's, as with HDR or a pointer drawn in software.";
  }

  /** Whole monitors, because the compositor's own rectangles can be too small. */
  damage(): Rect[] | undefined {
    const live = this.refresh();
    const changed = this.screens.filter(({ duplication, reported }) => duplication.frames !== reported);
    // After "unknown" the caller may have looked at only a part of the screen, so all of it is reported next.
    for (const screen of this.screens) screen.reported = live ? screen.duplication.frames : undefined;
    return live ? changed.map(({ duplication }) => duplication.bounds) : undefined;
  }

  grab(region: Rect): RawFrame | undefined {
    if (!this.refresh() || !this.pointerApart) return undefined;
    const screens = this.screens.filter(({ duplication }) => overlaps(duplication.bounds, region));
    if (!screens.every(({ exact }) => exact)) return undefined;
    const frames = this.attempt(() => screens.flatMap(({ duplication }) => duplication.frame() ?? []));
    if (frames?.length !== screens.length) return undefined;
    return frames.find(({ bounds }) => sameRect(bounds, region)) ?? compose(region, frames);
  }

  close(): void {
    clearTimeout(this.idle);
    this.idle = undefined;
    for (const { duplication } of this.screens.splice(0)) duplication.release();
  }

  private get pointerApart(): boolean {
    return this.screens.some(({ duplication }) => duplication.pointerApart);
  }

  /** Takes new frames, and says whether the lack of one means that nothing has changed. */
  private refresh(): boolean {
    const { parts } = this;
    if (!parts.trust.granted || parts.now() < (this.failure?.retryAt ?? -Infinity)) return false;
    if (parts.maySleep()) {
      // A display takes a while to wake, and the first frame of a new duplication shows that it has.
      this.close();
      return false;
    }
    const live = this.attempt(() => {
      this.follow(parts.monitors());
      for (const screen of this.screens) {
        screen.duplication.poll();
        if (screen.duplication.frames > 0 && parts.now() - (screen.audited?.time ?? -Infinity) >= AUDIT_MS) {
          this.audit(screen);
        }
      }
      this.failure = undefined;
      (this.idle ??= setTimeout(() => this.close(), IDLE_MS).unref()).refresh();
      return this.screens.every(({ duplication: { frames }, missed }) => frames > 0 && frames !== missed);
    });
    return live === true && this.screens.length > 0;
  }

  private follow(monitors: Rect[]): void {
    const known = this.screens.map(({ duplication }) => duplication.bounds);
    if (known.length === monitors.length && known.every((bounds, at) => sameRect(bounds, monitors[at]!))) return;
    this.close();
    this.screens = duplicateMonitors(monitors).map((duplication) => ({ duplication, exact: false }));
  }

  private audit(screen: Watched): void {
    const { duplication, audited } = screen;
    const { frames } = duplication;
    const bgra = new Uint8Array(this.parts.plain.grab(duplication.bounds).bgra);
    duplication.poll();
    screen.audited = { time: this.parts.now(), frames, bgra };
    // The screen is moving, so the two cannot be compared.
    if (duplication.frames !== frames) return;
    const frame = duplication.frame();
    const same = frame !== undefined && sameColours(frame.bgra, bgra);
    const changed = audited?.frames === frames && !sameColours(audited.bgra, bgra);
    if (changed || (screen.exact && !same)) screen.missed = frames;
    // A blank screen matches at any rotation, so it does not prove that frames are exact.
    screen.exact = same && (screen.exact || !isBlank(bgra));
  }

  /** A lock screen, a change of mode and a Remote Desktop connection each end a duplication for good. */
  private attempt<T>(work: () => T): T | undefined {
    try {
      return this.parts.trust.guard(work);
    } catch (error) {
      this.close();
      const waitMs = this.failure ? Math.min(2 * this.failure.waitMs, RETRY_MS.longest) : RETRY_MS.first;
      this.failure = { reason: explain(error), waitMs, retryAt: this.parts.now() + waitMs };
      return undefined;
    }
  }
}
