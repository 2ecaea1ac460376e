// toml-patch is not used: it deletes the comment above a removed key, even a file's heading, and rewrites line ends.
import { parse, TomlError } from 'smol-toml';
import { causeOn, type ConfigFormat, isTable, lineEnd, type Table } from './config-format.js';

/** A header, an assignment, a comment or an empty line, with its line break. */
interface Statement {
  text: string;
  /** The keys that it sets, from the root. None for a comment or an empty line. */
  path?: string[];
  /** The table that it opens or lies in. */
  table: string[];
  header: boolean;
}

function read(text: string): Table {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const complaint = error.message.split('\n')[0]!.replace(/^Invalid TOML document: /, '');
    const cause = causeOn(text.split('\n')[error.line - 1] ?? '', complaint);
    throw new Error(`line ${error.line} is not TOML (${cause})`, { cause: error });
  }
}

function attempt(text: string): Table | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

function keysOf(value: unknown): string[] {
  const key = isTable(value) ? Object.keys(value)[0] : undefined;
  return key === undefined ? [] : [key, ...keysOf((value as Table)[key])];
}

/** The left side ends at the first `=` that is outside quotes, which is the first at which it parses. */
function assignedKeys(text: string): string[] {
  const sides = [...text.matchAll(/=/g)].map(({ index }) => index);
  const side = sides.find((index) => attempt(`${text.slice(0, index)}=0`));
  return keysOf(read(`${text.slice(0, side)}=0`));
}

/** A statement is the fewest lines that parse by themselves, so the parser alone knows about strings and arrays. */
function statementsOf(document: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let text = '';
  for (const line of document.split(/(?<=\n)/)) {
    const parsed = attempt((text += line));
    if (!parsed) continue;
    const header = text.trimStart().startsWith('[');
    if (header) table = keysOf(parsed);
    const path = header ? table : keysOf(parsed).length > 0 ? [...table, ...assignedKeys(text)] : undefined;
    statements.push({ text, path, table, header });
    text = '';
  }
  return statements;
}

const keyText = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));
const pathText = (path: readonly string[]): string => path.map(keyText).join('.');
const assignment = ([key, value]: [string, unknown]): string => `${keyText(key)} = ${inline(value)}`;

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return isTable(value) ? `{ ${Object.entries(value).map(assignment).join(', ')} }` : JSON.stringify(value);
}

function startsWith(path: readonly string[] | undefined, start: readonly string[]): boolean {
  return path !== undefined && start.every((key, index) => path[index] === key);
}

const joined = (statements: Statement[]): string => statements.map(({ text }) => text).join('');

export const tomlFormat: ConfigFormat = {
  parse: read,

  edit(text, path, value) {
    const eol = lineEnd(text);
    const all = statementsOf(text);
    const goes = (each: Statement | undefined): boolean => startsWith(each?.path, path);
    const isGap = (each: Statement, next: Statement | undefined): boolean =>
      each.text.trim() === '' && goes(next) && next!.header;
    const kept = all.filter((each, index) => !goes(each) && !isGap(each, all[index + 1]));
    if (value === undefined) return joined(kept);

    const parent = path.slice(0, -1);
    const ended = (part: string): string => (part === '' || part.endsWith('\n') ? part : part + eol);
    const beside = (each: Statement): boolean => startsWith(each.path, parent) && startsWith(parent, each.table);
    const anchor = all.find((each) => goes(each) && beside(each)) ?? kept.findLast(beside);
    // A table gets a header of its own, unless it was inline or its parent's keys are dotted.
    if (anchor && (!isTable(value) || goes(anchor) || anchor.table.length < parent.length)) {
      const line = `${pathText(path.slice(anchor.table.length))} = ${inline(value)}${eol}`;
      const after = new Set(all.slice(all.indexOf(anchor) + 1));
      return ended(joined(kept.filter((each) => !after.has(each)))) + line + joined(kept.filter((e) => after.has(e)));
    }
    if (parent.length === 0 && !isTable(value)) return ended(joined(kept)) + assignment([path[0]!, value]) + eol;
    const [name, body] = isTable(value) ? [path, value] : [parent, { [path.at(-1)!]: value }];
    const lines = [`[${pathText(name)}]`, ...Object.entries(body).map(assignment)];
    return (joined(kept) && ended(joined(kept)) + eol) + lines.join(eol) + eol;
  },
};
