// Whether words name a harm that the policy asks about.
import { listsName, wordsOf } from '../lists.js';
import { DENIED_AFTER, DENIED_BEFORE, FILLERS, UNDOING } from './grammar.js';
import { type Harm, HARMS } from './harms.js';
import { labelWords } from './phrases.js';

interface Vocabulary {
  harms: Harm[];
  /** The entries that are no harm's own word, and so count wherever they stand. */
  others: string[];
}

const vocabularies = new WeakMap<readonly string[], Vocabulary>();

function vocabularyOf(list: readonly string[]): Vocabulary {
  let vocabulary = vocabularies.get(list);
  if (!vocabulary) {
    const entries = new Set(list.map(wordsOf));
    const harms = HARMS.filter(({ entry }) => entries.has(wordsOf(entry)));
    const others = list.filter((entry) => !harms.some(({ commands }) => commands.are(wordsOf(entry))));
    vocabularies.set(list, (vocabulary = { harms, others }));
  }
  return vocabulary;
}

/** Whether all that the harm is done to is a trifle: `Remove all filters`, but not `Remove filter and rows`. */
function isTrifling({ commands, trifles }: Harm, words: string): boolean {
  const rest = commands.without(words);
  return trifles.in(rest) && FILLERS.without(trifles.without(rest)) === '';
}

/** Whether a control of this name does harm. */
export function namesHarm(list: readonly string[], name: string): boolean {
  const { harms, others } = vocabularyOf(list);
  if (listsName(others, name)) return true;
  const words = labelWords(name);
  return !UNDOING.starts(words) && harms.some((harm) => harm.commands.in(words) && !isTrifling(harm, words));
}

/** The entry of the list whose harm a dialog's sentence announces, if any. */
export function announcedHarm(list: readonly string[], sentence: string): string | undefined {
  const { harms, others } = vocabularyOf(list);
  const words = wordsOf(sentence);
  const announces = (harm: Harm): boolean =>
    [...harm.commands.around(words), ...harm.warnings.around(words)].some(
      ({ before, after }) => !DENIED_BEFORE.test(before) && !DENIED_AFTER.test(after),
    ) && !isTrifling(harm, words);
  return harms.find(announces)?.entry ?? others.find((entry) => listsName([entry], sentence));
}
