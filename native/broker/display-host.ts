import type { Display, Frame, InputGuard, InputResult, PictureRequest, ScreenPicture } from '../contract/desktop.js';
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
import { ChangeTracker } from './change-tracker.js';
import { HeldInput } from './held-input.js';
import { Pictures } from './pictures.js';

/** What both platforms share in the capture and input broker, on top of a back end. */
export class DisplayHost implements Omit<Display, keyof WindowSystem | keyof Programs> {
  private readonly tracker: ChangeTracker;
  private readonly pictures = new Pictures((region) => this.grab(region));
  private readonly held = new HeldInput();
  /** What to put back, should the service die while it has borrowed a selection. */
  private readonly loans = new Map<Selection, SavedClipboard>();
  private sending: Promise<unknown> = Promise.resolve();

  constructor(private readonly backend: DisplayBackend) {
    this.tracker = new ChangeTracker(backend);
  }

  async capture(region: Rect): Promise<Frame> {
    return toFrame(this.grab(await this.visible(region)));
  }

  async picture(request: PictureRequest): Promise<ScreenPicture> {
    return this.pictures.take({ ...request, region: await this.visible(request.region) });
  }

  original(ticket: string): Promise<Uint8Array> {
    return this.pictures.original(ticket);
  }

  async digests(region: Rect): Promise<FrameDigests> {
    return digestsOf(this.grab(await this.visible(region)));
  }

  private async visible(region: Rect): Promise<Rect> {
    const visible = intersect(region, await this.desktop());
    if (!visible) throw new DesktopError('invalid_argument', 'That region lies off the screen.');
    return visible;
  }

  private grab(region: Rect): RawFrame {
    const raw = this.backend.grab(region);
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
      if (failed) return failed;
      if (guard.under) await this.backend.confirmReach?.(guard.under.point, guard.under.window);
      if (events.length > 0) await this.backend.send(events);
      return 'sent';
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
