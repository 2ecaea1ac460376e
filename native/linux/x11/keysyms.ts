import koffi from 'koffi';
import type { NamedKey } from '../../contract/input.js';

export const NO_SYMBOL = 0;
const UNICODE_BASE = 0x0100_0000;
const LAST_LATIN_1 = 0xff;
const FIRST_FUNCTION_KEYSYM = 0xfd00;
const F1 = 0xffbe;
const KP_0 = 0xffb0;

type NumberedKey = Extract<NamedKey, `f${number}` | `numpad${number}`>;

// prettier-ignore
const KEYSYMS: Record<Exclude<NamedKey, NumberedKey>, number> = {
  ctrl: 0xffe3, shift: 0xffe1, alt: 0xffe9, super: 0xffeb, altgr: 0xfe03,
  enter: 0xff0d, tab: 0xff09, escape: 0xff1b, space: 0x20, backspace: 0xff08, delete: 0xffff, insert: 0xff63,
  home: 0xff50, end: 0xff57, pageup: 0xff55, pagedown: 0xff56, left: 0xff51, right: 0xff53, up: 0xff52, down: 0xff54,
  capslock: 0xffe5, numlock: 0xff7f, scrolllock: 0xff14, printscreen: 0xff61, pause: 0xff13, menu: 0xff67,
  numpadadd: 0xffab, numpadsubtract: 0xffad, numpadmultiply: 0xffaa, numpaddivide: 0xffaf,
  numpaddecimal: 0xffae, numpadenter: 0xff8d,
  volumeup: 0x1008ff13, volumedown: 0x1008ff11, volumemute: 0x1008ff12, playpause: 0x1008ff14,
  nexttrack: 0x1008ff17, previoustrack: 0x1008ff16, browserback: 0x1008ff26, browserforward: 0x1008ff27,
};

export function keysymOfName(key: NamedKey): number {
  const [, family, number] = /^(f|numpad)(\d+)$/.exec(key) ?? [];
  if (family) return (family === 'f' ? F1 - 1 : KP_0) + Number(number);
  return KEYSYMS[key as keyof typeof KEYSYMS];
}

export function keysymOfCharacter(character: string): number {
  if (character === '\n' || character === '\r') return KEYSYMS.enter;
  if (character === '\t') return KEYSYMS.tab;
  const codePoint = character.codePointAt(0)!;
  return codePoint <= LAST_LATIN_1 ? codePoint : UNICODE_BASE + codePoint;
}

function loadLegacyTable(): (keysym: number) => number {
  try {
    return koffi.load('libxkbcommon.so.0').func('uint32_t xkb_keysym_to_utf32(uint32_t)') as (keysym: number) => number;
  } catch {
    // Such characters are then typed on borrowed keys, which is slower and as exact.
    return () => 0;
  }
}

const legacyCodePoint = loadLegacyTable();

/** Layouts give Cyrillic, Greek and the like by keysyms older than Unicode. This is the one that we look for. */
export function canonicalKeysym(keysym: number): number {
  const isLegacy = keysym > LAST_LATIN_1 && keysym < FIRST_FUNCTION_KEYSYM;
  const codePoint = isLegacy ? legacyCodePoint(keysym) : 0;
  return codePoint === 0 ? keysym : keysymOfCharacter(String.fromCodePoint(codePoint));
}
