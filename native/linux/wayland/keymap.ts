// Deskhand types on a keymap of its own: a US keyboard, whose third and fourth levels take any other character.
import { isNamedKey, type Key, type NamedKey, NAMED_KEYS } from '../../contract/input.js';
import { keysymOfCharacter, keysymOfName } from '../x11/keysyms.js';

const UNUSED = 'VoidSymbol';

/** The kernel's key codes. */
// prettier-ignore
export const KEY_CODES: Record<NamedKey, number> = {
  ctrl: 29, shift: 42, alt: 56, super: 125, altgr: 100,
  enter: 28, tab: 15, escape: 1, space: 57, backspace: 14, delete: 111, insert: 110,
  home: 102, end: 107, pageup: 104, pagedown: 109, left: 105, right: 106, up: 103, down: 108,
  capslock: 58, numlock: 69, scrolllock: 70, printscreen: 99, pause: 119, menu: 127,
  f1: 59, f2: 60, f3: 61, f4: 62, f5: 63, f6: 64, f7: 65, f8: 66, f9: 67, f10: 68, f11: 87, f12: 88,
  f13: 183, f14: 184, f15: 185, f16: 186, f17: 187, f18: 188, f19: 189, f20: 190, f21: 191, f22: 192, f23: 193, f24: 194,
  numpad0: 82, numpad1: 79, numpad2: 80, numpad3: 81, numpad4: 75, numpad5: 76, numpad6: 77, numpad7: 71, numpad8: 72,
  numpad9: 73, numpadadd: 78, numpadsubtract: 74, numpadmultiply: 55, numpaddivide: 98, numpaddecimal: 83,
  numpadenter: 96, volumeup: 115, volumedown: 114, volumemute: 113, playpause: 164, nexttrack: 163,
  previoustrack: 165, browserback: 158, browserforward: 159,
};

const ROWS = [
  { name: 'AE', first: 2, plain: '1234567890-=', shifted: '!@#$%^&*()_+' },
  { name: 'AD', first: 16, plain: 'qwertyuiop[]', shifted: 'QWERTYUIOP{}' },
  { name: 'AC', first: 30, plain: "asdfghjkl;'", shifted: 'ASDFGHJKL:"' },
  { name: 'AB', first: 44, plain: 'zxcvbnm,./', shifted: 'ZXCVBNM<>?' },
];
const MAIN_KEYS = [
  ...ROWS.flatMap(({ name, first, plain, shifted }) =>
    [...plain].map((character, index) => ({
      name: name + String(index + 1).padStart(2, '0'),
      code: first + index,
      characters: [character, shifted[index]!],
    })),
  ),
  { name: 'TLDE', code: 41, characters: ['`', '~'] },
  { name: 'BKSL', code: 43, characters: ['\\', '|'] },
];
const KEY_OF_CHARACTER: Record<string, NamedKey> = { '\n': 'enter', '\r': 'enter', '\t': 'tab', ' ': 'space' };
/** The keys that the stock keymap gives another meaning, or one that depends on Num Lock, by XKB's names. */
const OWN_MEANINGS: [string, NamedKey][] = [
  ['RALT', 'altgr'],
  ['KPDL', 'numpaddecimal'],
  ...NAMED_KEYS.filter((key) => /^numpad\d$/.test(key)).map((key): [string, NamedKey] => [`KP${key.at(-1)}`, key]),
  ...NAMED_KEYS.filter((key) => /^f(1[3-9]|2\d)$/.test(key)).map((key): [string, NamedKey] => [
    `FK${key.slice(1)}`,
    key,
  ]),
];

/** The codes of the keys to hold for something, its own last. */
export type Stroke = number[];

const hex = (keysym: number): string => `0x${keysym.toString(16)}`;

/** Whether a stock US keymap gives this as ours does. */
export function isOnUsKeyboard(key: Key): boolean {
  return isNamedKey(key) ? !OWN_MEANINGS.some(([, own]) => own === key) : /^[\n\r\t -~]$/.test(key);
}

export class Keymap {
  /** Grows with each change. */
  revision = 0;
  /** Two for each main key. They are given out in a circle, since an Xwayland app looks a key up late. */
  private readonly guests = new Array<string | undefined>(2 * MAIN_KEYS.length).fill(undefined);
  private next = 0;

  /** Finds room for as many of these keys as fit at once, from the first. Returns how many that is. */
  admit(keys: readonly Key[], held: Iterable<Key>): number {
    const needed = new Set(held);
    for (const [index, key] of keys.entries()) {
      if (!this.strokeOf(key)) {
        if (this.guests.every((guest) => guest !== undefined && needed.has(guest))) return index;
        while (needed.has(this.guests[this.next] ?? '')) this.next = (this.next + 1) % this.guests.length;
        this.guests[this.next] = key;
        this.next = (this.next + 1) % this.guests.length;
        this.revision++;
      }
      needed.add(key);
    }
    return keys.length;
  }

  strokeOf(key: Key): Stroke | undefined {
    const named = isNamedKey(key) ? key : KEY_OF_CHARACTER[key];
    if (named) return [KEY_CODES[named]];
    const main = MAIN_KEYS.find(({ characters }) => characters.includes(key));
    if (main) return main.characters[0] === key ? [main.code] : [KEY_CODES.shift, main.code];
    const slot = this.guests.indexOf(key);
    if (slot < 0) return undefined;
    const { code } = MAIN_KEYS[slot % MAIN_KEYS.length]!;
    return slot < MAIN_KEYS.length ? [KEY_CODES.altgr, code] : [KEY_CODES.altgr, KEY_CODES.shift, code];
  }

  /** The body of an `xkb_symbols` section that goes on top of `pc+us+inet(evdev)`. Caps Lock picks a fifth level, like the first. */
  symbols(): string {
    const key = (name: string, type: string, keysyms: string[]): string =>
      `replace key <${name}> { type[Group1] = "${type}", [ ${keysyms.join(', ')} ] };`;
    const main = MAIN_KEYS.map(({ name, characters }, index) => {
      const levels = [...characters, this.guests[index], this.guests[index + MAIN_KEYS.length], characters[0]];
      const keysyms = levels.map((each) => (each === undefined ? UNUSED : hex(keysymOfCharacter(each))));
      return key(name, 'FOUR_LEVEL_PLUS_LOCK', keysyms);
    });
    const others = OWN_MEANINGS.map(([name, own]) => key(name, 'ONE_LEVEL', [hex(keysymOfName(own))]));
    return [...main, ...others].join('\n');
  }
}
