/** What no word of a script has, and its model makes of another script or of a blurred letter. */
const IMPOSSIBLE = [
  // A short i after a consonant, and a soft sign or a yery after a vowel or at a word's start.
  /[бвгджзклмнпрстфхцчшщ]й|(?:[аеиоуыэюя]|(?<!\p{L}))[ьы]/iu,
  // A part of a Hangul syllable that stands alone, and a wide Latin letter.
  /[\u3131-\u318e\uff21-\uff5a]/u,
  // A final sigma inside a word, and the other at its end.
  /ς\p{L}|\p{Ll}σ(?![\p{L}.'’])/u,
];
const GREEK_WORD = /\p{sc=Greek}*(?=\p{Ll})\p{sc=Greek}+/gu;
const SYLLABLE = /[αεηιουω]+/gi;

/** A syllable's last consonant is its number modulo 28. The formal endings follow a `b`, which looks like an `m`. */
const HANGUL = { first: 0xac00, finals: 28, m: 16 };

/** At a few pixels' size, Tesseract takes the second of each pair for the first. */
const LOOKALIKES = new Map(
  'ëě êě ñň üů ûů ÜÚ ÖÓ ÕÓ õó öó ïí ìí îí èé àá òó'.split(' ').map(([seen, meant]) => [seen!, meant!]),
);
/** And these, which few languages have, for a circumflex, a tilde or an acute. */
const RARE = new Map('āâ ēê ūü ōõ åâ ÅÁ'.split(' ').map(([seen, meant]) => [seen!, meant!]));
/** Where Czech has a caron, French and Spanish have no such letter. */
const MISPLACED = /(?<=[bdfmnptv])ë|ñ(?![aeiouáéíóú])/g;

export function isInOneAlphabet(text: string, alphabets: readonly string[]): boolean {
  const accented = text.match(/(?![a-z])\p{L}/giu) ?? [];
  return accented.length === 0 || alphabets.some((alphabet) => accented.every((letter) => alphabet.includes(letter)));
}

/** Puts right what none of the languages writes, and one of them writes nearly so. */
export function respelt(text: string, alphabets: readonly string[]): string {
  const fits = (word: string): boolean => isInOneAlphabet(word, alphabets);
  const inOneAlphabet = (word: string): string => {
    const spellings = alphabets.map((alphabet) =>
      word.replace(/./gu, (letter) => (alphabet.includes(letter) ? letter : (LOOKALIKES.get(letter) ?? letter))),
    );
    // A name with a single foreign letter may well be right.
    const isMixed = new Set(word.match(/\P{ASCII}/gu)).size > 1 && !fits(word);
    return (isMixed && spellings.find(fits)) || word;
  };
  const hasCarons = alphabets.some((alphabet) => alphabet.includes('ě'));
  const known = (letter: string, at: number): string => {
    const meant = letter === 'ā' && /^(o|\P{L}|$)/u.test(text.slice(at + 1)) ? 'ã' : RARE.get(letter);
    return meant && !fits(letter) && fits(meant) ? meant : letter;
  };
  return text
    .replace(/\P{ASCII}/gu, known)
    .replace(MISPLACED, (letter) => (hasCarons ? LOOKALIKES.get(letter)! : letter))
    .replace(/\p{sc=Latin}+/gu, inOneAlphabet)
    .replace(/[가-힣](?=니[다까])/g, (syllable) => {
      const code = syllable.charCodeAt(0);
      return (code - HANGUL.first) % HANGUL.finals === HANGUL.m ? String.fromCharCode(code + 1) : syllable;
    });
}

/** Whether a text breaks a rule of spelling. In Greek, a word of several syllables has an accent, and one only. */
export function isMisspelt(text: string): boolean {
  const lacksAccent = (word: string): boolean => {
    const parts = word.normalize('NFD');
    const accents = parts.match(/\u0301/g)?.length ?? 0;
    return accents > 1 || (accents === 0 && (parts.match(SYLLABLE)?.length ?? 0) > 1);
  };
  return IMPOSSIBLE.some((pattern) => pattern.test(text)) || (text.match(GREEK_WORD) ?? []).some(lacksAccent);
}
