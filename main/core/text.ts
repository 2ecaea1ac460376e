import { distance as editDistance } from 'fastest-levenshtein';

export { editDistance };

/** Characters that JSON does not escape, though they can break a line, reorder one or steer a terminal. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Text from the screen or an agent as a JSON string: one line of well-formed Unicode that cannot pose as ours. */
export function quote(text: string, maxLength = Infinity): string {
  return JSON.stringify(clip(text, maxLength)).replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The first `length` UTF-16 units, or one fewer where that would split a character. */
export function cut(text: string, length: number): string {
  const splits = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splits ? length - 1 : length);
}

/** At most `maxLength` units of well-formed text, ending in an ellipsis where it was longer. */
export function clip(text: string, maxLength: number): string {
  return (text.length <= maxLength ? text : `${cut(text, maxLength - 1)}…`).toWellFormed();
}

export function plural(count: number, noun: string): string {
  if (count === 1) return `1 ${noun}`;
  return `${count} ${noun}${/(s|x|ch)$/.test(noun) ? 'es' : 's'}`;
}

/** A sentence, with a space before it, that offers what `word` is likely a misspelling of; empty when none is near. */
export function suggestion(word: string, choices: readonly string[]): string {
  const typed = word.slice(0, 64).toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const choice of choices) {
    const distance = editDistance(typed, choice.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [choice, distance];
  }
  return best === undefined ? '' : ` Did you mean ${best}?`;
}
