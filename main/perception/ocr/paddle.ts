import { readFileSync } from 'node:fs';
import type { Deadline } from '../../core/deadline.js';
import { decodeText } from '../../core/files.js';
import { breathe } from '../../core/worker.js';
import type { Ink, OcrEngine, Reading } from './engine.js';
import type { ModelFiles } from './model-files.js';
import { loadModel, type Tensor } from './runtime.js';
import { drawStrip, inkSpans, piecesOf, repeated, type Strip } from './strip.js';
import { composeWords, type Letter, UNKNOWN_ODDS } from './words.js';

const BLANK = 0;
/** Below 1, which is reserved for engines that match glyphs exactly. */
const SUREST = 0.999;
const SURE = 0.85;
const REPEATS = 3;

/** PaddleOCR's recogniser. It reads every line that it is given. */
export async function loadPaddle(files: ModelFiles): Promise<OcrEngine> {
  const entries = decodeText(readFileSync(files.dictionary)).split(/\r\n|\r|\n/);
  while (entries.at(-1) === '') entries.pop();
  const alphabet = ['', ...entries, ' '];
  const recognise = await loadModel(readFileSync(files.recognition));

  async function readLine(ink: Ink, deadline: Deadline): Promise<Reading> {
    const spans = inkSpans(ink);
    const letters: Letter[] = [];
    for (const piece of piecesOf(ink, spans)) {
      await breathe(deadline);
      const strip = drawStrip(ink, piece);
      letters.push(...decode(await recognise(strip), strip, alphabet));
    }
    const doubtful = ink.width < ink.height && (letters.length !== 1 || letters[0]!.confidence < SURE);
    return composeWords((doubtful && (await readAsDigit(ink))) || letters, spans, ink);
  }

  /** The recogniser often misses a lone digit, and seldom the same digit repeated in a row. */
  async function readAsDigit(ink: Ink): Promise<Letter[] | undefined> {
    const row = repeated(ink, REPEATS);
    const strip = drawStrip(row, { x: 0, width: row.width });
    const letters = decode(await recognise(strip), strip, alphabet);
    const same =
      letters.length === REPEATS && letters.every(({ text }) => /\d/.test(text) && text === letters[0]!.text);
    return same ? letters.slice(0, 1) : undefined;
  }

  return {
    name: 'PP-OCR',
    async read(lines, deadline) {
      const readings = [];
      for (const line of lines) readings.push(await readLine(line, deadline));
      return readings;
    },
  };
}

/** CTC: the likeliest class at each step, without blanks and repeats. */
function decode({ data, dims }: Tensor, strip: Strip, alphabet: readonly string[]): Letter[] {
  const [, steps = 0, classes = 0] = dims;
  if (classes !== alphabet.length) {
    throw new Error(`the model knows ${classes - 2} characters, and its dictionary lists ${alphabet.length - 2}.`);
  }
  const space = classes - 1;
  const letters: Letter[] = [];
  let previous = BLANK;
  let spaceOdds = 0;
  for (let step = 0; step < steps; step++) {
    const odds = data.subarray(step * classes, (step + 1) * classes);
    let best = BLANK;
    // The odds add up to 1, so none can beat one that is over a half.
    for (let index = 1, most = odds[BLANK]!; index < classes && most <= 0.5; index++) {
      if (odds[index]! > most) most = odds[(best = index)]!;
    }
    spaceOdds = Math.max(spaceOdds, odds[space]!);
    if (best !== BLANK && best !== space) {
      const last = letters.at(-1);
      const confidence = Math.min(SUREST, odds[best]!);
      if (best === previous && last) {
        last.confidence = Math.max(last.confidence, confidence);
        last.x = (last.x + strip.columnOf(step)) / 2;
      } else {
        const spaceBefore = last ? spaceOdds : UNKNOWN_ODDS;
        letters.push({ text: alphabet[best]!, x: strip.columnOf(step), confidence, spaceBefore });
      }
      spaceOdds = 0;
    }
    previous = best;
  }
  return letters;
}
