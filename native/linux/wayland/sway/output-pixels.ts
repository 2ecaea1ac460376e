// Turns an output's buffer into the desktop's pixels.
import type { RawFrame } from '../../../contract/display.js';
import { DesktopError } from '../../../contract/errors.js';
import { area, type Rect, type Size } from '../../../contract/geometry.js';
import { PIXEL_BYTES, pixelsOf, swapRedAndBlue } from '../../../frames/pixels.js';

export interface BufferShape extends Size {
  format: number;
  stride: number;
}

const ROUNDING_PIXELS = 4;
const fourcc = (code: string): number => Buffer.from(code).readUInt32LE();
/** wl_shm's own numbers for ARGB8888 and XRGB8888, which lie in memory as the contract's pixels do. */
const BGRA_FORMATS = [0, 1];
const fromTenBits = (pixel: number): number =>
  ((pixel >> 6) & 0xff0000) | ((pixel >> 4) & 0xff00) | ((pixel >> 2) & 0xff);
const CONVERSIONS: [codes: string[], convert: (pixel: number) => number][] = [
  [['XB24', 'AB24'], swapRedAndBlue],
  [['XR30', 'AR30'], fromTenBits],
  [['XB30', 'AB30'], (pixel) => swapRedAndBlue(fromTenBits(pixel))],
];

/** By sway's name of a transform: whether the buffer's rows are the screen's columns, and which of its axes run back. */
const TRANSFORMS: Record<string, [swapped: boolean, backX: boolean, backY: boolean]> = {
  normal: [false, false, false],
  '90': [true, true, false],
  '180': [false, true, true],
  '270': [true, false, true],
  flipped: [false, true, false],
  'flipped-90': [true, true, true],
  'flipped-180': [false, false, true],
  'flipped-270': [true, false, false],
};

/** Whether the buffer is the output's part of the desktop just as it is. */
export function isUpright({ format, width, height, stride }: BufferShape, bounds: Rect, transform: string): boolean {
  const sized = width === bounds.width && height === bounds.height && stride === width * PIXEL_BYTES;
  return sized && transform === 'normal' && BGRA_FORMATS.includes(format);
}

export function upright(
  data: Uint8Array,
  shape: BufferShape,
  bounds: Rect,
  transform: string,
  inverted: boolean,
): RawFrame {
  const convert = CONVERSIONS.find(([codes]) => codes.map(fourcc).includes(shape.format))?.[1];
  if (!convert && !BGRA_FORMATS.includes(shape.format))
    throw new DesktopError('unsupported', `The compositor's pixel format 0x${shape.format.toString(16)} is not known.`);
  const [swapped, backX, backY] = TRANSFORMS[transform]!;
  const row = shape.stride / PIXEL_BYTES;
  const offsets = (count: number, length: number, back: boolean, step: number): Int32Array =>
    Int32Array.from({ length: count }, (_, index) => {
      // At a fractional scale sway rounds an output's size down, which crops it and does not shrink it.
      const at = Math.abs(length - count) <= ROUNDING_PIXELS ? index : Math.floor(((index + 0.5) * length) / count);
      return (back ? length - 1 - Math.min(at, length - 1) : Math.min(at, length - 1)) * step;
    });
  const alongX = (count: number): Int32Array => offsets(count, shape.width, backX, 1);
  const alongY = (count: number): Int32Array => offsets(count, shape.height, backY !== inverted, row);
  const [columns, rows] = swapped
    ? [alongY(bounds.width), alongX(bounds.height)]
    : [alongX(bounds.width), alongY(bounds.height)];
  const source = pixelsOf(data, row * shape.height);
  const bgra = new Uint8Array(area(bounds) * PIXEL_BYTES);
  const target = pixelsOf(bgra, area(bounds));
  for (let y = 0, at = 0; y < bounds.height; y++) {
    for (let x = 0; x < bounds.width; x++, at++) {
      const pixel = source[rows[y]! + columns[x]!]!;
      target[at] = convert ? convert(pixel) : pixel;
    }
  }
  return { bounds, bgra };
}
