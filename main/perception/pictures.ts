import type { Sharp } from 'sharp';
import type { Frame, Picture } from '../../native/contract/desktop.js';
import { intersect, type Rect, type Size } from '../../native/contract/geometry.js';
import { encodeRows, openImage } from '../../native/frames/picture.js';
import { MASK_GREY, PIXEL_BYTES } from '../../native/frames/pixels.js';
import { frameFrom, rowsOf, shrink, type Rows } from '../../native/frames/rows.js';
import { giveBack } from '../../native/frames/spare-buffers.js';
import { messageOf, ToolError } from '../core/errors.js';
import { blankFrame, crop, type Colour } from './imaging/bitmap.js';

export interface PictureOptions {
  size: Size;
  /** A larger PNG becomes a JPEG, and then a smaller one, until it fits. */
  maxBytes?: number;
  /** Draws on the scaled pixels, which are RGBA and `size`. */
  draw?: (pixels: Frame) => void;
}

export const BLACK: Colour = [0, 0, 0];
export const WHITE: Colour = [255, 255, 255];
const MASK: Colour = [MASK_GREY, MASK_GREY, MASK_GREY];

export const SIGNATURE_BYTES = 12;
const SIGNATURES = /^(89504e470d0a1a0a|ffd8ff|52494646.{8}57454250)/;
const SAMPLE_EDGE = 64;
const LIGHT = 160;

/** What the broker made of a frame: the picture to send, and a PNG of the exact pixels. */
export interface Packed {
  bounds: Rect;
  picture: Picture;
  original: () => Promise<Uint8Array>;
}

/** Only a frame can be read or masked. */
export type Capture = Frame | Packed;

/** All its pixels, or those within `region`. */
export async function unpack(capture: Capture, region = capture.bounds): Promise<Frame> {
  const { bounds } = capture;
  if ('rgba' in capture) return region === bounds ? capture : crop(capture, region);
  const part = intersect(bounds, region);
  if (!part) return blankFrame({ ...region, width: 0, height: 0 });
  const image = await openImage(await capture.original(), {});
  image.extract({ left: part.x - bounds.x, top: part.y - bounds.y, width: part.width, height: part.height });
  return { bounds: part, rgba: await image.ensureAlpha().raw().toBuffer() };
}

export async function encode(frame: Frame, { size, maxBytes, draw }: PictureOptions): Promise<Picture> {
  let rows = rowsOf(frame);
  const replace = (next: Rows): void => {
    giveBack(rows.bytes);
    rows = next;
  };
  if (size.width !== rows.width || size.height !== rows.height) replace(shrink(rows, size));
  if (draw) {
    const pixels = frameFrom(rows);
    draw(pixels);
    replace(rowsOf(pixels));
  }
  return encodeRows(rows, maxBytes).finally(() => giveBack(rows.bytes));
}

export function fill({ bounds, rgba }: Frame, region: Rect, colour = MASK): void {
  const part = intersect(bounds, region);
  if (!part) return;
  const line = Buffer.alloc(part.width * PIXEL_BYTES, Buffer.from([...colour, 0xff]));
  for (let row = 0; row < part.height; row++) {
    rgba.set(line, ((part.y - bounds.y + row) * bounds.width + part.x - bounds.x) * PIXEL_BYTES);
  }
}

/** Keeps every other decoder, such as SVG's, from ever seeing the bytes. */
export function checkFormat(bytes: Uint8Array, subject: string): void {
  if (SIGNATURES.test(Buffer.from(bytes.subarray(0, SIGNATURE_BYTES)).toString('hex'))) return;
  throw new ToolError('invalid_argument', `${subject} is not a PNG, JPEG or WebP image.`);
}

/**
 * A PNG, JPEG or WebP image, upright, with its corner at 0, 0. What is transparent shows `backdrop`, or else
 * white, or black behind light drawings. `subject` is what a refusal calls it.
 */
export async function decode(
  bytes: Uint8Array,
  maxPixels: number,
  subject = 'The image',
  backdrop?: Colour,
): Promise<Frame> {
  checkFormat(bytes, subject);
  const image = await openImage(bytes, { failOn: 'error', autoOrient: true });
  try {
    const { width, height, hasAlpha } = await image.metadata();
    if (width * height > maxPixels) {
      const limit = `over the limit of ${maxPixels / 1e6} megapixels`;
      throw new ToolError('invalid_argument', `${subject} is ${width}x${height}, ${limit}. Crop it.`);
    }
    if (hasAlpha) {
      const [r, g, b] = backdrop ?? (await contrastingBackdrop(image.clone()));
      image.flatten({ background: { r, g, b } });
    }
    const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    return { bounds: { x: 0, y: 0, width: info.width, height: info.height }, rgba: data };
  } catch (error) {
    if (error instanceof ToolError) throw error;
    throw new ToolError('invalid_argument', `${subject} is cut short or damaged: ${messageOf(error).split('\n')[0]}`);
  }
}

async function contrastingBackdrop(image: Sharp): Promise<Colour> {
  const sample = await image.resize(SAMPLE_EDGE, SAMPLE_EDGE, { fit: 'fill' }).toColourspace('srgb').raw().toBuffer();
  let light = 0;
  let opacity = 0;
  for (let at = 0; at < sample.length; at += PIXEL_BYTES) {
    light += sample[at + 1]! * sample[at + 3]!;
    opacity += sample[at + 3]!;
  }
  const mostlyClear = opacity < (255 * SAMPLE_EDGE ** 2) / 2;
  return mostlyClear && light > LIGHT * opacity ? BLACK : WHITE;
}
