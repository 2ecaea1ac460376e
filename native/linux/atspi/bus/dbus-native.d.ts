// The package exports these files and ships no types for them.
declare module 'dbus-native/lib/marshall.js' {
  export default function marshall(signature: string, values: unknown[]): Buffer;
}

declare module 'dbus-native/lib/dbus-buffer.js' {
  export default class DBusBuffer {
    constructor(buffer: Buffer, offset: number, options: undefined, byteOrder: number);
    read(signature: string): unknown[];
  }
}
