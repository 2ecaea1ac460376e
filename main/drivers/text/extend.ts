// Selects with shift and the arrow keys, as a person would, where an app offers no other way.
import type { Key } from '../../../native/contract/input.js';

export interface Selecting {
  press(keys: Key[], times: number): Promise<void>;
  /** Where the selection's moving end is; undefined when that is not known. */
  measure(): Promise<number | undefined>;
}

const ROUNDS = 60;
const MOST_PRESSES = 400;
/** Within this many characters, only single ones are stepped over. */
const CLOSE = 100;

const graphemes = new Intl.Segmenter();
export const stepsOver = (text: string): number => [...graphemes.segment(text)].length;

/**
 * Moves the end of a selection in `text` to an offset. How far a key goes depends on wrapping, folding and tab stops,
 * so that is measured after each round. False if it does not get there.
 */
export async function extendSelection(app: Selecting, text: string, from: number, to: number): Promise<boolean> {
  const strides: { back: Key; on: Key; characters: number }[] = [
    { back: 'pageup', on: 'pagedown', characters: 4000 },
    { back: 'up', on: 'down', characters: CLOSE },
  ];
  let at = from;
  for (let round = 0; round < ROUNDS && at !== to; round++) {
    const distance = Math.abs(to - at);
    const stride = strides.find(({ characters }) => distance > Math.max(CLOSE, characters));
    const between = (): string => text.slice(Math.min(at, to), Math.max(at, to)).slice(0, 8 * MOST_PRESSES);
    const times = Math.min(MOST_PRESSES, stride ? Math.floor(distance / stride.characters) : stepsOver(between()));
    const { back, on } = stride ?? { back: 'left', on: 'right' };
    await app.press(['shift', to > at ? on : back], times);
    const now = await app.measure();
    if (now === undefined || (now === at && !stride)) return false;
    // A stride that went nowhere is dropped, and one that went too far is taken for at least as long as it was.
    const hasPassed = Math.sign(to - now) === -Math.sign(to - at);
    const measured = (Math.abs(now - at) / times) * (hasPassed ? 1.5 : 1) || Infinity;
    // One empty line says little about the next.
    if (stride) stride.characters = Math.max(measured, stride.characters / Math.max(2, times));
    at = now;
  }
  return at === to;
}
