import type { Sharp, SharpOptions } from 'sharp';
import type { Frame } from '../../native/contract/desktop.js';
import { intersect, type Rect, type Size } from '../../native/contract/geometry.js';
import { PIXEL_BYTES } from '../../native/frames/pixels.js';
import { encodePng } from '../../native/frames/png.js';
import { messageOf, ToolError } from '../core/errors.js';

export interface Picture extends Size {
  mimeType: 'image/png' | 'image/jpeg';
  bytes: Buffer;
}

export interface PictureOptions {
  size: Size;
  /** A larger PNG becomes a JPEG, and then a smaller one, until it fits. */
  maxBytes?: number;
  /** Draws on the scaled pixels, which are RGBA and `size`. */
  draw?(pixels: Frame): void;
}

export type Colour = readonly [red: number, green: number, blue: number];

export const BLACK: Colour = [0, 0, 0];
export const WHITE: Colour = [255, 255, 255];
const MASK_GREY: Colour = [0x80, 0x80, 0x80];

const JPEG_QUALITIES = [85, 60, 35];
export const SIGNATURE_BYTES = 12;
const SIGNATURES = /^(89504e470d0a1a0a|ffd8ff|52494646.{8}57454250)/;
const SAMPLE_EDGE = 64;
const LIGHT = 160;

/** sharp loads on first need, which keeps it out of an idle service's memory. */
async function load(bytes: Uint8Array, options: SharpOptions): Promise<Sharp> {
  const { default: sharp } = await import('sharp');
  // Its cache would keep whole frames alive.
  sharp.cache(false);
  return sharp(bytes, { ...options, limitInputPixels: false });
}

/** A frame, or the PNG that the broker made of one. Only a frame can be read or masked. */
export type Capture = Frame | { bounds: Rect; png: Uint8Array };

export async function unpack(capture: Capture): Promise<Frame> {
  if ('rgba' in capture) return capture;
  const image = await load(capture.png, {});
  return { bounds: capture.bounds, rgba: await image.ensureAlpha().raw().toBuffer() };
}

/** The size that keeps the shape and has no edge over `maxEdge`. */
export function fit({ width, height }: Size, maxEdge: number): Size {
  const scale = Math.min(1, maxEdge / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** The colour channels of an opaque frame. Without alpha, sharp resizes in half the time. */
async function coloursOf({ bounds: { width, height }, rgba }: Frame): Promise<Sharp> {
  return (await load(rgba, { raw: { width, height, channels: PIXEL_BYTES } })).removeAlpha();
}

async function shrink(frame: Frame, { width, height }: Size): Promise<Uint8Array> {
  const colours = await coloursOf(frame);
  return colours.resize(width, height, { fit: 'fill', kernel: 'linear' }).ensureAlpha().raw().toBuffer();
}

export async function encode(capture: Capture, options: PictureOptions): Promise<Picture> {
  const { size, maxBytes = Infinity } = options;
  const scaled = size.width !== capture.bounds.width || size.height !== capture.bounds.height;
  if ('png' in capture && !scaled && !options.draw && capture.png.length <= maxBytes) {
    const bytes = Buffer.from(capture.png.buffer, capture.png.byteOffset, capture.png.length);
    return { width: size.width, height: size.height, mimeType: 'image/png', bytes };
  }
  const frame = await unpack(capture);
  let rgba = frame.rgba;
  if (scaled) rgba = await shrink(frame, size);
  else if (options.draw) rgba = Buffer.from(rgba);
  const pixels = { bounds: { x: 0, y: 0, ...size }, rgba };
  options.draw?.(pixels);

  const png = await encodePng(pixels);
  if (png.length <= maxBytes) return { ...size, mimeType: 'image/png', bytes: png };
  for (const quality of JPEG_QUALITIES) {
    const jpeg = await (await coloursOf(pixels)).jpeg({ quality }).toBuffer();
    if (jpeg.length <= maxBytes) return { ...size, mimeType: 'image/jpeg', bytes: jpeg };
  }
  return encode(frame, { ...options, size: fit(size, Math.max(size.width, size.height) * 0.75) });
}

export function fill({ bounds, rgba }: Frame, region: Rect, colour = MASK_GREY): void {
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
  const image = await load(bytes, { failOn: 'error', autoOrient: true });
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
