import {
  isNamedKey,
  MODIFIER_KEYS,
  NAMED_KEYS,
  type InputEvent,
  type Key,
  type ModifierKey,
} from '../../native/contract/input.js';
import { ToolError } from '../core/errors.js';
import { quote, suggestion } from '../core/text.js';

// prettier-ignore
const SPELLINGS = new Map<string, Key>(Object.entries({
  control: 'ctrl', ctl: 'ctrl', strg: 'ctrl', option: 'alt', opt: 'alt',
  win: 'super', windows: 'super', meta: 'super', cmd: 'super', command: 'super',
  return: 'enter', ret: 'enter', esc: 'escape', spacebar: 'space', del: 'delete', ins: 'insert', bksp: 'backspace',
  pgup: 'pageup', prior: 'pageup', pgdn: 'pagedown', pgdown: 'pagedown', next: 'pagedown',
  caps: 'capslock', print: 'printscreen', prtsc: 'printscreen', break: 'pause', apps: 'menu', contextmenu: 'menu',
  plus: '+', minus: '-', dash: '-', hyphen: '-', equal: '=', equals: '=', comma: ',', period: '.', dot: '.',
  slash: '/', backslash: '\\', semicolon: ';', colon: ':', apostrophe: "'", quote: "'", grave: '`', backquote: '`',
  asterisk: '*', underscore: '_', bracketleft: '[', bracketright: ']',
}));

export const isModifier = (key: Key): key is ModifierKey => (MODIFIER_KEYS as readonly string[]).includes(key);

function readKey(word: string): Key | undefined {
  if ([...word].length === 1) return word === ' ' ? 'space' : word;
  const name = word
    .toLowerCase()
    .replace(/^(control|ctrl|shift|alt|super|meta)(_?[lr]|left|right)$/, '$1')
    .replace(/[\s_-]/g, '')
    .replace(/^arrow|arrow$/, '')
    .replace(/^(kp|num(?=\d))/, 'numpad')
    .replace(/^(key|digit)(?=.$)/, '');
  return isNamedKey(name) || /^[a-z\d]$/.test(name) ? name : SPELLINGS.get(name);
}

function wordsOfChord(text: string): string[] {
  return text
    .replace(/(?<=^|[+-])(ctrl|control|alt|shift|super|win|meta|cmd|command|option)-(?=.)/gi, '$1+')
    .split(/(?<=[^+])\+(?=.)/);
}

/** The keys of one chord as a policy spells it, in lower case. A word that is no key's name stays, and matches none. */
export function keysOf(chord: string): Key[] {
  return wordsOfChord(chord).map((word) => (readKey(word.trim() || word) ?? word).toLowerCase());
}

/** One spelling for all ways of writing a chord: `Shift+Control+W` is `ctrl+shift+w`. */
export function spellChord(chord: string): string {
  const keys = keysOf(chord);
  return [...keys.filter(isModifier).sort(), ...keys.filter((key) => !isModifier(key))].join('+');
}

/** Whether all keys of a listed chord are down. More keys do not excuse it: `ctrl+shift+w` closes more than `ctrl+w`. */
export function listsChord(list: readonly string[], keys: readonly Key[]): boolean {
  const down = keys.map((key) => key.toLowerCase());
  return list.some((chord) => keysOf(chord).every((key) => down.includes(key)));
}

function readChord(text: string): Key[] {
  const keys = wordsOfChord(text).map((word) => {
    const key = readKey(word);
    if (key !== undefined) return key;
    const hint = suggestion(word, NAMED_KEYS) || ' To enter text, use type.';
    throw new ToolError('invalid_argument', `${quote(word, 40)} is not a key's name.${hint}`);
  });
  // People write Ctrl+S for the chord without Shift.
  return keys.length > 1 ? keys.map((key) => key.toLowerCase()) : keys;
}

/** `Ctrl+S`, `control+s`, `Page Down`, or several with spaces between: `ctrl+a delete`. */
export function parseChords(text: string): Key[][] {
  const tight = text === ' ' ? text : text.trim().replace(/(?<=\w) \+ (?=\S)/g, '+');
  const whole = readKey(tight);
  if (whole !== undefined) return [[whole]];
  if (tight === '') throw new ToolError('invalid_argument', 'keys is empty. Pass a key or a chord, such as ctrl+s.');
  return tight
    .replace(/\b(page|caps|num|scroll) (up|down|lock)\b/gi, '$1$2')
    .split(/,?\s+/)
    .map(readChord);
}

export function parseModifiers(names: readonly string[] = []): ModifierKey[] {
  return names
    .flatMap(parseChords)
    .flat()
    .map((key) => {
      if (isModifier(key)) return key;
      throw new ToolError(
        'invalid_argument',
        `${quote(key, 40)} is not a modifier. They are ${MODIFIER_KEYS.join(', ')}.`,
      );
    });
}

export const keysDown = (keys: readonly Key[]): InputEvent[] => keys.map((key) => ({ type: 'key', key, down: true }));
export const keysUp = (keys: readonly Key[]): InputEvent[] =>
  keys.toReversed().map((key) => ({ type: 'key', key, down: false }));
export const strike = (keys: readonly Key[]): InputEvent[] => [...keysDown(keys), ...keysUp(keys)];
