import type { Sighting } from './element.js';

/** Text as it compares: without case, odd spacing, curled quotes or compatibility forms. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();
}

const SHORTCUT = /(\t.*| \(?(ctrl|alt|shift|cmd|meta)\+\S+?\)?)$/i;
const TRIMMINGS = /(?<=[\p{L}\p{N})])[\s:*]*(\.\.\.)?$/u;

/** A name as people say it: `Save As…`, `Name: *` and `Copy (Ctrl+C)` without their trimmings. */
export function plainName(name: string): string {
  return fold(name.replace(SHORTCUT, '')).replace(TRIMMINGS, '');
}

/** What OCR confuses, made the same. It drops spaces, which OCR also loses. */
export function lookalike(folded: string): string {
  return folded
    .replace(/[o°]/g, '0')
    .replace(/[il|!]/g, '1')
    .replace(/rn/g, 'm')
    .replace(/ /g, '');
}

interface Forms {
  raw: string[];
  plain: string[];
  /** Names and value, for searching inside. */
  text: string;
}

const forms = new WeakMap<Sighting, Forms>();

export function formsOf(element: Sighting): Forms {
  let known = forms.get(element);
  if (!known) {
    const raw = [element.name, ...(element.aliases ?? [])].filter(Boolean);
    known = { raw, plain: raw.map(plainName), text: [...raw, element.value ?? ''].map(fold).join('\n') };
    forms.set(element, known);
  }
  return known;
}

/** Whether the element's names or value hold this folded text, allowing for OCR where OCR read them. */
export function holdsText(element: Sighting, folded: string): boolean {
  const { text } = formsOf(element);
  if (text.includes(folded)) return true;
  // A misread digit is a different number, so only a text with letters may match loosely.
  return element.source !== 'accessibility' && /\p{L}{3}/u.test(folded) && lookalike(text).includes(lookalike(folded));
}
