import type { Deadline } from '../../core/deadline.js';
import { cutInk, inkBounds } from '../pixels/layout/ink.js';
import { withAccents } from './accents.js';
import { type Ink, INKED, type InkWord, type OcrEngine, type Reading } from './engine.js';
import { hanCoverage, looksForeign } from './foreign.js';
import type { LanguagePlan, Script } from './languages.js';
import { HAN } from './spelling.js';
import { type Attempt, readWithTesseract, type View } from './tesseract.js';
import { narrowed, tidied, wordsOn } from './tidy.js';

interface Line {
  ink: Ink;
  reading: Reading;
  /** Its words that are certainly in Latin letters, as a product's name is in a Russian label. */
  islands: InkWord[];
  settled: boolean;
}

/** A stretch of a line between its islands. */
interface Piece {
  line: Line;
  ink: Ink;
  from: number;
  best?: Attempt;
}

const ALPHABETIC: View[] = [
  { height: 32, margin: 2, stretch: 1.2 },
  { height: 30, margin: 4, stretch: 1.05 },
];
const SQUARE: View[] = [
  { height: 30, margin: 4, stretch: 1 },
  { height: 36, margin: 7, stretch: 1 },
];
const SCRIPTS: Record<Script, { letter: RegExp; views: View[] }> = {
  Latin: { letter: /\p{sc=Latin}/gu, views: ALPHABETIC },
  Cyrillic: { letter: /\p{sc=Cyrillic}/gu, views: ALPHABETIC },
  Greek: { letter: /\p{sc=Greek}/gu, views: [ALPHABETIC[0]!, { height: 32, margin: 1, stretch: 1.3 }] },
  Japanese: { letter: /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]/gu, views: SQUARE },
  Hangul: { letter: /\p{sc=Hangul}/gu, views: SQUARE },
  Han: { letter: /\p{sc=Han}/gu, views: SQUARE },
};
/** In heights of the line. Anything shorter is one character, or an icon. */
const MIN_LENGTH = 1.2;
const LEAST_CONFIDENCE = 0.45;
const CERTAIN = 0.97;
const PLAIN_WORD = /^(?!.*[\p{sc=Greek}\p{sc=Cyrillic}])[("]?(?:\p{Lu}?\p{Ll}+|\p{Lu}+)[)".,:!?]*$/u;
/** Latin letters that nothing in Cyrillic or Greek passes for. */
const ONLY_LATIN = /[dfghjlqsDFGJLQRSV]/;
const KANA = /[\p{sc=Hira}\p{sc=Kana}]/u;

/** The first engine's readings, put right by Tesseract where the plan has other languages, or else marked in doubt. */
export function multilingual(first: OcrEngine, plan: LanguagePlan): OcrEngine {
  const models = [...plan.latin, ...plan.others.map(({ model }) => model)];
  return {
    name: models.length > 0 ? `${first.name} with Tesseract (${models.join(', ')})` : first.name,
    async read(inks, deadline) {
      const readings = await first.read(inks, deadline);
      const lines = inks.map((ink, at): Line => ({ ink, reading: readings[at]!, islands: [], settled: false }));
      const open = models.length > 0 ? lines.filter((line) => !isPlain(line, plan)) : [];
      await readLatin(open, plan, deadline);
      await readOthers(open, plan, deadline);
      return lines.map(({ ink, reading, settled }) =>
        !settled && looksForeign(reading, ink) ? { ...reading, foreign: true } : reading,
      );
    },
  };
}

/** Whether no other model could do better. */
function isPlain({ ink, reading }: Line, { letters, others, chinese }: LanguagePlan): boolean {
  const { text, confidence } = reading;
  if (ink.width < MIN_LENGTH * ink.height) return true;
  if (confidence < CERTAIN || looksForeign(reading, ink)) return false;
  if (!HAN.test(text))
    return !/\p{L}/u.test(text) ? hanCoverage(text, ink) > 0.6 : letters === '' && ONLY_LATIN.test(text);
  return hanCoverage(text, ink) > 0.9 && (chinese || !others.some(({ script }) => /Han$|Japanese/.test(script)));
}

async function attemptsOf(model: string, script: Script, inks: Ink[], deadline: Deadline): Promise<Attempt[][]> {
  const all = await readWithTesseract(model, inks, SCRIPTS[script].views, deadline);
  return all.map((attempts, at) => attempts.map((each) => ({ ...each, text: tidied(each.text, inks[at]!) })));
}

async function readLatin(open: readonly Line[], plan: LanguagePlan, deadline: Deadline): Promise<void> {
  const lines = open.filter(({ reading }) => /[a-z]{2}/i.test(reading.text));
  const inks = lines.map(({ ink }) => ink);
  const byModel = await Promise.all(plan.latin.map((model) => attemptsOf(model, 'Latin', inks, deadline)));
  for (const [at, line] of lines.entries()) {
    const attempts = byModel.flatMap((all) => all[at]!);
    const { reading, agreed } = withAccents(line.reading, attempts, plan.letters, line.ink);
    if (!HAN.test(line.reading.text)) line.reading = reading;
    // PP-OCR passes over Hangul and kana, and is then sure of the rest.
    const whole = hanCoverage(reading.text, line.ink) > 0.6;
    const plain = reading.confidence >= CERTAIN && reading.words.every(({ text }) => PLAIN_WORD.test(text));
    const onlyLatin = ONLY_LATIN.test(reading.text);
    const trusted = agreed && (plan.others.length === 0 || onlyLatin || (plain && reading.text.length > 4));
    line.settled = whole && (trusted || (plain && onlyLatin && !looksForeign(reading, line.ink)));
    line.islands = islandsOf(line, attempts);
    if (line.islands.length === reading.words.length && whole) line.islands = [];
  }
}

function islandsOf({ reading, ink }: Line, attempts: readonly Attempt[]): InkWord[] {
  return reading.words.flatMap((word) => {
    const { text } = word;
    const isLatin = text.length > 2 && PLAIN_WORD.test(text) && (ONLY_LATIN.test(text) || /^[A-Z]*I[A-Z]+$/.test(text));
    const seen = isLatin && attempts.find((attempt) => attempt.text.includes(text));
    return (seen && narrowed(word, ink, seen.text.startsWith(text) ? 'first' : 'last')) || [];
  });
}

function piecesOf(line: Line): Piece[] {
  const { ink, islands } = line;
  return [0, ...islands.map(({ to }) => to)].flatMap((from, at) => {
    const width = (islands[at]?.from ?? ink.width) - from;
    const rest = width > 0 && cutInk(ink, { x: from, y: 0, width, height: ink.height });
    const box = rest && inkBounds(rest, INKED / 3);
    return box && box.width > 2 ? [{ line, ink: cutInk(rest, box), from: from + box.x }] : [];
  });
}

async function readOthers(open: readonly Line[], plan: LanguagePlan, deadline: Deadline): Promise<void> {
  const lines = open.filter(({ settled }) => !settled);
  const pieces = lines.flatMap(piecesOf);
  for (const { model, script } of plan.others) {
    const asked = pieces.filter(({ best }) => (best?.confidence ?? 0) < 0.94);
    const inks = asked.map(({ ink }) => ink);
    for (const [at, attempts] of (await attemptsOf(model, script, inks, deadline)).entries()) {
      const piece = asked[at]!;
      for (const attempt of attempts) {
        const confidence = worth(attempt, attempts, script, piece.ink);
        if (confidence > (piece.best?.confidence ?? 0)) piece.best = { ...attempt, confidence };
      }
    }
  }
  for (const line of lines) {
    const own = pieces.filter((piece) => piece.line === line);
    const confidence = Math.min(CERTAIN, ...own.map(({ best }) => best?.confidence ?? 0));
    const read = own.flatMap(({ best, ink, from }) => (best ? wordsOn(best.text, ink, from) : []));
    const words = [...line.islands, ...read].sort((a, b) => a.from - b.from);
    const text = words.map((word) => word.text).join(' ');
    if (own.length === 0 || confidence < Math.max(LEAST_CONFIDENCE, standing(line, text, plan))) continue;
    line.reading = { text, confidence: Math.max(confidence, 0.8), words };
    line.settled = true;
  }
}

/** Tesseract's confidence, less what speaks against the script: other letters, an odd length, views that disagree. */
function worth({ text, confidence }: Attempt, all: readonly Attempt[], script: Script, ink: Ink): number {
  const { letter, views } = SCRIPTS[script];
  const own = text.match(letter)?.length ?? 0;
  if (own === 0) return 0;
  const share = own / text.replace(/[\s.,:()…-]/g, '').length;
  const misfit = views === SQUARE ? Math.max(0, Math.abs(hanCoverage(text, ink) - 1) - 0.2) : 0;
  const jumbled = /\p{Ll}\p{Lu}/u.test(text) ? 0.15 : 0;
  const alone = all.some((other) => other.text !== text) ? 0.05 : 0;
  return confidence - 0.3 * Math.max(0, 1 - share) - misfit - jumbled - alone;
}

/** How sure a reading in another script must be to replace the line's own. */
function standing({ reading: { text, confidence }, ink }: Line, rival: string, { chinese }: LanguagePlan): number {
  if ((text.match(SCRIPTS.Han.letter)?.length ?? 0) > text.length / 3) {
    const whole = hanCoverage(text, ink) > 0.88;
    return !whole ? 0 : KANA.test(rival) || !chinese ? confidence - 0.25 : confidence - 0.02;
  }
  if (hanCoverage(text, ink) < 0.6) return 0;
  // A short word in capitals, such as OK, looks the same in three scripts.
  if (/^[A-Z]{1,3}$/.test(text) && confidence > 0.9) return 1;
  const plain = text.split(' ').every((word) => PLAIN_WORD.test(word));
  return confidence - (plain ? 0.08 : 0.4);
}
