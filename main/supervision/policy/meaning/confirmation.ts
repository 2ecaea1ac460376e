// Whether an answer to a dialog does harm, whatever the button is called.
import { listsName, wordsOf } from '../lists.js';
import type { Dialog } from './dialog.js';
import { AGREEING, ASIDE, LEAVING, REFUSING, REGARDLESS, SAVING, WORK } from './grammar.js';
import { announcedHarm } from './harm-in.js';
import { REPLACING } from './harms.js';
import { labelWords } from './phrases.js';

export interface Confirmed {
  /** The entry of `risky_controls` that it falls under. */
  entry: string;
  /** The dialog's own words for it. */
  sentence: string;
}

const NOT_SAVING = "don't save";

const isQuestion = (sentence: string): boolean => /[?？]|是否|[吗嗎か]\W*$/u.test(sentence);
const declines = (words: string): boolean => REFUSING.starts(words) || LEAVING.starts(words);

/** `Save the changes?`, where it is No that loses something. */
function questionOfSaving({ sentences }: Dialog): string | undefined {
  return sentences.find((sentence) => {
    const words = wordsOf(sentence);
    return isQuestion(sentence) && SAVING.in(words) && WORK.in(words) && !REGARDLESS.in(words);
  });
}

function replacement(list: readonly string[], { sentences }: Dialog, answer: string): Confirmed | undefined {
  const all = sentences.map(wordsOf);
  const sentence = sentences[all.findIndex((words) => REPLACING.existing.in(words))];
  const replaces = [answer, ...all].some((words) => REPLACING.verbs.in(words));
  return sentence && replaces && listsName(list, REPLACING.entry) ? { entry: REPLACING.entry, sentence } : undefined;
}

/** The harm that pressing a button of this name agrees to, if any. */
export function confirmedHarm(list: readonly string[], dialog: Dialog, name: string): Confirmed | undefined {
  const { sentences, alternatives } = dialog;
  if (sentences.length === 0) return undefined;
  const answer = labelWords(name);
  if (answer === '' || LEAVING.starts(answer) || ASIDE.are(answer)) return undefined;
  const saving = questionOfSaving(dialog);
  if (REFUSING.starts(answer)) {
    return saving && listsName(list, NOT_SAVING) ? { entry: NOT_SAVING, sentence: saving } : undefined;
  }
  const keepsWork = SAVING.in(answer) && !sentences.some((sentence) => REGARDLESS.in(wordsOf(sentence)));
  if (saving ? keepsWork || AGREEING.are(answer) : keepsWork && alternatives.length > 1) return undefined;
  // An OK with no way to decline only acknowledges what has happened.
  if (AGREEING.are(answer) && !alternatives.some(declines) && !sentences.some(isQuestion)) return undefined;
  for (const sentence of sentences) {
    const entry = announcedHarm(list, sentence);
    if (entry !== undefined) return { entry, sentence };
  }
  return replacement(list, dialog, answer);
}
