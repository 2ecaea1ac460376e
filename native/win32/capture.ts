import { setTimeout as sleep } from 'node:timers/promises';
import type { DisplayBackend, PathStatus, RawFrame, WindowHandle } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import { intersect, isEmpty, type Point, type Rect } from '../contract/geometry.js';
import { GDI, user32 as gdiUser32 } from './api/gdi.tables.js';
import { user32 } from './api/windows.tables.js';
import { scoped, scopedAsync, type Own } from './ffi/scope.js';
import { existing, isMirrored, windowRect, windowsAbove, type Hwnd } from './hwnd.js';
import { answers } from './messages.js';
import { stretchOf } from './monitors.js';
import { sessionObstacle } from './obstacles.js';
import { Surface } from './surface.js';
import { frameBounds, isCloaked } from './windows.js';

/** A way to get pixels. A faster one wraps the plain one, and falls back on it. */
export interface Capture extends Pick<DisplayBackend, 'grab' | 'grabWindow'> {
  paths(): PathStatus[];
  close(): void;
}

const RESPONSE_MS = 300;
const PRINT_MS = 2000;
const COLOUR_BITS = 0xffffff;
const BLACK = 0;

/** One colour all over: what a window that draws on the GPU, or not at all, leaves. */
export function isBlank(bgra: Uint8Array, colour?: number): boolean {
  const pixels = new Uint32Array(bgra.buffer, bgra.byteOffset, bgra.length / 4);
  const first = colour ?? pixels[0] ?? 0;
  return pixels.every((pixel) => ((pixel ^ first) & COLOUR_BITS) === 0);
}

function borrowDc(hwnd: Hwnd, dc: number, own: Own): number {
  own({ release: () => gdiUser32.ReleaseDC(hwnd, dc) });
  return dc;
}

/** The pixels of `area` from a device context whose corner lies at `origin`. */
function readArea(dc: number, origin: Point, area: Rect): Uint8Array | undefined {
  return scoped((own) => {
    const surface = own(new Surface(area));
    return surface.copyFrom(dc, area.x - origin.x, area.y - origin.y) ? surface.read() : undefined;
  });
}

function readFrame(dc: number, outer: Rect, bounds: Rect): Uint8Array | undefined {
  const bgra = readArea(dc, outer, bounds);
  return bgra && !isBlank(bgra) ? bgra : undefined;
}

/** Only a compositor keeps what is covered. Without one, those parts come out black or as the cover. */
function readWindowDc(hwnd: Hwnd, outer: Rect, bounds: Rect): Uint8Array | undefined {
  // A mirrored window's device context is mirrored too, and would give its pixels flipped.
  if (isMirrored(hwnd)) return undefined;
  return scoped((own) => {
    const [dc, screen] = [borrowDc(hwnd, gdiUser32.GetWindowDC(hwnd), own), borrowDc(0, gdiUser32.GetDC(0), own)];
    const above = windowsAbove(hwnd).filter((other) => user32.IsWindowVisible(other) && !isCloaked(other));
    for (const covered of above.flatMap((other) => intersect(bounds, frameBounds(other)) ?? [])) {
      const [kept, shown] = [readArea(dc, outer, covered), readArea(screen, { x: 0, y: 0 }, covered)];
      if (!kept || isBlank(kept, BLACK) || (shown && Buffer.compare(kept, shown) === 0)) return undefined;
    }
    return readFrame(dc, outer, bounds);
  });
}

/** Capture through GDI, which works in every session and knows nothing of damage. */
export class GdiCapture implements Capture {
  private surface: Surface | undefined;
  private pixels = new Uint8Array();
  private readonly printing = new Set<Hwnd>();

  grab(region: Rect): RawFrame {
    const surface = this.surfaceFor(region);
    // Without CAPTUREBLT, which makes the pointer flicker: the compositor includes layered windows anyway.
    const copied = scoped((own) => surface.copyFrom(borrowDc(0, gdiUser32.GetDC(0), own), region.x, region.y));
    if (!copied) throw new DesktopError('denied', sessionObstacle() ?? 'Windows refused to copy the screen.');
    if (this.pixels.length < surface.byteLength) this.pixels = new Uint8Array(surface.byteLength);
    return { bounds: region, bgra: surface.read(this.pixels) };
  }

  async grabWindow(handle: WindowHandle): Promise<RawFrame | undefined> {
    const hwnd = existing(handle);
    const [outer, bounds] = [windowRect(hwnd), frameBounds(hwnd)];
    // A stretched window's own pixels are smaller than its bounds, so nothing in them is where it seems.
    if (user32.IsIconic(hwnd) || isEmpty(bounds) || stretchOf(hwnd) !== 1) return undefined;
    const bgra = (await this.print(hwnd, outer, bounds)) ?? readWindowDc(hwnd, outer, bounds);
    return bgra && { bounds, bgra };
  }

  paths(): PathStatus[] {
    return [
      { name: 'capture', using: 'GDI' },
      { name: 'window capture', using: 'PrintWindow' },
      { name: 'damage', using: 'pixel comparison' },
    ];
  }

  close(): void {
    this.surface?.release();
    this.surface = undefined;
  }

  private surfaceFor({ width, height }: Rect): Surface {
    if (this.surface?.size.width !== width || this.surface.size.height !== height) this.close();
    return (this.surface ??= new Surface({ width, height }));
  }

  /** PrintWindow never returns while the app hangs, so a call that is given up keeps its surface until it does. */
  private async print(hwnd: Hwnd, outer: Rect, bounds: Rect): Promise<Uint8Array | undefined> {
    if (this.printing.has(hwnd) || !(await answers(hwnd, RESPONSE_MS))) return undefined;
    this.printing.add(hwnd);
    const printed = scopedAsync(async (own) => {
      own({ release: () => this.printing.delete(hwnd) });
      const { dc } = own(new Surface(outer));
      const done = await gdiUser32.PrintWindow.async(hwnd, dc, GDI.PW_RENDERFULLCONTENT);
      return done ? readFrame(dc, outer, bounds) : undefined;
    });
    return Promise.race([printed, sleep(PRINT_MS, undefined, { ref: false })]);
  }
}
