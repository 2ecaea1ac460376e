// Chooses a picture's format, and encodes it once.
import type { Sharp, SharpOptions } from 'sharp';
import type { Picture } from '../contract/desktop.js';
import { fit } from '../contract/geometry.js';
import { deflateRows, pngOf } from './png.js';
import { RGB_BYTES, shrink, strideOf, type Rows } from './rows.js';
import { borrow, giveBack } from './spare-buffers.js';

const JPEG_QUALITIES = [80, 60, 35];
const SMALLER = 0.75;
/** A prime, so that it does not keep step with lines of text. */
const SAMPLED_ROW = 17;
/** About what a PNG spends on a pixel that is unlike those to its left and above. A wrong guess costs a second encoding, or a JPEG where a PNG would fit. */
const NOVEL_PIXEL_BYTES = 2;

/** sharp loads on first need, which keeps it out of an idle process's memory. */
export async function openImage(bytes: Uint8Array, options: SharpOptions): Promise<Sharp> {
  const { default: sharp } = await import('sharp');
  // Its cache would keep whole frames alive.
  sharp.cache(false);
  return sharp(bytes, { ...options, limitInputPixels: false });
}

/** A PNG where that fits `maxBytes`, else a JPEG, and then a smaller one. */
export async function encodeRows(rows: Rows, maxBytes = Infinity): Promise<Picture> {
  const { width, height } = rows;
  if (maxBytes === Infinity || likelyPngBytes(rows) <= maxBytes) {
    const bytes = pngOf(rows, await deflateRows(rows));
    if (bytes.length <= maxBytes) return { width, height, mimeType: 'image/png', bytes };
  }
  for (const quality of JPEG_QUALITIES) {
    const bytes = await jpegOf(rows, quality);
    if (bytes.length <= maxBytes) return { width, height, mimeType: 'image/jpeg', bytes };
  }
  const smaller = shrink(rows, fit(rows, Math.max(width, height) * SMALLER));
  return encodeRows(smaller, maxBytes).finally(() => giveBack(smaller.bytes));
}

export function likelyPngBytes(rows: Rows): number {
  const { bytes } = rows;
  const stride = strideOf(rows);
  let novel = 0;
  for (let row = SAMPLED_ROW; row < rows.height; row += SAMPLED_ROW) {
    // Green stands for the pixel.
    for (let at = row * stride + 2 + RGB_BYTES; at < (row + 1) * stride; at += RGB_BYTES)
      if (bytes[at] !== bytes[at - RGB_BYTES] && bytes[at] !== bytes[at - stride]) novel++;
  }
  return novel * SAMPLED_ROW * NOVEL_PIXEL_BYTES;
}

async function jpegOf(rows: Rows, quality: number): Promise<Buffer> {
  const { width, height } = rows;
  const [length, stride] = [width * RGB_BYTES, strideOf(rows)];
  const rgb = borrow(length * height);
  for (let row = 0; row < height; row++) rows.bytes.copy(rgb, row * length, row * stride + 1, (row + 1) * stride);
  const image = await openImage(rgb, { raw: { width, height, channels: RGB_BYTES } });
  // Tables made for the picture would take a second pass, and save a twentieth.
  const jpeg = await image.jpeg({ quality, optimiseCoding: false }).toBuffer();
  giveBack(rgb);
  return jpeg;
}
