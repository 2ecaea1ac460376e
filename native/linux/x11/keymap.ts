import { DesktopError } from '../../contract/errors.js';
import { canonicalKeysym, keysymOfName, NO_SYMBOL } from './keysyms.js';
import type { Connection } from './xcb/connection.js';
import {
  FAKE,
  KEY,
  KEY_LAYOUT,
  KEY_TYPE,
  KEY_TYPE_ENTRY,
  keySize,
  keyTypeEntrySize,
  keyTypeSize,
  NONE,
  Test,
  Xkb,
} from './xcb/protocol.js';
import { decode, pack, packWords, records, type Decoded } from './xcb/wire.js';

/** How to get a keysym: the key, and the modifier keys to hold for it. */
export interface Stroke {
  keycode: number;
  modifiers: number[];
}

type MapReply = Decoded<typeof Xkb.GetMap.reply>;

export const CORE_KEYBOARD = 0x100;
export const CAPS_LOCK = 2;
/** The modifier that layouts least often use. */
const MOD_3 = 32;
const PART = { types: 1, keysyms: 2, modifierMap: 4 };
/** Every keymap begins with these. */
const TYPE = { oneLevel: 0, twoLevel: 1 };
const GROUP_INFO = { count: 0x0f, clamp: 0x40, redirect: 0x80, targetShift: 4, targetMask: 3 };
/** Beyond the space bar lie keys that few keyboards have, such as a keypad's brackets, which some apps ignore. */
const LAST_MAIN_KEYCODE = 65;
/** No hardware sends it. */
const UNUSED_KEYCODE = 8;
const KEY_HEADER_BYTES = 8;
const US_LETTER_ROWS = [
  { firstKeycode: 24, letters: 'qwertyuiop' },
  { firstKeycode: 38, letters: 'asdfghjkl' },
  { firstKeycode: 52, letters: 'zxcvbnm' },
];

export function fakeKey(x: Connection, keycode: number, down: boolean): void {
  x.send(Test.FakeInput, down ? FAKE.keyDown : FAKE.keyUp, keycode, NONE, 0, 0);
}

/** The keymap that our key events will be read by. Returns `previous` if that still holds. */
export function readKeymap(x: Connection, previous?: Keymap): Keymap {
  // The core keyboard takes on the keymap of whichever device spoke last, and XTest's may differ from the person's.
  fakeKey(x, UNUSED_KEYCODE, false);
  const reply = x.call(Xkb.GetMap, CORE_KEYBOARD, PART.types | PART.keysyms | PART.modifierMap);
  if (!reply) throw new DesktopError('unsupported', 'The X server did not give its keymap.');
  return previous?.matches(reply) ? previous : new Keymap(reply);
}

export class Keymap {
  /** The core keyboard's id. */
  readonly device: number;
  private readonly types: { modifiers: number; entries: Decoded<typeof KEY_TYPE_ENTRY>[] }[];
  private readonly keys = new Map<number, Decoded<typeof KEY> & { record: Buffer }>();
  private readonly modifierOfKey = new Map<number, number>();
  private readonly strokesByState = new Map<string, Map<number, Stroke>>();

  constructor(private readonly reply: MapReply) {
    this.device = reply.device;
    let at = 0;
    const next = (count: number, size: (bytes: Buffer) => number): Buffer[] => {
      const list = records(reply.parts.subarray(at), count, size);
      for (const record of list) at += record.length;
      return list;
    };
    this.types = next(reply.types, keyTypeSize).map((record) => {
      const { modifiers, entries, map } = decode(KEY_TYPE, record);
      const list = records(map, entries, keyTypeEntrySize);
      return { modifiers, entries: list.map((entry) => decode(KEY_TYPE_ENTRY, entry)) };
    });
    for (const [index, record] of next(reply.keys, keySize).entries()) {
      this.keys.set(reply.firstKeycode + index, { ...decode(KEY, record), record });
    }
    for (const [keycode, modifiers] of next(reply.modifierKeys, () => 2)) this.modifierOfKey.set(keycode!, modifiers!);
  }

  matches(reply: MapReply): boolean {
    return reply.parts.equals(this.reply.parts);
  }

  /** All that a key gives, as the protocol has it. */
  recordOf(keycode: number): Buffer {
    return this.keys.get(keycode)!.record;
  }

  /** The key that has this letter on a US keyboard, unless it has been made a modifier. */
  usKeycodeOf(letter: string): number | undefined {
    const row = US_LETTER_ROWS.find(({ letters }) => letters.includes(letter));
    const keycode = row && row.firstKeycode + row.letters.indexOf(letter);
    return keycode === undefined || this.modifierOfKey.has(keycode) ? undefined : keycode;
  }

  /** The keys that give nothing and modify nothing. */
  spareKeycodes(): number[] {
    return [...this.keys.keys()].filter(
      (keycode) =>
        keycode !== UNUSED_KEYCODE &&
        !this.modifierOfKey.has(keycode) &&
        this.keys.get(keycode)!.keysyms.every((keysym) => keysym === NO_SYMBOL),
    );
  }

  /** The plainest stroke for each keysym within reach, in this layout group and with these modifiers locked. */
  strokes(group: number, locked: number): Map<number, Stroke> {
    const state = `${group} ${locked}`;
    let strokes = this.strokesByState.get(state);
    if (!strokes) this.strokesByState.set(state, (strokes = this.findStrokes(group, locked)));
    return strokes;
  }

  /**
   * Replaces keys' records on these devices. One request spans them all, with the keys between as they are,
   * because every app reads the whole keymap again after each request.
   */
  write(x: Connection, devices: number[], changes: Map<number, Uint8Array>): void {
    const first = Math.min(...changes.keys());
    const keycodes = Array.from({ length: Math.max(...changes.keys()) - first + 1 }, (_, index) => first + index);
    const span = keycodes.map((keycode) => changes.get(keycode) ?? this.recordOf(keycode));
    const bytes = Buffer.concat(span);
    const keysyms = (bytes.length - span.length * KEY_HEADER_BYTES) / 4;
    // Chromium reads the keymap again only when told of a new keyboard. Stating a narrower range of keycodes has
    // the server announce one, and since it never shrinks the range, nothing else comes of it.
    const range = [this.reply.firstKeycode + 1, this.reply.lastKeycode];
    for (const device of devices) {
      if (!x.attempt(Xkb.SetMap, device, PART.keysyms, ...range, first, span.length, keysyms, bytes)) {
        throw new DesktopError(
          'unsupported',
          'The X server refused a key for a character that the layout lacks. Paste it instead.',
        );
      }
    }
    announceState(x);
  }

  private findStrokes(group: number, locked: number): Map<number, Stroke> {
    const keycodes = [...this.keys.keys()];
    const modifierKey = (name: 'shift' | 'altgr'): number | undefined =>
      keycodes.find((key) => this.modifierOfKey.has(key) && this.keysymAt(key, group, 0) === keysymOfName(name));
    const [shift, altGr] = [modifierKey('shift'), modifierKey('altgr')];
    const candidates = [[], [shift], [altGr], [shift, altGr]];
    const combinations = candidates.filter((keys) => keys.every((key) => key !== undefined));

    const strokes = new Map<number, Stroke>();
    for (const main of [true, false]) {
      for (const modifiers of combinations) {
        const state = modifiers.reduce((all, key) => all | this.modifierOfKey.get(key)!, locked);
        for (const keycode of keycodes.filter((key) => key <= LAST_MAIN_KEYCODE === main)) {
          const keysym = canonicalKeysym(this.keysymAt(keycode, group, state));
          if (keysym !== NO_SYMBOL && !strokes.has(keysym)) strokes.set(keysym, { keycode, modifiers });
        }
      }
    }
    return strokes;
  }

  private keysymAt(keycode: number, wantedGroup: number, state: number): number {
    const { groupInfo, types, width, keysyms } = this.keys.get(keycode)!;
    if ((groupInfo & GROUP_INFO.count) === 0) return NO_SYMBOL;
    const group = groupWithin(groupInfo, wantedGroup);
    const type = this.types[types[group]!];
    const entry = type?.entries.find(({ active, modifiers }) => active && modifiers === (state & type.modifiers));
    return keysyms[group * width + (entry?.level ?? 0)] ?? NO_SYMBOL;
  }
}

/**
 * Along with a new keymap, Qt fetches the modifiers and the group as they are by then, and applies them to the keys
 * that are still in its queue. Flipping a lock there and back puts the right state in that queue ahead of them.
 */
function announceState(x: Connection): void {
  const locked = x.call(Xkb.GetState, CORE_KEYBOARD)!.lockedModifiers;
  for (const state of [~locked, locked]) x.send(Xkb.LatchLockState, CORE_KEYBOARD, MOD_3, state & MOD_3);
}

/** A key may have fewer groups than the keyboard, and says which one stands in for the rest. */
function groupWithin(groupInfo: number, group: number): number {
  const count = groupInfo & GROUP_INFO.count;
  if (group < count) return group;
  if (groupInfo & GROUP_INFO.clamp) return count - 1;
  if (!(groupInfo & GROUP_INFO.redirect)) return group % count;
  const target = (groupInfo >> GROUP_INFO.targetShift) & GROUP_INFO.targetMask;
  return target < count ? target : 0;
}

/** A key with one keysym, or a second for Shift, in every group. */
export function keyRecord(keysyms: number[]): Buffer {
  const levels = keysyms.length;
  const record = Buffer.alloc(KEY_HEADER_BYTES + 4 * levels);
  const type = levels > 1 ? TYPE.twoLevel : TYPE.oneLevel;
  pack(record, 0, KEY_LAYOUT, [type, 1, levels, levels, packWords(keysyms)]);
  return record;
}
