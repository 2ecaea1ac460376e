// The apps of the desktop's menu, by the Desktop Entry Specification.
import { accessSync, constants, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { LaunchRequest, MenuEntry } from '../../contract/display.js';

const ESCAPES: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };
const FILES_CODE = /^%[fFuU]$/;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const isInstalled = (command: string, { PATH = '' }: NodeJS.ProcessEnv): boolean =>
  isAbsolute(command) ? isProgram(command) : PATH.split(delimiter).some((folder) => isProgram(join(folder, command)));

/** The keys of the file's main group. A file that cannot be read has none. */
function keysOf(path: string): Map<string, string> {
  let content = '';
  try {
    content = readFileSync(path, 'utf8');
  } catch {
    // A link may outlive the app that it led to.
  }
  const group = content.split(/^\uFEFF?\[/m).find((part) => part.startsWith('Desktop Entry]')) ?? '';
  const unescaped = (value: string): string => value.replace(/\\(.)/g, (all, letter: string) => ESCAPES[letter] ?? all);
  const lines = group.matchAll(/^([\w-]+(?:\[[^\]]+\])?)[ \t]*=(.*)$/gm);
  return new Map(Array.from(lines, ([, key, value]) => [key!, unescaped(value!.trim())]));
}

/** The program and its arguments, with `given` where the entry takes files, or else last. */
function commandLine(exec: string, name: string, given: string[]): string[] {
  const unquoted = (word: string): string =>
    word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, (_, double?: string, single?: string) =>
      double === undefined ? single! : double.replace(/\\(["`$\\])/g, '$1'),
    );
  const words = exec.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+/g) ?? [];
  const expanded = words.flatMap((word) => {
    if (FILES_CODE.test(word)) return given;
    const text = unquoted(word).replace(/%(.)/g, (_, code: string) => ({ '%': '%', c: name })[code] ?? '');
    return text === '' && word.startsWith('%') ? [] : text;
  });
  return words.some((word) => FILES_CODE.test(word)) ? expanded : [...expanded, ...given];
}

/** By their ids. The person's own come first, and hide the system's. */
function entryFiles(env: NodeJS.ProcessEnv): string[] {
  const own = env.XDG_DATA_HOME || join(env.HOME ?? homedir(), '.local/share');
  const roots = [own, ...(env.XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(delimiter)].filter(isAbsolute);
  const files = new Map<string, string>();
  for (const folder of roots.map((root) => join(root, 'applications')).filter(existsSync)) {
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      const id = name.replaceAll('/', '-');
      if (id.endsWith('.desktop') && !files.has(id)) files.set(id, join(folder, name));
    }
  }
  return [...files.values()];
}

export function menuEntries({ command, args, cwd }: LaunchRequest, env = process.env): MenuEntry[] {
  if (/^\.{0,2}\//.test(command) || isInstalled(command, env)) return [];
  const locale = (env.LC_ALL || env.LC_MESSAGES || env.LANG || '').replace(/[.@].*/, '');
  return entryFiles(env).flatMap((file) => {
    const keys = keysOf(file);
    const names = [`Name[${locale}]`, `Name[${locale.split('_')[0]}]`, 'Name'].flatMap((key) => keys.get(key) ?? []);
    const [program, ...rest] = commandLine(keys.get('Exec') ?? '', names[0] ?? '', args);
    // One that needs a terminal has no window of its own.
    const isLeftOut = ['Hidden', 'NoDisplay', 'Terminal'].some((key) => keys.get(key) === 'true');
    if (keys.get('Type') !== 'Application' || isLeftOut || !keys.get('Exec') || !program || names.length === 0)
      return [];
    if (!isInstalled(keys.get('TryExec') ?? program, env)) return [];
    return { names, request: { command: program, args: rest, cwd: cwd ?? (keys.get('Path') || undefined) } };
  });
}
