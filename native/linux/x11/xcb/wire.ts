import type { Rect } from '../../../contract/geometry.js';

/** Reads one field of a reply or an event. */
export type Field<T> = (bytes: Buffer) => T;
export type Fields = Record<string, Field<unknown>>;
export type Decoded<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]> };

export interface Request<F extends Fields | undefined = undefined> {
  /** Undefined for the core protocol. */
  extension: string | undefined;
  opcode: number;
  /**
   * A letter for each argument: B is 8 bits, S 16 and L 32; `_` is a byte of padding; `*` is a run of bytes.
   * A core request's first letter is the byte that follows its opcode.
   */
  layout: string;
  reply: F;
}

export interface EventType<F extends Fields> {
  extension: string | undefined;
  code: number;
  fields: F;
}

export type Argument = number | Uint8Array;

/** An event, or a reply without its variable part. */
export const PACKET_BYTES = 32;
const HEADER_BYTES = 4;
const RECT_BYTES = 8;

export const padded = (bytes: number): number => (bytes + 3) & ~3;

export const u8 =
  (at: number): Field<number> =>
  (bytes) =>
    bytes.readUInt8(at);
export const u16 =
  (at: number): Field<number> =>
  (bytes) =>
    bytes.readUInt16LE(at);
export const i16 =
  (at: number): Field<number> =>
  (bytes) =>
    bytes.readInt16LE(at);
export const u32 =
  (at: number): Field<number> =>
  (bytes) =>
    bytes.readUInt32LE(at);
export const rest =
  (at: number): Field<Buffer> =>
  (bytes) =>
    bytes.subarray(at);

export const rect =
  (at: number): Field<Rect> =>
  (bytes) => ({
    x: bytes.readInt16LE(at),
    y: bytes.readInt16LE(at + 2),
    width: bytes.readUInt16LE(at + 4),
    height: bytes.readUInt16LE(at + 6),
  });

export const rects =
  (at: number): Field<Rect[]> =>
  (bytes) =>
    Array.from({ length: (bytes.length - at) / RECT_BYTES }, (_, index) => rect(at + index * RECT_BYTES)(bytes));

export const words =
  (at: number): Field<number[]> =>
  (bytes) =>
    Array.from({ length: (bytes.length - at) >> 2 }, (_, index) => bytes.readUInt32LE(at + index * 4));

/** Records of varying length, one after another. `size` is given the bytes from a record's start. */
export function records(bytes: Buffer, count: number, size: Field<number>): Buffer[] {
  let at = 0;
  return Array.from({ length: count }, () => bytes.subarray(at, (at += size(bytes.subarray(at)))));
}

export function packWords(values: readonly number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

export function decode<F extends Fields>(fields: F, bytes: Buffer): Decoded<F> {
  const values: Record<string, unknown> = {};
  for (const name in fields) values[name] = fields[name]!(bytes);
  return values as Decoded<F>;
}

/** Writes the arguments at `start`, and returns where they end. */
export function pack(into: Buffer, start: number, layout: string, args: readonly Argument[]): number {
  let at = start;
  let next = 0;
  for (const letter of layout) {
    const value = letter === '_' ? 0 : args[next++]!;
    if (typeof value !== 'number') {
      into.set(value, at);
      at += value.length;
    } else if (letter === 'L') at = into.writeUInt32LE(value >>> 0, at);
    else if (letter === 'S') at = into.writeUInt16LE(value & 0xffff, at);
    else at = into.writeUInt8(value & 0xff, at);
  }
  return at;
}

/** Writes a whole request, and returns its length. `major` is its extension's opcode. */
export function encode(
  into: Buffer,
  { opcode, layout }: Request<Fields | undefined>,
  major: number | undefined,
  args: readonly Argument[],
): number {
  const end =
    major === undefined
      ? pack(into, 0, `B${layout[0]}__${layout.slice(1)}`, [opcode, ...args])
      : pack(into, 0, `BB__${layout}`, [major, opcode, ...args]);
  const length = padded(end);
  into.fill(0, end, length);
  into.writeUInt16LE(length / HEADER_BYTES, 2);
  return length;
}
