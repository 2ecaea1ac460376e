import { isDeepStrictEqual } from 'node:util';
import { type ConfigFormat, isTable, type Table, valueAt } from '../../settings/config-format.js';

/** These say how to start this installation. Any other key that a person has set is theirs. */
const OWN_KEYS = ['type', 'command', 'args'];

/** Parsers give tables no prototype, which a deep comparison would count. */
const same = (a: unknown, b: unknown): boolean => isDeepStrictEqual(structuredClone(a), structuredClone(b));

/** Flags after `stdio` stay, since `--policy strict` must outlive an upgrade. */
function merged(key: string, ours: unknown, theirs: unknown): unknown {
  if (isTable(ours)) return { ...(isTable(theirs) && theirs), ...ours };
  if (!Array.isArray(ours) || !Array.isArray(theirs)) return OWN_KEYS.includes(key) ? ours : (theirs ?? ours);
  const [own, other] = [ours as unknown[], theirs as unknown[]];
  if (!OWN_KEYS.includes(key)) return [...new Set([...other, ...own])];
  return other.includes('stdio') ? [...own, ...other.slice(other.indexOf('stdio') + 1)] : own;
}

/** Everything but the entry, where a table that holds nothing else counts as absent. */
function without(table: unknown, [key, ...rest]: readonly string[]): unknown {
  if (!isTable(table)) return table ?? undefined;
  const { [key!]: inner, ...others } = table;
  const left = rest.length > 0 ? without(inner, rest) : undefined;
  const result = left === undefined ? others : { ...others, [key!]: left };
  return Object.keys(result).length > 0 ? result : undefined;
}

/** The text with a server's entry brought up to date, or with undefined taken out. Throws rather than lose anything. */
export function withEntry(format: ConfigFormat, text: string, path: string[], entry: Table | undefined): string {
  const config = format.parse(text);
  for (const [index, key] of path.slice(0, -1).entries()) {
    if (!isTable(valueAt(config, path.slice(0, index + 1)) ?? {})) throw new Error(`its ${key} is no table of servers`);
  }
  const old = valueAt(config, path);
  let wanted = entry;
  let edited = text;
  try {
    if (entry && isTable(old) && 'command' in old) {
      wanted = { ...old };
      for (const [key, value] of Object.entries(entry)) {
        wanted[key] = merged(key, value, old[key]);
        if (!same(wanted[key], old[key])) edited = format.edit(edited, [...path, key], wanted[key]);
      }
    } else edited = format.edit(text, path, entry);
    const result = format.parse(edited);
    if (same(valueAt(result, path), wanted) && same(without(result, path), without(config, path))) return edited;
  } catch {
    // An edit that does not parse is refused like one that changes too much.
  }
  throw new Error(`its ${path[0]} is written in a way that cannot be edited safely`);
}
