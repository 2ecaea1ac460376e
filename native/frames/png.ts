// Opaque screen pixels as a PNG. It skips filtering, which gains little on a screen, and compresses strips
// side by side on the thread pool.
import { once } from 'node:events';
import { constants, crc32, createDeflate } from 'node:zlib';
import type { Size } from '../contract/geometry.js';
import { strideOf, type Rows } from './rows.js';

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

export function deflateRows(rows: Rows): Promise<Strip[]> {
  const step = Math.ceil(rows.height / STRIPS) * strideOf(rows);
  const starts = Array.from({ length: Math.ceil(rows.bytes.length / step) }, (_, index) => index * step);
  return Promise.all(starts.map((start) => deflateStrip(rows.bytes.subarray(start, start + step))));
}

export function pngOf({ width, height }: Size, strips: readonly Strip[]): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  header.set([BIT_DEPTH, TRUE_COLOUR], 8);
  const data = [
    ZLIB_HEADER,
    ...strips.map(({ blocks }) => blocks),
    LAST_EMPTY_BLOCK,
    uint32(strips.reduce(joinAdler, 1)),
  ];
  return Buffer.concat([SIGNATURE, ...chunk('IHDR', [header]), ...chunk('IDAT', data), ...chunk('IEND', [])]);
}

export interface Strip {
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
