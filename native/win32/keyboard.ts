import { DesktopError } from '../contract/errors.js';
import { isNamedKey, type Key, type NamedKey } from '../contract/input.js';
import { VK } from './api/input.tables.js';

/** A key of the keyboard, or one UTF-16 unit that is typed whatever the layout. */
export type Stroke = { vk: number; extended?: boolean } | { unit: number };

/** What decides which keys give a character. */
export interface KeyboardState {
  /** As VkKeyScanEx: the key in the low byte and the modifiers in the high one, or -1. */
  scan(unit: number): number;
  /** Whether the key gives nothing until the next one, as an accent's does. */
  isDead(vk: number): boolean;
  capsLock: boolean;
  /** Whether Ctrl, Alt or the Windows key is held. */
  shortcut: boolean;
}

const plain = (vk: number): Stroke => ({ vk });
/** Without the flag, arrows and the keys above them arrive as the number pad's. */
const extended = (vk: number): Stroke => ({ vk, extended: true });

type SerialKey = Extract<NamedKey, `f${number}` | `numpad${number}`>;

// prettier-ignore
const NAMED: Record<Exclude<NamedKey, SerialKey>, Stroke> = {
  ctrl: plain(VK.LCONTROL), shift: plain(VK.LSHIFT), alt: plain(VK.LMENU), super: extended(VK.LWIN),
  altgr: extended(VK.RMENU), enter: plain(VK.RETURN), tab: plain(VK.TAB), escape: plain(VK.ESCAPE),
  space: plain(VK.SPACE), backspace: plain(VK.BACK), delete: extended(VK.DELETE), insert: extended(VK.INSERT),
  home: extended(VK.HOME), end: extended(VK.END), pageup: extended(VK.PRIOR), pagedown: extended(VK.NEXT),
  left: extended(VK.LEFT), right: extended(VK.RIGHT), up: extended(VK.UP), down: extended(VK.DOWN),
  capslock: plain(VK.CAPITAL), numlock: extended(VK.NUMLOCK), scrolllock: plain(VK.SCROLL),
  printscreen: extended(VK.SNAPSHOT), pause: plain(VK.PAUSE), menu: extended(VK.APPS),
  numpadadd: plain(VK.ADD), numpadsubtract: plain(VK.SUBTRACT), numpadmultiply: plain(VK.MULTIPLY),
  numpaddivide: extended(VK.DIVIDE), numpaddecimal: plain(VK.DECIMAL), numpadenter: extended(VK.RETURN),
  volumeup: extended(VK.VOLUME_UP), volumedown: extended(VK.VOLUME_DOWN), volumemute: extended(VK.VOLUME_MUTE),
  playpause: extended(VK.MEDIA_PLAY_PAUSE), nexttrack: extended(VK.MEDIA_NEXT_TRACK),
  previoustrack: extended(VK.MEDIA_PREV_TRACK), browserback: extended(VK.BROWSER_BACK),
  browserforward: extended(VK.BROWSER_FORWARD),
};

const NEEDS = { shift: 0x100, ctrl: 0x200, alt: 0x400 } as const;
const KEY_BITS = 0xff;
const KNOWN_BITS = KEY_BITS | NEEDS.shift | NEEDS.ctrl | NEEDS.alt;

function namedStroke(key: NamedKey): Stroke {
  const [, series, number] = /^(f|numpad)(\d+)$/.exec(key) ?? [];
  if (series === undefined) return NAMED[key as keyof typeof NAMED];
  return plain(series === 'f' ? VK.F1 + Number(number) - 1 : VK.NUMPAD0 + Number(number));
}

const unitsOf = (text: string): Stroke[] => Array.from(text.split(''), (unit) => ({ unit: unit.charCodeAt(0) }));

/** What to press for this key, in order. */
export function strokesForKey(key: Key, state: KeyboardState): Stroke[] {
  if (isNamedKey(key)) return [namedStroke(key)];
  if ([...key].length !== 1) throw new DesktopError('invalid_argument', `${JSON.stringify(key)} is not a key.`);
  // Shortcuts go by virtual keys, which are Latin letters and digits under every layout.
  if (state.shortcut && /^[a-z\d]$/i.test(key)) {
    return [...(/[A-Z]/.test(key) ? [NAMED.shift] : []), plain(key.toUpperCase().charCodeAt(0))];
  }
  const scan = key.length === 1 ? state.scan(key.charCodeAt(0)) : -1;
  const cased = key.toLowerCase() !== key.toUpperCase();
  // Which letters Caps Lock changes differs by layout, so beyond ASCII it is stepped around.
  if (scan & ~KNOWN_BITS || (state.capsLock && !state.shortcut && !/^[a-z]$/i.test(key))) return unitsOf(key);
  if (!state.shortcut && state.isDead(scan & KEY_BITS)) return unitsOf(key);
  const shift = Boolean(scan & NEEDS.shift) !== (state.capsLock && cased && !state.shortcut);
  return [
    ...(scan & NEEDS.ctrl ? [NAMED.ctrl] : []),
    ...(scan & NEEDS.alt ? [NAMED.alt] : []),
    ...(shift ? [NAMED.shift] : []),
    plain(scan & KEY_BITS),
  ];
}

/** For each character, what to tap. The halves of a surrogate pair stay together. */
export function strokesForText(text: string): Stroke[][] {
  return [...text.replace(/\r\n?/g, '\n')].map((character) => {
    if (character === '\n') return [NAMED.enter];
    return character === '\t' ? [NAMED.tab] : unitsOf(character);
  });
}
