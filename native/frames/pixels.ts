export const PIXEL_BYTES = 4;
/** The bits of a pixel without its fourth byte, which a system leaves undefined. */
export const COLOUR = 0x00ffffff;
/** Every channel of what is painted over. */
export const MASK_GREY = 0x80;

/** A view of whole pixels, or a copy where the bytes are not aligned for one, as another process's may not be. */
export function pixelsOf(bytes: Uint8Array, count: number): Int32Array {
  const aligned = bytes.byteOffset % PIXEL_BYTES === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(aligned.buffer, aligned.byteOffset, count);
}

/** The colour of a BGRA pixel in RGBA's order. */
export function swapRedAndBlue(pixel: number): number {
  return ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
}
