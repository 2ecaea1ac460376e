import type { Point } from './geometry.js';

export const BUTTONS = ['left', 'right', 'middle', 'back', 'forward'] as const;
export type Button = (typeof BUTTONS)[number];

export const MODIFIER_KEYS = ['ctrl', 'shift', 'alt', 'super', 'altgr'] as const;
export type ModifierKey = (typeof MODIFIER_KEYS)[number];

// prettier-ignore
export const NAMED_KEYS = [
  ...MODIFIER_KEYS,
  'enter', 'tab', 'escape', 'space', 'backspace', 'delete', 'insert',
  'home', 'end', 'pageup', 'pagedown', 'left', 'right', 'up', 'down',
  'capslock', 'numlock', 'scrolllock', 'printscreen', 'pause', 'menu',
  'f1', 'f2', 'f3', 'f4', 'f5', 'f6', 'f7', 'f8', 'f9', 'f10', 'f11', 'f12',
  'f13', 'f14', 'f15', 'f16', 'f17', 'f18', 'f19', 'f20', 'f21', 'f22', 'f23', 'f24',
  'numpad0', 'numpad1', 'numpad2', 'numpad3', 'numpad4', 'numpad5', 'numpad6', 'numpad7', 'numpad8', 'numpad9',
  'numpadadd', 'numpadsubtract', 'numpadmultiply', 'numpaddivide', 'numpaddecimal', 'numpadenter',
  'volumeup', 'volumedown', 'volumemute', 'playpause', 'nexttrack', 'previoustrack', 'browserback', 'browserforward',
] as const;
export type NamedKey = (typeof NAMED_KEYS)[number];

/**
 * A named key, or one character. For a character the back end presses whatever gives it under the
 * current layout, Shift included, and `ctrl` with `s` is that shortcut under a Russian layout too.
 */
export type Key = string;

export function isNamedKey(key: Key): key is NamedKey {
  return (NAMED_KEYS as readonly string[]).includes(key);
}

export type InputEvent =
  | ({ type: 'move' } & Point)
  | { type: 'button'; button: Button; down: boolean }
  /** In notches; positive is right and down. */
  | { type: 'wheel'; dx: number; dy: number }
  | { type: 'key'; key: Key; down: boolean }
  /** Any Unicode, exact under any layout and with Caps Lock on. `\n` is Enter and `\t` is Tab. */
  | { type: 'text'; text: string };

export type Press = Extract<InputEvent, { down: boolean }>;
