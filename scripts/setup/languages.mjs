// The Debian packages that the setting ocr_languages needs.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** For more languages in Latin letters than this, the one model of the whole script is used. */
const OWN_MODELS = 2;
const SCRIPT_MODELS = { Japanese: 'script-jpan', Greek: 'script-grek', Hangul: 'script-hang' };

function tagsOf(env) {
  if (env.DESKHAND_OCR_LANGUAGES) return env.DESKHAND_OCR_LANGUAGES.split(/[\s,]+/);
  const data = env.DESKHAND_DATA_DIR || join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'deskhand');
  const config = join(data, 'config.toml');
  const set = existsSync(config)
    ? createRequire(import.meta.url)('smol-toml').parse(readFileSync(config, 'utf8').trimStart()).ocr_languages
    : undefined;
  return set?.length
    ? [set].flat()
    : [...(env.LANGUAGE ?? '').split(':'), env.LC_ALL || env.LC_MESSAGES || env.LANG || ''];
}

/** It needs the npm packages where there is a config. */
export function languagePackages(env = process.env) {
  const codes = tagsOf(env).map((tag) =>
    /^zh[-_](tw|hk|mo|hant)/i.test(tag) ? 'zh-hant' : tag.toLowerCase().split(/[-_.@]/)[0],
  );
  if (codes.every((code) => ['', 'c', 'posix', 'en'].includes(code))) return [];
  const table = new Map(Object.entries(createRequire(import.meta.url)('../../resources/ocr-languages.json')));
  const languages = [...new Set(codes)].flatMap((code) => table.get(code) ?? []);
  const asScript = languages.filter(({ script }) => script === 'Latin').length > OWN_MODELS;
  const models = languages.map(({ model, script }) => (asScript && script === 'Latin' ? 'script-latn' : model));
  models.push(...languages.flatMap(({ second }) => SCRIPT_MODELS[second] ?? []));
  const packages = [...new Set(models)].map((model) => `tesseract-ocr-${model.replace('_', '-')}`);
  return packages.length > 0 ? ['tesseract-ocr', ...packages] : [];
}
