// Opaque screen pixels as a PNG. It skips filtering, which gains little on a screen, and compresses strips
// side by side on the thread pool.
import { once } from 'node:events';
import { constants, crc32, createDeflate } from 'node:zlib';
import type { Frame } from '../contract/desktop.js';
import type { RawFrame } from '../contract/display.js';
import { COLOUR, pixelsOf, swapRedAndBlue } from './pixels.js';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const BIT_DEPTH = 8;
const TRUE_COLOUR = 2;
const HEADER_BYTES = 13;
/** Level 6 takes twice the time for a tenth less. */
const LEVEL = 2;
const STRIPS = 4;
const OUTPUT_BYTES = 1 << 20;
const ZLIB_HEADER = Buffer.from([0x78, 0x5e]);
const LAST_EMPTY_BLOCK = Buffer.from([0x03, 0x00]);
const ADLER_BYTES = 4;
const ADLER_BASE = 65_521;

const SPARE_MS = 60_000;

/** Fresh memory costs more to touch than to fill, so the last buffer is kept for a while. */
let spare: Buffer | undefined;
let expiry: NodeJS.Timeout | undefined;

/** Copies the pixels before its first `await`, so the caller may reuse their buffer at once. */
export async function encodePng(frame: Frame | RawFrame): Promise<Buffer> {
  const { width, height } = frame.bounds;
  const size = (1 + 3 * width) * height;
  const rows = spare && spare.length >= size ? spare : Buffer.allocUnsafeSlow(size);
  spare = undefined;
  const source = pixelsOf('rgba' in frame ? frame.rgba : frame.bgra, width * height);
  const target = new DataView(rows.buffer, rows.byteOffset, rows.byteLength);
  const step = Math.ceil(height / STRIPS);
  const strips: Promise<Strip>[] = [];
  for (let top = 0, start = 0; top < height; top += step) {
    const end = packRows(source.subarray(top * width, (top + step) * width), !('rgba' in frame), width, target, start);
    strips.push(deflateStrip(rows.subarray(start, end)));
    start = end;
  }
  const done = await Promise.all(strips);
  spare = rows;
  clearTimeout(expiry);
  expiry = setTimeout(() => (spare = undefined), SPARE_MS).unref();

  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  header.set([BIT_DEPTH, TRUE_COLOUR], 8);
  const data = [ZLIB_HEADER, ...done.map(({ blocks }) => blocks), LAST_EMPTY_BLOCK, uint32(done.reduce(joinAdler, 1))];
  return Buffer.concat([SIGNATURE, ...chunk('IHDR', [header]), ...chunk('IDAT', data), ...chunk('IEND', [])]);
}

/** Writes whole rows as PNG has them, and gives where they end. */
function packRows(source: Int32Array, isBgra: boolean, width: number, target: DataView, at: number): number {
  for (let from = 0; from < source.length;) {
    const end = from + width;
    target.setUint8(at++, 0);
    // Four of the screen's pixels make three words.
    for (; isBgra && from + 4 <= end; from += 4, at += 12) {
      const second = source[from + 1]!;
      const third = source[from + 2]!;
      target.setInt32(at, (source[from]! << 8) | ((second >> 16) & 0xff));
      target.setInt32(at + 4, (second << 16) | ((third >> 8) & 0xffff));
      target.setInt32(at + 8, (third << 24) | (source[from + 3]! & COLOUR));
    }
    for (; from < end; from++, at += 3) {
      const pixel = isBgra ? swapRedAndBlue(source[from]!) : source[from]!;
      target.setUint16(at, pixel, true);
      target.setUint8(at + 2, pixel >> 16);
    }
  }
  return at;
}

interface Strip {
  /** They end on a whole byte, and none is marked as the last. */
  blocks: Buffer;
  adler: number;
  length: number;
}

async function deflateStrip(rows: Buffer): Promise<Strip> {
  const stream = createDeflate({ level: LEVEL, flush: constants.Z_SYNC_FLUSH, chunkSize: OUTPUT_BYTES });
  const parts: Buffer[] = [];
  stream.on('data', (part: Buffer) => parts.push(part)).write(rows, () => stream.end());
  await once(stream, 'end');
  const whole = Buffer.concat(parts);
  const blocks = whole.subarray(ZLIB_HEADER.length, -LAST_EMPTY_BLOCK.length - ADLER_BYTES);
  return { blocks, adler: whole.readUInt32BE(whole.length - ADLER_BYTES), length: rows.length };
}

/** The Adler-32 checksum of two pieces, from theirs. */
function joinAdler(first: number, { adler, length }: Strip): number {
  const sum = (first & 0xffff) + ADLER_BASE - 1;
  const sumOfSums = ((first >>> 16) + (adler >>> 16) + (length % ADLER_BASE) * sum) % ADLER_BASE;
  return sumOfSums * 0x10000 + ((sum + (adler & 0xffff)) % ADLER_BASE);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Buffer[]): Buffer[] {
  const checked = [Buffer.from(type), ...data];
  const length = data.reduce((sum, part) => sum + part.length, 0);
  return [uint32(length), ...checked, uint32(checked.reduce((sum, part) => crc32(part, sum), 0))];
}
