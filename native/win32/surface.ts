import { DesktopError } from '../contract/errors.js';
import type { Size } from '../contract/geometry.js';
import { BITMAPINFOHEADER, GDI, gdi32 } from './api/gdi.tables.js';
import { copyMemory, POINTER_BYTES } from './ffi/memory.js';
import { refusal } from './system-error.js';

export const BYTES_PER_PIXEL = 4;

/** Describes BGRA with the top row first, which a negative height asks for. */
export function bitmapInfo({ width, height }: Size): Buffer {
  const shape = { biWidth: width, biHeight: -height, biPlanes: 1, biBitCount: BYTES_PER_PIXEL * 8 };
  return BITMAPINFOHEADER.create({ biSize: BITMAPINFOHEADER.size, biCompression: GDI.BI_RGB, ...shape });
}

/** A bitmap in memory that GDI can draw on. It starts black. */
export class Surface {
  readonly dc: number;
  private readonly bitmap: number;
  private readonly bits: bigint;

  constructor(readonly size: Size) {
    const bits = Buffer.alloc(POINTER_BYTES);
    this.bitmap = gdi32.CreateDIBSection(0, bitmapInfo(size), GDI.DIB_RGB_COLORS, bits, 0, 0);
    if (!this.bitmap) throw refusal(`make a bitmap of ${size.width}x${size.height} pixels`);
    this.bits = bits.readBigUInt64LE();
    this.dc = gdi32.CreateCompatibleDC(0);
    if (this.dc && gdi32.SelectObject(this.dc, this.bitmap)) return;
    this.release();
    throw new DesktopError('busy', 'Windows has no device context to spare. Close some windows, then try again.');
  }

  get byteLength(): number {
    return this.size.width * this.size.height * BYTES_PER_PIXEL;
  }

  /** Fills the surface from that point of a device context. */
  copyFrom(source: number, x: number, y: number): boolean {
    return gdi32.BitBlt(this.dc, 0, 0, this.size.width, this.size.height, source, x, y, GDI.SRCCOPY) !== 0;
  }

  read(into: Uint8Array = new Uint8Array(this.byteLength)): Uint8Array {
    gdi32.GdiFlush();
    copyMemory(into, this.bits, this.byteLength);
    return into.subarray(0, this.byteLength);
  }

  release(): void {
    // A bitmap cannot be deleted while a device context holds it.
    gdi32.DeleteDC(this.dc);
    gdi32.DeleteObject(this.bitmap);
  }
}
