import type { Ink } from './engine.js';

const HEADER = [0x49, 0x49, 42, 0, 8, 0, 0, 0];
const TAG = { width: 256, height: 257, bits: 258, compression: 259, colours: 262, start: 273, rows: 278, bytes: 279 };
const LONG = 4;
const UNCOMPRESSED = 1;
const BLACK_IS_ZERO = 1;
const ENTRY_BYTES = 12;
const DIRECTORY_BYTES = 2 + Object.keys(TAG).length * ENTRY_BYTES + 4;

/** Lines as the pages of one TIFF, black on white. sharp writes only pages of one size. */
export function tiffOf(pages: readonly Ink[]): Buffer {
  let offset = HEADER.length;
  const parts = pages.map(({ width, height, data }, index) => {
    const page = Buffer.alloc(DIRECTORY_BYTES + data.length + (data.length % 2));
    const values = [width, height, 8, UNCOMPRESSED, BLACK_IS_ZERO, offset + DIRECTORY_BYTES, height, data.length];
    let at = page.writeUInt16LE(values.length);
    for (const [entry, tag] of Object.values(TAG).entries()) {
      at = page.writeUInt16LE(LONG, page.writeUInt16LE(tag, at));
      at = page.writeUInt32LE(values[entry]!, page.writeUInt32LE(1, at));
    }
    offset += page.length;
    at = page.writeUInt32LE(index === pages.length - 1 ? 0 : offset, at);
    for (const value of data) page[at++] = 255 - value;
    return page;
  });
  return Buffer.concat([Buffer.from(HEADER), ...parts]);
}
