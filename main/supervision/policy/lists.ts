import { appsOfKind } from '../../conventions/apps.js';
import { CHORDS } from '../../conventions/shortcuts.js';
import type { PolicyLists } from '../supervisor/api.js';

// prettier-ignore
export const DEFAULT_LISTS: PolicyLists = {
  closing_shortcuts: CHORDS.closing,
  risky_controls: [
    'delete', 'remove', 'erase', 'discard', "don't save", 'without saving', 'to trash', 'empty trash',
    'empty recycle bin', 'uninstall', 'send', 'publish', 'pay', 'buy', 'purchase', 'place order', 'place your order',
    'confirm payment', 'transfer', 'quit', 'exit', 'close window', 'end task', 'shut down', 'reboot', 'log out',
    'löschen', 'senden', 'bezahlen', 'kaufen', 'supprimer', 'envoyer', 'payer', 'acheter',
    'eliminar', 'enviar', 'pagar', 'comprar', 'удалить', 'отправить', 'оплатить', '删除', '发送', '支付', '削除', '送信',
  ],
  terminals: appsOfKind('terminal', 'launcher'),
  password_managers: appsOfKind('password manager'),
};

export const LIST_NAMES = Object.keys(DEFAULT_LISTS) as (keyof PolicyLists)[];

/** Lower-case words between single spaces, without what could disguise one: mnemonics, invisible or wide characters. */
export function wordsOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}&'’]/gu, '')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
}

export const WRITTEN_WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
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
