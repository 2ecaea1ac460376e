import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from '../../core/installation.js';
import { quote } from '../../core/text.js';

export type Script = 'Latin' | 'Cyrillic' | 'Greek' | 'Japanese' | 'Hangul' | 'Han';

interface Language {
  /** Tesseract's name for it. */
  model: string;
  /** The model of its whole script, where a second opinion is worth its time. */
  second?: string;
  script: Script;
  /** What it adds to the English alphabet. */
  letters?: string;
}

/** How the languages that are set will be read. English and simplified Chinese need nothing. */
export interface LanguagePlan {
  /** Tesseract's models for text in Latin letters. */
  latin: string[];
  /** The accented letters that may occur. */
  letters: string;
  /** The same, for each language by itself. */
  alphabets: string[];
  others: { model: string; second?: string; script: Script }[];
  /** Whether Chinese was asked for, so that Han characters need not be Japanese. */
  chinese: boolean;
  /** Names the languages that cannot be read, and the remedy. */
  trouble?: string;
}

const BUILT_IN = ['en', 'zh'];
const ALL_LATIN = 'Latin';
/** For more languages than this, the one model of the whole script is faster. */
const OWN_MODELS = 2;
const LISTING_MS = 10_000;

/** `pt_BR.UTF-8` as `pt`, and `zh-TW` as `zh-hant`. */
function codeOf(tag: string): string {
  const lower = tag.trim().toLowerCase();
  return /^zh[-_](tw|hk|mo|hant)/.test(lower) ? 'zh-hant' : lower.split(/[-_.@]/)[0]!;
}

export function systemLanguages(env: NodeJS.ProcessEnv = process.env): string[] {
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG || Intl.DateTimeFormat().resolvedOptions().locale;
  return [...(env.LANGUAGE?.split(':') ?? []), locale].filter((tag) => !['', 'c', 'posix'].includes(codeOf(tag)));
}

/** By their plain names. Debian keeps `Latin` beside the rest, and Tesseract's own installer in `script/`. */
function installedModels(): Map<string, string> {
  const { stdout } = spawnSync('tesseract', ['--list-langs'], { timeout: LISTING_MS, windowsHide: true });
  const [, ...models] = String(stdout).trim().split(/\r?\n/);
  return new Map(models.map((model) => [basename(model), model]));
}

export function planLanguages(tags: readonly string[], listModels = installedModels): LanguagePlan {
  const codes = [...new Set(tags.map(codeOf))].filter(Boolean);
  const plan: LanguagePlan = { latin: [], letters: '', alphabets: [], others: [], chinese: codes.includes('zh') };
  const wanted = codes.filter((code) => !BUILT_IN.includes(code));
  if (wanted.length === 0) return plan;

  const file = readFileSync(join(ROOT, 'resources', 'ocr-languages.json'), 'utf8');
  const table = new Map(Object.entries(JSON.parse(file) as Record<string, Language>));
  const installed = listModels();
  const known = wanted.flatMap((code) => (table.has(code) ? [{ code, ...table.get(code)! }] : []));
  const latin = known.filter(({ script }) => script === 'Latin');
  const asScript =
    installed.has(ALL_LATIN) && (latin.length > OWN_MODELS || latin.some(({ model }) => !installed.has(model)));
  const missing = known.filter(({ model, script }) => !installed.has(model) && !(asScript && script === 'Latin'));
  for (const { model, second = '', script, letters = '' } of known.filter((each) => !missing.includes(each))) {
    if (script !== 'Latin') plan.others.push({ model: installed.get(model)!, second: installed.get(second), script });
    else plan.latin = [...new Set([...plan.latin, installed.get(asScript ? ALL_LATIN : model)!])];
    if (letters) plan.alphabets.push(letters + letters.toUpperCase().replace(/[A-Z]/g, ''));
  }
  plan.letters = plan.alphabets.join('');
  if (plan.latin.length === 0 && plan.others.length > 0 && installed.has('eng')) plan.latin = ['eng'];

  const unknown = wanted.filter((code) => !table.has(code)).map((code) => quote(code, 20));
  plan.trouble =
    [missing.length > 0 && missingSentence(missing), unknown.length > 0 && unknownSentence(unknown)]
      .filter(Boolean)
      .join(' ') || undefined;
  return plan;
}

function missingSentence(missing: readonly (Language & { code: string })[]): string {
  const names = new Intl.DisplayNames('en', { type: 'language' });
  const models = missing.map(({ model }) => model);
  const remedy =
    process.platform === 'linux'
      ? `Install tesseract-ocr ${models.map((model) => `tesseract-ocr-${model.replace('_', '-')}`).join(' ')}`
      : `Put Tesseract on the PATH, with ${models.join(', ')}`;
  return `OCR cannot read ${missing.map(({ code }) => names.of(code)).join(', ')}, so such text may be wrong or missing. ${remedy}, and restart Deskhand.`;
}

function unknownSentence(codes: readonly string[]): string {
  return `OCR has no model for the language ${codes.join(', ')}, so such text may be wrong or missing. See ocr_languages.`;
}
