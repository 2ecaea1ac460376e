import { WRITTEN_WITHOUT_SPACES, wordsOf } from '../lists.js';

/** How many words `…` may stand for, and how many characters in a script without spaces. */
const GAP = { words: '(?: \\S+){0,6}? ', characters: '.{0,12}?' };

/** Phrases to look for in a text that has been through `wordsOf`. */
export class Phrases {
  readonly source: string;
  private compiled: RegExp | undefined;

  /** Commas part the phrases. `*` is the rest of a word, and `…` a few words. */
  constructor(list: string) {
    const phrases = list.split(',').map((phrase) => phrase.trim());
    const longestFirst = phrases.filter(Boolean).sort((one, other) => other.length - one.length);
    const unspaced = longestFirst.filter((phrase) => WRITTEN_WITHOUT_SPACES.test(phrase));
    const spaced = longestFirst.filter((phrase) => !unspaced.includes(phrase));
    const words = spaced.map((phrase) => phrase.replaceAll('*', '\\S*').replaceAll(' … ', GAP.words));
    const sources = [
      ...(words.length > 0 ? [`(?<!\\S)(?:${words.join('|')})(?!\\S)`] : []),
      ...unspaced.map((phrase) => phrase.replaceAll('…', GAP.characters)),
    ];
    this.source = `(?:${sources.join('|') || '(?!)'})`;
  }

  private get pattern(): RegExp {
    return (this.compiled ??= new RegExp(this.source, 'gu'));
  }

  in(words: string): boolean {
    return words.search(this.pattern) >= 0;
  }

  starts(words: string): boolean {
    return words.search(this.pattern) === 0;
  }

  /** The words before and after each place where one stands. */
  around(words: string): { before: string; after: string }[] {
    return [...words.matchAll(this.pattern)].map(({ index, 0: found }) => ({
      before: words.slice(0, index).trim(),
      after: words.slice(index + found.length).trim(),
    }));
  }

  without(words: string): string {
    return words.replace(this.pattern, ' ').replace(/ +/g, ' ').trim();
  }

  /** Whether the words are made of these phrases alone. */
  are(words: string): boolean {
    return words !== '' && this.without(words) === '';
  }
}

/** A control's name without the mnemonic that Chinese and Japanese put after it: `はい(Y)`. */
export function labelWords(name: string): string {
  return wordsOf(name.replace(/[(（][&_]?[a-z][)）]/gi, ''));
}
