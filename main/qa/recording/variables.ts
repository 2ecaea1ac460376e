import type { Args } from './args.js';

export type Variables = Record<string, string>;

/** `${name}` is a variable, and `$${` a literal `${`. */
const REFERENCE = /\$\$\{|\$\{(\w+)\}/g;
/** Hiding a shorter value would garble every message. */
const HIDDEN_FROM_LENGTH = 4;

/** A copy with each string replaced. `key` is the name that it stands under. */
export function mapStrings<T>(value: T, replace: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return replace(value, key) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, replace, key)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value as Args).map(([name, item]) => [name, mapStrings(item, replace, name)]),
  ) as T;
}

export const reference = (name: string): string => `\${${name}}`;

export const escapeReferences = (text: string): string => text.replaceAll('${', () => '$${');

export function expand(text: string, valueOf: (name: string) => string): string {
  return text.replace(REFERENCE, (_, name?: string) => (name === undefined ? '${' : valueOf(name)));
}

export function variablesIn(value: unknown): string[] {
  const names = new Set<string>();
  mapStrings(value, (text) => expand(text, (name) => String(names.add(name).size)));
  return [...names];
}

/** A message with each variable's value put back as its name, since any of them may be a password. */
export function conceal(text: string, variables: Variables): string {
  const forms = Object.entries(variables)
    .filter(([, value]) => value.length >= HIDDEN_FROM_LENGTH)
    .flatMap(([name, value]) => [value, JSON.stringify(value).slice(1, -1)].map((form) => [form, name] as const))
    .sort(([a], [b]) => b.length - a.length);
  return forms.reduce((rest, [form, name]) => rest.replaceAll(form, () => reference(name)), text);
}

/** The value of `DESKHAND_VAR_name`, with the name as it is or in capitals. */
export function environmentVariable(name: string): string | undefined {
  return process.env[`DESKHAND_VAR_${name}`] ?? process.env[`DESKHAND_VAR_${name.toUpperCase()}`];
}
