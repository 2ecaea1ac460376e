import type { Monitor } from '../../../contract/display.js';
import { area, bottom, right, subtract, type Point, type Rect } from '../../../contract/geometry.js';
import { GDI, gdi32 as plainGdi32, user32 as gdiUser32 } from '../../api/gdi.tables.js';
import { LWA, user32 as windows, WS } from '../../api/windows.tables.js';
import type { Hwnd } from '../../hwnd.js';
import { bitmapInfo } from '../../surface.js';
import { refusal } from '../../system-error.js';
import { gdi32, user32, WIN } from '../api/desktop.tables.js';
import { pumpMessages } from '../win-events.js';

/** A row's length in bytes is no power of two, so that a driver has to pad it. */
const SIZE = { width: 50, height: 20 };
/** Room for the border that Windows 10 draws around a window that is being captured. */
const GAP = 5;
const OPAQUE = 255;
/** Clicks pass through it, it takes no focus, and Deskhand does not list it. */
const STYLE = WS.EX_TOPMOST | WS.EX_NOACTIVATE | WS.EX_LAYERED | WS.EX_TRANSPARENT;

/**
 * At the far end of the taskbar, since a card over an app's window could pass for the effect of an action.
 * Without a taskbar, in the bottom right corner.
 */
export function placeOn({ bounds, workArea }: Monitor, slot: number): Point {
  const [width, height] = [SIZE.width + 2 * GAP, SIZE.height + 2 * GAP];
  const bar = subtract(bounds, [workArea]).find((rect) => rect.width >= width && rect.height >= height) ?? bounds;
  const [across, down] = bar.width >= bar.height ? [slot + 1, 1] : [1, slot + 1];
  return { x: right(bar) - across * width + GAP, y: bottom(bar) - down * height + GAP };
}

/** A small window with known pixels. It is hidden until it is painted. */
export class TestCard {
  readonly hwnd: Hwnd;
  readonly bounds: Rect;

  constructor({ x, y }: Point) {
    this.bounds = { x, y, ...SIZE };
    const { width, height } = SIZE;
    this.hwnd = windows.CreateWindowExW(STYLE, 'Static', null, WIN.WS_POPUP, x, y, width, height, 0, 0, 0, null);
    if (!this.hwnd) throw refusal('create a window');
    user32.SetLayeredWindowAttributes(this.hwnd, 0, OPAQUE, LWA.ALPHA);
  }

  /** Every pixel and channel differs from its neighbours, and each `shade` from the others. Returns the pixels. */
  paint(shade: number): Uint8Array {
    const { width, height } = SIZE;
    const pixels = Uint32Array.from({ length: area(SIZE) }, (_, at) => {
      const [red, green] = [(at % width) * 5, Math.floor(at / width) * 8];
      return (red << 16) | (green << 8) | (shade & 0xff);
    });
    const bgra = new Uint8Array(pixels.buffer);
    user32.ShowWindow(this.hwnd, WIN.SW_SHOWNOACTIVATE);
    pumpMessages();
    const dc = gdiUser32.GetDC(this.hwnd);
    gdi32.SetDIBitsToDevice(dc, 0, 0, width, height, 0, 0, 0, height, bgra, bitmapInfo(SIZE), GDI.DIB_RGB_COLORS);
    plainGdi32.GdiFlush();
    gdiUser32.ReleaseDC(this.hwnd, dc);
    pumpMessages();
    return bgra;
  }

  release(): void {
    windows.DestroyWindow(this.hwnd);
  }
}
