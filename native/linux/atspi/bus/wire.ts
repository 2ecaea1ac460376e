// D-Bus framing. dbus-native codes the bodies, but its own headers cost more than the app takes to
// answer (25 to 120 µs a call against 20), so a method's header is laid out once and only copied.
import DBusBuffer from 'dbus-native/lib/dbus-buffer.js';
import marshall from 'dbus-native/lib/marshall.js';

const LITTLE_ENDIAN = 0x6c;
const PROTOCOL_VERSION = 1;
const FIXED_HEADER_BYTES = 16;
/** A field's code, its one-letter signature and a string's length. */
const FIELD_PREFIX_BYTES = 8;
const FIELD = {
  path: 1,
  interface: 2,
  member: 3,
  errorName: 4,
  replySerial: 5,
  destination: 6,
  sender: 7,
  signature: 8,
};
const TYPE = { object: 0x6f, string: 0x73, signature: 0x67, uint32: 0x75 };
export const MESSAGE = { call: 1, reply: 2, error: 3, signal: 4 };

/** A method with its arguments, ready to be sent to any object. `T` is its answer. */
export interface Call<T = unknown> {
  readonly fields: Buffer;
  readonly body: Buffer;
  readonly answer?: T;
}

export interface Message {
  type: number;
  replySerial: number;
  path?: string;
  member?: string;
  sender?: string;
  errorName?: string;
  signature: string;
  byteOrder: number;
  body: Buffer;
}

const align = (offset: number, to: number): number => (offset + to - 1) & -to;

/** Declares a method. The answer is its one return value, or a list of several. */
export function method<T, Args extends unknown[] = []>(
  owner: string,
  member: string,
  signature = '',
): (...args: Args) => Call<T> {
  const entries = [
    [FIELD.interface, ['s', owner]],
    [FIELD.member, ['s', member]],
    ...(signature ? [[FIELD.signature, ['g', signature]]] : []),
  ];
  const packed = marshall('(yv)'.repeat(entries.length), entries);
  const fields = Buffer.concat([packed], align(packed.length, 8));
  return (...args) => ({ fields, body: signature ? marshall(signature, args) : Buffer.alloc(0) });
}

export function encodedLength(destination: string, path: string, call: Call): number {
  const stringField = (text: string): number => align(FIELD_PREFIX_BYTES + text.length + 1, 8);
  return FIXED_HEADER_BYTES + call.fields.length + stringField(destination) + stringField(path) + call.body.length;
}

/** Writes one call into `out`, which is zeroed and has room. Names and paths are ASCII by the specification. */
export function encode(out: Buffer, at: number, serial: number, destination: string, path: string, call: Call): void {
  const writeField = (offset: number, code: number, type: number, text: string): number => {
    const start = at + offset;
    out[start] = code;
    out[start + 1] = 1;
    out[start + 2] = type;
    out.writeUInt32LE(text.length, start + 4);
    for (let i = 0; i < text.length; i++) out[start + FIELD_PREFIX_BYTES + i] = text.charCodeAt(i);
    return offset + FIELD_PREFIX_BYTES + text.length + 1;
  };
  out[at] = LITTLE_ENDIAN;
  out[at + 1] = MESSAGE.call;
  out[at + 3] = PROTOCOL_VERSION;
  out.writeUInt32LE(call.body.length, at + 4);
  out.writeUInt32LE(serial, at + 8);
  out.set(call.fields, at + FIXED_HEADER_BYTES);
  const afterMethod = FIXED_HEADER_BYTES + call.fields.length;
  const afterDestination = writeField(afterMethod, FIELD.destination, TYPE.string, destination);
  const end = writeField(align(afterDestination, 8), FIELD.path, TYPE.object, path);
  out.writeUInt32LE(end - FIXED_HEADER_BYTES, at + 12);
  out.set(call.body, at + align(end, 8));
}

function uint32(data: Buffer, message: number, offset: number): number {
  return data[message] === LITTLE_ENDIAN ? data.readUInt32LE(message + offset) : data.readUInt32BE(message + offset);
}

/** How many bytes must follow `at` before the message there can be decoded. */
export function messageLength(data: Buffer, at: number): number {
  if (data.length - at < FIXED_HEADER_BYTES) return FIXED_HEADER_BYTES;
  return Math.ceil((FIXED_HEADER_BYTES + uint32(data, at, 12)) / 8) * 8 + uint32(data, at, 4);
}

/** Reads a header. The body is left as it is, since that of most signals is never looked at. */
export function decode(data: Buffer, at: number): Message {
  const fieldsEnd = FIXED_HEADER_BYTES + uint32(data, at, 12);
  const bodyStart = at + align(fieldsEnd, 8);
  const body = data.subarray(bodyStart, bodyStart + uint32(data, at, 4));
  const message: Message = { type: data[at + 1]!, replySerial: 0, signature: '', byteOrder: data[at]!, body };
  for (let offset = FIXED_HEADER_BYTES; offset < fieldsEnd; offset = align(offset, 8)) {
    const code = data[at + offset];
    const type = data[at + offset + 2];
    if (type === TYPE.uint32) {
      if (code === FIELD.replySerial) message.replySerial = uint32(data, at, offset + 4);
      offset += 8;
      continue;
    }
    const short = type === TYPE.signature;
    const start = offset + (short ? 5 : FIELD_PREFIX_BYTES);
    const end = start + (short ? data[at + offset + 4]! : uint32(data, at, offset + 4));
    offset = end + 1;
    if (message.type === MESSAGE.reply && code !== FIELD.signature) continue;
    const text = data.toString('latin1', at + start, at + end);
    if (code === FIELD.signature) message.signature = text;
    else if (code === FIELD.path) message.path = text;
    else if (code === FIELD.member) message.member = text;
    else if (code === FIELD.sender) message.sender = text;
    else if (code === FIELD.errorName) message.errorName = text;
  }
  return message;
}

/** The body's values, or only its first ones, given their signature. */
export function valuesOf(message: Message, signature = message.signature): unknown[] {
  return signature ? new DBusBuffer(message.body, 0, undefined, message.byteOrder).read(signature) : [];
}
