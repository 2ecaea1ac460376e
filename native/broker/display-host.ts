import type { Display, Frame, InputGuard, InputResult } from '../contract/desktop.js';
import type {
  DisplayBackend,
  Programs,
  RawFrame,
  SavedClipboard,
  Selection,
  WindowSystem,
} from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import { digestsOf, type FrameDigests } from '../frames/frame-digest.js';
import { enclose, intersect, overlaps, type Rect } from '../contract/geometry.js';
import type { InputEvent } from '../contract/input.js';
import { COLOUR, pixelsOf, swapRedAndBlue } from '../frames/pixels.js';
import { encodePng } from '../frames/png.js';
import { ChangeTracker } from './change-tracker.js';
import { HeldInput } from './held-input.js';

/** What both platforms share in the capture and input broker, on top of a back end. */
export class DisplayHost implements Omit<Display, keyof WindowSystem | keyof Programs> {
  private readonly tracker: ChangeTracker;
  private readonly held = new HeldInput();
  /** What to put back, should the service die while it has borrowed a selection. */
  private readonly loans = new Map<Selection, SavedClipboard>();
  private sending: Promise<unknown> = Promise.resolve();

  constructor(private readonly backend: DisplayBackend) {
    this.tracker = new ChangeTracker(backend);
  }

  async capture(region: Rect): Promise<Frame> {
    return toFrame(this.grab(region, await this.desktop()));
  }

  async capturePng(region: Rect): Promise<{ bounds: Rect; png: Uint8Array }> {
    const raw = this.grab(region, await this.desktop());
    return { bounds: raw.bounds, png: await encodePng(raw) };
  }

  async digests(region: Rect): Promise<FrameDigests> {
    return digestsOf(this.grab(region, await this.desktop()));
  }

  private grab(region: Rect, desktop: Rect): RawFrame {
    const visible = intersect(region, desktop);
    if (!visible) throw new DesktopError('invalid_argument', 'That region lies off the screen.');
    const raw = this.backend.grab(visible);
    this.tracker.see(raw);
    return raw;
  }

  async captureWindow(handle: string): Promise<Frame | undefined> {
    const raw = await this.backend.grabWindow(handle);
    return raw && toFrame(raw);
  }

  async changes(since: string | undefined): ReturnType<Display['changes']> {
    if (this.backend.blind) return { version: 'unseen', changes: [] };
    return this.tracker.changes(await this.desktop(), since);
  }

  /** One request at a time, so that a release cannot overtake the press of a call that was cancelled. */
  input(events: InputEvent[], guard: InputGuard): Promise<InputResult> {
    const send = async (): Promise<InputResult> => {
      const failed = await this.check(guard);
      if (!failed) await this.backend.send(events);
      return failed ?? 'sent';
    };
    const result = this.sending.then(() => this.held.track(events, send));
    this.sending = result.catch(() => undefined);
    return result;
  }

  lendClipboard(text: string, saved: SavedClipboard, selection: Selection): Promise<void> {
    this.loans.set(selection, saved);
    return this.backend.writeClipboard(text, selection);
  }

  async restoreClipboard(saved: SavedClipboard, selection: Selection = 'clipboard'): Promise<void> {
    await this.backend.restoreClipboard(saved, selection);
    this.loans.delete(selection);
  }

  async close(): Promise<void> {
    try {
      await this.sending;
      const releases = this.held.releases();
      if (releases.length > 0) await this.backend.send(releases);
      for (const [selection, saved] of this.loans) await this.restoreClipboard(saved, selection);
    } finally {
      await this.backend.close();
    }
  }

  private async check({ focus, under, unchanged }: InputGuard): Promise<keyof InputGuard | undefined> {
    if (focus !== undefined && (await this.backend.focusedWindow()) !== focus) return 'focus';
    if (under && (await this.backend.windowAt(under.point)) !== under.window) return 'under';
    if (!unchanged || this.backend.blind) return undefined;
    const { changes } = this.tracker.changes(await this.desktop(), unchanged.since, unchanged.region);
    return changes.some(({ rect }) => overlaps(rect, unchanged.region)) ? 'unchanged' : undefined;
  }

  private async desktop(): Promise<Rect> {
    await this.backend.catchUp?.();
    return enclose((await this.backend.monitors()).map((monitor) => monitor.bounds));
  }
}

function toFrame({ bounds, bgra }: RawFrame): Frame {
  const source = pixelsOf(bgra, bounds.width * bounds.height);
  const rgba = Buffer.allocUnsafeSlow(source.byteLength);
  const target = pixelsOf(rgba, source.length);
  for (let index = 0; index < source.length; index++) target[index] = ~COLOUR | swapRedAndBlue(source[index]!);
  return { bounds, rgba };
}
