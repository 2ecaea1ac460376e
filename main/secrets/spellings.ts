// The ways in which a text comes back: from an app, in an address, or quoted by Deskhand itself.
import { quote } from '../core/text.js';

/** A shorter text is part of ordinary words and numbers, so it counts only where it stands alone. */
export const DISTINCT_LENGTH = 6;
/** The longest start of a text that is looked for before an ellipsis. */
const CLIPPED_LENGTH = 256;
const WORD = '[\\p{L}\\p{N}]';

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const quoted = (text: string): string => quote(text).slice(1, -1);

function spellings(text: string): string[] {
  const forms = [text, text.normalize('NFC'), text.normalize('NFD')].flatMap((form) => [
    form,
    quoted(form),
    quoted(quoted(form)),
    encodeURIComponent(form),
    new URLSearchParams({ '': form }).toString().slice(1),
  ]);
  return [...new Set(forms)].sort((one, other) => other.length - one.length);
}

/** Matches a spelling, or a start of it that an ellipsis has cut short. */
function sourceOf(spelling: string): string {
  const characters = [...spelling].map(escaped);
  if (characters.length < DISTINCT_LENGTH) return `(?<!${WORD})${characters.join('')}(?!${WORD})`;
  const rest = characters
    .slice(DISTINCT_LENGTH, CLIPPED_LENGTH)
    .reduceRight((after, character) => `(?:${character}${after}|…)`, characters.slice(CLIPPED_LENGTH).join(''));
  return characters.slice(0, DISTINCT_LENGTH).join('') + rest;
}

/** Finds every spelling of a text, in any letter case. */
export function patternFor(text: string): RegExp {
  return new RegExp(spellings(text.toWellFormed()).map(sourceOf).join('|'), 'giu');
}
