import { exportedFunction, type NativeFunction } from './call.js';
import { UNKNOWN_METHODS, type ComInterface, type Methods } from './com.js';
import { guidBytes } from './memory.js';
import { Struct, type Fields, type Member } from './struct.js';
import type { Signature } from './types.js';

/** Where the truth about a table is: headers of mingw-w64 or Wine, or a named source where no header has it. */
export type Origin = { mingw: string[] } | { wine: string[] } | { metadata: string };

export type Declaration =
  | { kind: 'constant'; name: string; value: number }
  | { kind: 'guid'; name: string; guid: string }
  | { kind: 'struct'; name: string; size: number; members: readonly Member[]; pointerBytes: number }
  | { kind: 'function'; name: string; signature: Signature }
  | { kind: 'method'; owner: string; name: string; slot: number; signature: Signature };

export type Library<T extends Record<string, Signature>> = { -readonly [K in keyof T]: NativeFunction<T[K]> };

/** Every table that has been loaded. `npm run test:abi` loads each `*.tables.ts` and checks all that it declares. */
export const ALL_TABLES: Tables[] = [];

/** Declares a part of the Windows API under its C names. */
export class Tables {
  readonly declarations: Declaration[] = [];

  constructor(readonly origin: Origin) {
    ALL_TABLES.push(this);
  }

  /** `constants('WM_*', { CLOSE: 0x10 })` declares WM_CLOSE. */
  constants<const T extends Record<string, number>>(pattern: string, values: T): T {
    for (const [key, value] of Object.entries(values)) {
      this.declarations.push({ kind: 'constant', name: pattern.replace('*', key), value });
    }
    return values;
  }

  guid(name: string, guid: string): Buffer {
    this.declarations.push({ kind: 'guid', name, guid });
    return guidBytes(guid);
  }

  /** With `pointerBytes` 4, the layout in a 32-bit process. */
  struct<const F extends Fields>(name: string, fields: F, pointerBytes: 4 | 8 = 8): Struct<F> {
    const struct = new Struct(fields, pointerBytes);
    this.declarations.push({ kind: 'struct', name, size: struct.size, members: struct.members, pointerBytes });
    return struct;
  }

  library<const T extends Record<string, Signature>>(file: string, functions: T): Library<T> {
    const entries = Object.entries(functions).map(([name, signature]) => {
      this.declarations.push({ kind: 'function', name, signature });
      return [name, exportedFunction(file, name, signature)];
    });
    return Object.fromEntries(entries) as Library<T>;
  }

  /** Lists the methods that are used, inherited ones among them. */
  comInterface<const M extends Methods>(name: string, guid: string, methods: M): ComInterface<M> {
    const all: Methods = { ...UNKNOWN_METHODS, ...methods };
    for (const [method, [slot, result, ...parameters]] of Object.entries(all)) {
      const signature: Signature = [result, 'pointer', ...parameters];
      this.declarations.push({ kind: 'method', owner: name, name: method, slot, signature });
    }
    return { name, iid: this.guid(`IID_${name}`, guid), methods };
  }
}
