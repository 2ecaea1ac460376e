import type { Deadline } from '../../core/deadline.js';
import { isBorneOut, withAccents } from './accents.js';
import { type Ink, type InkWord, type OcrEngine, type Reading } from './engine.js';
import { isAllRead, isEnglish, ONLY_LATIN } from './english.js';
import { hanCoverage, looksForeign } from './foreign.js';
import { inkBetween, latinRuns, islandsOf, withParticles, PLAIN_WORD } from './islands.js';
import type { LanguagePlan, Script } from './languages.js';
import { isMisspelt, respelt } from './orthography.js';
import { SCRIPTS } from './scripts.js';
import { HAN } from './spelling.js';
import { type Attempt, readWithTesseract, type View } from './tesseract.js';
import { respaced, tidied, wordsOn } from './tidy.js';

interface Line {
  ink: Ink;
  reading: Reading;
  /** The reading that one in another script must beat. */
  latin: Reading;
  /** And the confidence that it must beat, where Tesseract saw that too. */
  bar?: number;
  islands: InkWord[];
  /** Its islands, should the ink that the first engine passed over be Hangul. */
  runs?: InkWord[];
  settled: boolean;
}

/** A stretch of a line between its islands. */
interface Piece {
  line: Line;
  ink: Ink;
  from: number;
  best?: Attempt;
}

/** In heights of the line. Anything shorter is one character, or an icon. */
const MIN_LENGTH = 1.2;
const LEAST_CONFIDENCE = 0.45;
const CERTAIN = 0.97;
const AGREED = 0.93;
const NO_KOREAN = /[\p{sc=Hira}\p{sc=Kana}]|[\p{sc=Cyrillic}\p{sc=Greek}]{4}/u;
const KANA = /[\p{sc=Hira}\p{sc=Kana}]/u;

/** The first engine's readings, put right by Tesseract where the plan has other languages, or else marked in doubt. */
export function multilingual(first: OcrEngine, plan: LanguagePlan): OcrEngine {
  const models = [...plan.latin, ...plan.others.map(({ model }) => model)];
  return {
    name: models.length > 0 ? `${first.name} with Tesseract (${models.join(', ')})` : first.name,
    async read(inks, deadline) {
      const readings = await first.read(inks, deadline);
      const lines = inks.map((ink, at): Line => ({
        ink,
        reading: readings[at]!,
        latin: readings[at]!,
        islands: [],
        settled: false,
      }));
      const open = models.length > 0 ? lines.filter((line) => !isPlain(line, plan)) : [];
      await readLatin(open, plan, deadline);
      const unsettled = open.filter(({ settled }) => !settled);
      await readOthers(unsettled, plan, deadline);
      const mixed = open.filter(({ runs = [], reading }) => runs.length > 0 && !NO_KOREAN.test(reading.text));
      for (const line of mixed) line.islands = line.runs!;
      await readOthers(mixed, { ...plan, others: plan.others.filter(({ script }) => script === 'Hangul') }, deadline);
      return lines.map(({ ink, reading: { text, confidence, words }, settled }) => {
        const reading = { text, confidence, words };
        return !settled && looksForeign(reading, ink) ? { ...reading, foreign: true } : reading;
      });
    },
  };
}

/** Whether no other model could do better. */
function isPlain({ ink, reading }: Line, plan: LanguagePlan): boolean {
  const { others, chinese } = plan;
  const { text, confidence } = reading;
  if (ink.width < MIN_LENGTH * ink.height || isEnglish(reading, ink, plan)) return true;
  if (confidence < CERTAIN || looksForeign(reading, ink)) return false;
  if (!HAN.test(text)) return !/\p{L}/u.test(text) && hanCoverage(text, ink) > 0.6;
  if (KANA.test(text)) return false;
  return hanCoverage(text, ink) > 0.9 && (chinese || !others.some(({ script }) => /Han$|Japanese/.test(script)));
}

async function attemptsOf(
  model: string,
  views: View[],
  inks: Ink[],
  deadline: Deadline,
  alphabets: readonly string[] = [],
): Promise<Attempt[][]> {
  const all = await readWithTesseract(model, inks, views, deadline);
  return all.map((attempts, at) =>
    attempts.map((each) => ({ ...each, text: respelt(tidied(each.text, inks[at]!), alphabets) })),
  );
}

async function readLatin(open: readonly Line[], plan: LanguagePlan, deadline: Deadline): Promise<void> {
  const lines = open.filter(({ reading }) => /[a-z]{2}/i.test(reading.text));
  const inks = lines.map(({ ink }) => ink);
  const byModel = await Promise.all(
    plan.latin.map((model) => attemptsOf(model, SCRIPTS.Latin.views, inks, deadline, plan.alphabets)),
  );
  for (const [at, line] of lines.entries()) {
    const attempts = byModel.flatMap((all) => all[at]!);
    const first = line.reading;
    const { reading, agreed } = withAccents(first, attempts, plan.letters, line.ink);
    const alphabetic = first.letters?.filter(({ text }) => !HAN.test(text));
    if (!agreed && !isAllRead({ letters: alphabetic }, line.ink)) line.runs = latinRuns(first, line.ink);
    line.bar = Math.max(
      0,
      ...attempts.filter((each) => isBorneOut(each, first, plan)).map(({ confidence }) => confidence),
    );
    // Tesseract puts accents on Greek too, which then looks like Latin words.
    if (agreed && !HAN.test(first.text)) line.latin = reading;
    if (!HAN.test(line.reading.text)) line.reading = reading;
    // PP-OCR passes over Hangul and kana, and is then sure of the rest.
    const whole = hanCoverage(reading.text, line.ink) > 0.6;
    const plain = reading.confidence >= CERTAIN && reading.words.every(({ text }) => PLAIN_WORD.test(text));
    const onlyLatin = ONLY_LATIN.test(reading.text);
    const trusted = agreed && (plan.others.length === 0 || onlyLatin || (plain && reading.text.length > 4));
    line.settled = whole && (trusted || (plain && onlyLatin && !looksForeign(reading, line.ink)));
    const placed = (word: InkWord): InkWord => line.runs?.find(({ text }) => text === word.text) ?? word;
    line.islands = [...new Set(islandsOf(line.latin, attempts, line.ink).map(placed))];
    if (line.islands.length === line.latin.words.length && whole) line.islands = [];
  }
}

async function readOthers(lines: readonly Line[], plan: LanguagePlan, deadline: Deadline): Promise<void> {
  const pieces = lines.flatMap((line) => inkBetween(line.islands, line.ink).map((part): Piece => ({ ...part, line })));
  for (const { model, second, script } of plan.others) {
    const asked = pieces.filter(({ best }) => (best?.confidence ?? 0) < 0.94);
    const inks = asked.map(({ ink }) => ink);
    const all = await attemptsOf(model, SCRIPTS[script].views, inks, deadline);
    if (second) await addSecondOpinion(all, second, script, inks, deadline);
    for (const [at, attempts] of all.entries()) {
      const piece = asked[at]!;
      for (const attempt of attempts) {
        const confidence = worth(attempt, attempts, script, piece.ink) - unseenHan(attempt, attempts, piece.line.latin);
        if (confidence > (piece.best?.confidence ?? 0)) piece.best = { ...attempt, confidence };
      }
    }
  }
  for (const line of lines) {
    const own = pieces.filter((piece) => piece.line === line);
    const confidence = Math.min(CERTAIN, ...own.map(({ best }) => best?.confidence ?? 0));
    const read = own.flatMap(({ best, ink, from }) => (best ? wordsOn(best.text, ink, from) : []));
    const apart = [...line.islands, ...read].sort((a, b) => a.from - b.from);
    const words = line.islands === line.runs ? withParticles(apart, line.runs, line.ink) : apart;
    const text = words.map((word) => word.text).join(' ');
    if (own.length === 0 || confidence <= Math.max(LEAST_CONFIDENCE, standing(line, text, plan), line.bar ?? 0))
      continue;
    const spaced = KANA.test(text) ? respaced(text, line.ink) : text;
    line.reading = {
      text: spaced,
      confidence: Math.max(confidence, 0.8),
      words: spaced === text ? words : wordsOn(spaced, line.ink),
    };
    line.settled = true;
  }
}

/** Two views of one model often share a mistake, which another model does not make. */
async function addSecondOpinion(
  all: Attempt[][],
  model: string,
  script: Script,
  inks: Ink[],
  deadline: Deadline,
): Promise<void> {
  const { isSquare, views } = SCRIPTS[script];
  const inScript = [...all.keys()].filter((at) =>
    all[at]!.some((each) => worth(each, all[at]!, script, inks[at]!) > (isSquare ? 0 : LEAST_CONFIDENCE)),
  );
  const more = await attemptsOf(
    model,
    isSquare ? views : views.slice(-1),
    inScript.map((at) => inks[at]!),
    deadline,
  );
  for (const [index, at] of inScript.entries()) {
    const surest = all[at]!.reduce((a, b) => (a.confidence > b.confidence ? a : b));
    all[at] = [...(isSquare ? all[at]! : [surest]), ...more[index]!];
  }
}

/** Tesseract's confidence, less what speaks against the script: other letters, an odd length, views that disagree. */
function worth({ text, confidence }: Attempt, all: readonly Attempt[], script: Script, ink: Ink): number {
  const { letter, isSquare } = SCRIPTS[script];
  const own = text.match(letter)?.length ?? 0;
  if (own === 0) return 0;
  const share = own / text.replace(/[\s.,:()…-]/g, '').length;
  const misfit = isSquare ? Math.max(0, Math.abs(hanCoverage(text, ink) - 1) - 0.2) : 0;
  const jumbled = /\p{Ll}\p{Lu}/u.test(text) ? 0.15 : 0;
  const alone = ((all.length > 3 ? 0.14 : 0.07) * all.filter((other) => other.text !== text).length) / (all.length - 1);
  // The Greek model's confidence is low even when it is right. That its views agree says more.
  const isAgreed = script === 'Greek' && alone === 0 && own > 3 && share === 1 && /\p{Ll}/u.test(text);
  const misspelt = isMisspelt(text) ? 0.15 : 0;
  const doubt = 0.3 * Math.max(0, 1 - share) + misfit + jumbled + alone + misspelt;
  return Math.max(confidence, isAgreed ? AGREED : 0) - doubt;
}

/** PP-OCR is the better reader of Han characters. One that it saw, and another attempt too, counts against this one. */
function unseenHan({ text }: Attempt, all: readonly Attempt[], first: Reading): number {
  const seen = first.text.match(SCRIPTS.Han.letter) ?? [];
  return 0.12 * seen.filter((han) => !text.includes(han) && all.some((other) => other.text.includes(han))).length;
}

/** How sure a reading in another script must be to replace the line's own. */
function standing(
  { latin: { text, confidence }, ink, islands, runs }: Line,
  rival: string,
  { chinese }: LanguagePlan,
): number {
  if ((text.match(SCRIPTS.Han.letter)?.length ?? 0) > text.length / 3) {
    const whole = hanCoverage(text, ink) > 0.88;
    return !whole
      ? 0
      : KANA.test(rival) || !chinese
        ? confidence - 0.25
        : confidence - (confidence < CERTAIN ? 0.15 : 0.02);
  }
  if (hanCoverage(text, ink) < 0.6 || (islands === runs && !HAN.test(text))) return 0;
  // A short word in capitals, such as OK, looks the same in three scripts.
  if (/^[A-Z]{1,3}$/.test(text) && confidence > 0.9) return /\p{sc=Hangul}/u.test(rival) ? 0.85 : 1;
  const plain = text.split(/[ -]/).every((word) => PLAIN_WORD.test(word));
  return confidence - (plain ? 0.08 : 0.4);
}
