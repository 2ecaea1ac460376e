import type { NativeWindow } from '../../../native/contract/display.js';
import type { Key } from '../../../native/contract/input.js';
import type { PolicyLists } from '../supervisor/api.js';
import { fitsAnyCase } from './pattern.js';

// prettier-ignore
export const DEFAULT_LISTS: PolicyLists = {
  closing_shortcuts: ['alt+f4', 'ctrl+f4', 'ctrl+w', 'ctrl+q', 'super+q', 'ctrl+alt+delete', 'ctrl+alt+backspace'],
  risky_controls: [
    'delete', 'remove', 'erase', 'discard', "don't save", 'without saving', 'to trash', 'empty trash',
    'empty recycle bin', 'uninstall', 'send', 'publish', 'pay', 'buy', 'purchase', 'place order', 'place your order',
    'confirm payment', 'transfer', 'quit', 'exit', 'close window', 'end task', 'shut down', 'reboot', 'log out',
    'löschen', 'senden', 'bezahlen', 'kaufen', 'supprimer', 'envoyer', 'payer', 'acheter',
    'eliminar', 'enviar', 'pagar', 'comprar', 'удалить', 'отправить', 'оплатить', '删除', '发送', '支付', '削除', '送信',
  ],
  // A launcher runs any command that is typed into it, so it counts as a terminal.
  terminals: [
    '*terminal*', 'xterm', 'uxterm', '*rxvt*', 'konsole', 'kitty', 'alacritty', 'wezterm*', 'ghostty', 'tilix',
    'terminator', 'terminology', 'kgx', 'ptyxis', 'guake', 'yakuake', 'tilda', 'sakura', 'st', 'hyper', 'tabby', 'warp',
    'cmd', 'powershell*', 'pwsh', 'conhost', 'openconsole', 'ConsoleWindowClass', 'mintty', 'conemu*', 'putty', 'wsl',
    'explorer: Run', 'searchhost', 'searchapp', 'startmenuexperiencehost', 'powertoys.powerlauncher',
    'krunner', 'rofi', 'dmenu', 'gmrun', 'xfce4-appfinder', 'ulauncher',
  ],
  password_managers: [
    '1password*', 'bitwarden*', 'keepass*', 'lastpass*', 'dashlane*', 'enpass*', 'nordpass*', 'proton*pass*',
    'roboform*', 'keeperpasswordmanager', 'pwsafe', 'seahorse', 'kwalletmanager*', 'qtpass',
    '*: *Google Password Manager*', '*: Bitwarden Web*', 'explorer: Credential Manager',
  ],
};

export const LIST_NAMES = Object.keys(DEFAULT_LISTS) as (keyof PolicyLists)[];

/** An entry is an app's name or a window class, or `APP: TITLE`. */
export function listsWindow(
  list: readonly string[],
  window: Pick<NativeWindow, 'app' | 'className' | 'title'>,
): boolean {
  return list.some((entry) => {
    const colon = entry.indexOf(':');
    const app = colon < 0 ? entry : entry.slice(0, colon);
    if (!fitsAnyCase(app, window.app) && !fitsAnyCase(app, window.className)) return false;
    return colon < 0 || fitsAnyCase(entry.slice(colon + 1).trim(), window.title);
  });
}

// prettier-ignore
const KEY_SPELLINGS = new Map([
  ['control', 'ctrl'], ['win', 'super'], ['meta', 'super'], ['cmd', 'super'],
  ['del', 'delete'], ['esc', 'escape'], ['return', 'enter'],
]);

export function keysOf(shortcut: string): Key[] {
  return shortcut.split(/\+(?!$)/).map((part) => {
    const key = part.trim().toLowerCase();
    return KEY_SPELLINGS.get(key) ?? key;
  });
}

/** The listed shortcut whose keys are all down. More keys do not excuse it: `ctrl+shift+w` closes more than `ctrl+w`. */
export function listedShortcut(list: readonly string[], keys: readonly Key[]): string | undefined {
  const down = keys.map((key) => key.toLowerCase());
  return list.find((shortcut) => keysOf(shortcut).every((key) => down.includes(key)));
}

/** Lower-case words between single spaces, without what could disguise one: mnemonics, invisible or wide characters. */
export function wordsOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}&'’]/gu, '')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
}

const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const needles = new WeakMap<readonly string[], string[]>();

/** Whether a listed phrase stands in the name as whole words: `Send now`, but not `Sender`. */
export function listsName(list: readonly string[], name: string): boolean {
  let phrases = needles.get(list);
  if (!phrases) {
    phrases = list
      .map(wordsOf)
      .filter(Boolean)
      .map((words) => (WRITTEN_WITHOUT_SPACES.test(words) ? words : ` ${words} `));
    needles.set(list, phrases);
  }
  const haystack = ` ${wordsOf(name)} `;
  return phrases.some((phrase) => haystack.includes(phrase));
}
