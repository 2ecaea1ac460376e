import type { Actor } from '../../action/course/actor.js';
import type { Entry } from '../../action/keyboard/entry.js';
import type { Look } from '../../perception/screen-model.js';

export interface Typing {
  text: string;
  append?: boolean;
  method?: 'auto' | 'keys' | 'paste';
  interval_ms?: number;
  submit?: boolean;
}

/** A text on its way into the element that has the caret. */
export interface Edit extends Typing {
  actor: Actor;
  look: Look;
  entry: Entry;
  /** Whether the call named a target. */
  named: boolean;
}

export type Method = 'keys' | 'paste';

/** Longer text is pasted, which costs the same at any length. */
export const KEYS_UP_TO = 120;

/** The ways to try, best first. An editor acts on keys: it indents, closes brackets and corrects words. */
export function methodsFor({ text, method = 'auto', interval_ms: interval, entry }: Edit, isEditor: boolean): Method[] {
  if (method !== 'auto') return [method];
  if (interval || entry.element?.states.includes('password')) return ['keys'];
  if (text.length > KEYS_UP_TO || /[\n\t]/.test(text)) return ['paste'];
  return isEditor ? ['paste', 'keys'] : ['keys', 'paste'];
}

/** Puts the text in place of what is selected. `arrived` lets a paste give the clipboard back early. */
export function put(
  { entry, text, interval_ms: interval }: Edit,
  method: Method,
  arrived?: () => Promise<boolean>,
): Promise<void> {
  if (text === '') return entry.strike(['backspace']);
  return method === 'keys' ? entry.keys(text, interval) : entry.paste(text, arrived);
}

/** An editor in a page takes a lone bracket or quote for a key even when it is pasted, and pairs it. */
export const isPaired = (text: string): boolean => /^[()[\]{}<>"'`]$/.test(text);

/** As `put`, for such an editor. */
export async function putUnpaired(edit: Edit, method: Method, arrived?: () => Promise<boolean>): Promise<void> {
  if (method === 'keys' || !isPaired(edit.text)) return put(edit, method, arrived);
  await edit.entry.paste(`${edit.text}x`);
  await edit.entry.strike(['backspace']);
}
