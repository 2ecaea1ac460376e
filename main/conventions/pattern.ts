const LITERAL_STAR = '[*]';
const IRREGULAR = /[^ -~]|^ | $| {2}/;
const WILDCARD = /(?<!\[)\*|\*(?!\])/;

/** Whether all of `text` fits. `*` is any run of characters, and `[*]` a star. It never backtracks. */
export function fits(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const [first = '', ...pieces] = pattern.split(WILDCARD).map((piece) => piece.replaceAll(LITERAL_STAR, '*'));
  const last = pieces.pop();
  if (last === undefined) return first === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** Titles and pasted rules hold no-break spaces, invisible marks, decomposed accents and stray blanks, which nobody can see to match. */
function fold(text: string): string {
  if (!IRREGULAR.test(text)) return text.toLowerCase();
  const plain = text.replace(/\p{Cf}/gu, '').normalize('NFC');
  return plain.trim().replace(/\s+/g, ' ').toLowerCase();
}

export function fitsAnyCase(pattern: string, text: string): boolean {
  return fits(fold(pattern), fold(text));
}

/** The pattern that only `text` fits. */
export function literal(text: string): string {
  return text.replaceAll('*', LITERAL_STAR);
}
