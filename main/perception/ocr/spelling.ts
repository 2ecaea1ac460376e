import type { Ink, InkWord } from './engine.js';

/** The recogniser writes a pipe as 丨, which is no sign of Chinese. */
export const HAN = /(?!丨)\p{sc=Han}/u;

const FULL_WIDTH = /[\uff01-\uff5e]/g;
const STAND_INS: Record<string, string> = {
  '。': '.',
  '“': '"',
  '”': '"',
  '‘': "'",
  '’': "'",
  '【': '[',
  '】': ']',
  丨: '|',
  θ: '0',
};

/** Chooses between lookalike characters by their neighbours and their shape. */
export function respell(words: InkWord[], ink: Ink): void {
  const chinese = words.some(({ text }) => HAN.test(text));
  for (const word of words) {
    if (!chinese) {
      word.text = word.text.replace(FULL_WIDTH, (sign) => sign.normalize('NFKC'));
      word.text = word.text.replace(/[。“”‘’【】丨θ]/g, (sign) => STAND_INS[sign]!);
    }
    word.text = word.text.replace(/[(（]([\w.]+)[)）]/g, '($1)');
    word.text = word.text.replace(/(?<![\p{L}\d])[\dOol][\dOol.,:]*(?![\p{L}\d])/gu, (number) =>
      /\d/.test(number) ? number.replace(/o/gi, '0').replace(/l/g, '1') : number,
    );
    const narrow = word.to - word.from < 0.8 * ink.height;
    if (words.length === 1 && /^[Oo]$/.test(word.text)) word.text = narrow ? '0' : 'O';
    if (words.length === 1 && /^[csvwxz]$/.test(word.text) && ink.height >= 8) word.text = word.text.toUpperCase();
  }
}
