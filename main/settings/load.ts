import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { coerce, coreOf } from '../core/coerce.js';
import type { DataFolder } from '../core/data-folder.js';
import { messageOf, UserError } from '../core/errors.js';
import { readText, writeAtomically } from '../core/files.js';
import { quote, suggestion } from '../core/text.js';
import { choicesOf, expectationOf } from './expectation.js';
import { CONFIG_VERSION, settingsSchema, type SettingName, type Settings } from './schema.js';
import { tomlFormat } from './toml-format.js';

const BACKSLASHES = "Write a Windows path in single quotes, as in 'C:\\temp'.";
const FOLDERS: SettingName[] = ['baselines', 'ocr_models'];

export type Origin = 'default' | 'file' | 'environment' | 'flag';

export interface LoadedSettings {
  settings: Settings;
  origins: Record<SettingName, Origin>;
}

export const SETTING_NAMES = Object.keys(settingsSchema.shape) as SettingName[];

export const variableOf = (name: SettingName): string => `DESKHAND_${name.toUpperCase()}`;
export const flagOf = (name: SettingName): string => `--${name.replaceAll('_', '-')}`;

export { choicesOf };

/** Checks one value. `source` says where it was written. One that is `stored` may have a mild flaw. */
function readSetting(name: SettingName, value: unknown, source: string, stored = false): unknown {
  const schema = settingsSchema.shape[name];
  // In TOML's double quotes, "C:\temp" holds a tab.
  if (typeof value === 'string' && /\p{Cc}/u.test(value.trim())) {
    throw new UserError(`${source} holds a control character. ${BACKSLASHES}`);
  }
  const isList = coreOf(schema) instanceof z.ZodArray && typeof value === 'string' && !value.startsWith('[');
  const input = coerce(isList ? value.split(/[\s,]+/).filter(Boolean) : value, schema);
  const parsed = schema.safeParse(input, { reportInput: true });
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues.find((each) => !stored || each.code !== 'custom' || !each.params?.mild);
  if (!issue) return input;
  const given = typeof issue.input === 'string' ? issue.input : JSON.stringify(issue.input);
  const shown = given === '' || given === '[]' ? 'empty' : quote(given, 60);
  throw new UserError(`${source} cannot be ${shown}. ${expectationOf(name, issue, given)}`);
}

/** What is wrong with a value that the file was allowed to keep, if anything. */
export function flawOf(name: SettingName, value: unknown): string | undefined {
  return settingsSchema.shape[name].safeParse(value).error?.issues[0]?.message;
}

/** A value as the service would read it once it is saved. Throws a `UserError` if it may not be. */
export function asSaved(folder: DataFolder, name: SettingName, value: unknown): unknown {
  return value === undefined ? undefined : fromFile(folder, name, readSetting(name, value, name));
}

function fromFile(folder: DataFolder, name: SettingName, setting: unknown): unknown {
  if (!FOLDERS.includes(name)) return setting;
  return setting ? anchored(setting as string, folder) : undefined;
}

/** No shell expands `~` in a file, and a service that a client has started may have any working directory. */
function anchored(path: string, folder: DataFolder): string {
  return resolve(folder.path, path.replace(/^~(?=[\\/]|$)/, homedir));
}

export function readConfig(folder: DataFolder): Partial<Settings> {
  let table: Record<string, unknown>;
  try {
    table = tomlFormat.parse(readText(folder.config) ?? '');
  } catch (error) {
    const advice = messageOf(error).includes('escape') ? `. ${BACKSLASHES}` : '';
    throw new UserError(`Cannot read ${folder.config}: ${messageOf(error)}${advice}`);
  }
  const { version = CONFIG_VERSION, ...entries } = table;
  if (Number(version) !== CONFIG_VERSION) {
    throw new UserError(
      `${folder.config} has version ${JSON.stringify(version)}, and this Deskhand reads version ${CONFIG_VERSION}.`,
    );
  }
  const checked = Object.entries(entries).map(([key, value]) => {
    const name = SETTING_NAMES.find((each) => each === key);
    if (!name)
      throw new UserError(
        `${folder.config} has an unknown setting, ${quote(key, 60)}.${suggestion(key, SETTING_NAMES)}`,
      );
    return [name, fromFile(folder, name, readSetting(name, value, `In ${folder.config}, ${name}`, true))];
  });
  return Object.fromEntries(checked) as Partial<Settings>;
}

/** A flag beats a `DESKHAND_*` variable, which beats `config.toml`. */
export function loadSettings(
  folder: DataFolder,
  flags: Partial<Record<SettingName, unknown>> = {},
  env = process.env,
): LoadedSettings {
  const values: Record<string, unknown> = readConfig(folder);
  const origins = {} as LoadedSettings['origins'];
  for (const name of SETTING_NAMES) {
    const variable = env[variableOf(name)] || undefined;
    origins[name] =
      flags[name] !== undefined ? 'flag' : variable !== undefined ? 'environment' : name in values ? 'file' : 'default';
    if (origins[name] === 'flag') values[name] = readSetting(name, flags[name], flagOf(name));
    if (origins[name] === 'environment') values[name] = readSetting(name, variable, variableOf(name));
  }
  return { settings: { ...settingsSchema.parse({}), ...values }, origins };
}

/** Rewrites one setting's line in `config.toml`, and leaves the rest as it is. Undefined removes it. */
export function saveSetting(folder: DataFolder, name: SettingName, value: unknown): void {
  readConfig(folder);
  const text = readText(folder.config) ?? `version = ${CONFIG_VERSION}\n`;
  const checked = value === undefined ? undefined : readSetting(name, value, name);
  writeAtomically(folder.config, tomlFormat.edit(text, [name], checked));
}
