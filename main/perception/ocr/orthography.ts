/** What no word of a script has, and its model makes of another script or of a blurred letter. */
const IMPOSSIBLE = [
  // A short i after a consonant, and a soft sign or a yery after a vowel or at a word's start.
  /[бвгджзклмнпрстфхцчшщ]й|(?:[аеиоуыэюя]|(?<!\p{L}))[ьы]/iu,
  // A final sigma inside a word, and the other at its end.
  /ς\p{L}|\p{Ll}σ(?![\p{L}.'’])/u,
];
const GREEK_WORD = /\p{sc=Greek}*(?=\p{Ll})\p{sc=Greek}+/gu;
const SYLLABLE = /[αεηιουω]+/gi;

/** Whether a text breaks a rule of spelling. In Greek, a word of several syllables has an accent, and one only. */
export function isMisspelt(text: string): boolean {
  const lacksAccent = (word: string): boolean => {
    const parts = word.normalize('NFD');
    const accents = parts.match(/\u0301/g)?.length ?? 0;
    return accents > 1 || (accents === 0 && (parts.match(SYLLABLE)?.length ?? 0) > 1);
  };
  return IMPOSSIBLE.some((pattern) => pattern.test(text)) || (text.match(GREEK_WORD) ?? []).some(lacksAccent);
}
