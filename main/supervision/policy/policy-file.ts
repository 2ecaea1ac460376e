import { stringify } from 'smol-toml';
import { z } from 'zod';
import { messageOf, UserError } from '../../core/errors.js';
import { readText, writeAtomically } from '../../core/files.js';
import { quote, suggestion } from '../../core/text.js';
import { tomlFormat } from '../../settings/toml-format.js';
import type { PolicyContent } from '../supervisor/api.js';
import { DEFAULT_LISTS, LIST_NAMES } from './lists.js';
import { PATTERN_LENGTH, ruleSchema, unknownTool } from './rules.js';

const POLICY_VERSION = 1;
/** Says that a file's lists were edited with `LATER_TERMINALS` in them, so that one which is missing was removed. */
const LISTS_VERSION = 2;
const LATER_TERMINALS = ['foot', 'footclient'];
const MAX_ENTRIES = 2000;
const HEADER = `# Deskhand's rules. The console rewrites this file, without comments.
# An edit that loosens it while Deskhand runs waits for your confirmation in the console.
`;

const list = z.array(z.string().trim().min(1).max(PATTERN_LENGTH)).max(MAX_ENTRIES);
const listsSchema = z.strictObject({
  closing_shortcuts: list,
  risky_controls: list,
  terminals: list,
  password_managers: list,
});

export const contentSchema = z.object({ rules: z.array(ruleSchema).max(MAX_ENTRIES), lists: listsSchema });

const fileSchema = z.strictObject({
  version: z.literal(POLICY_VERSION).optional(),
  lists_version: z.literal(LISTS_VERSION).optional(),
  rules: contentSchema.shape.rules.default([]),
  lists: listsSchema.partial().default({}),
});

const KEYS = [fileSchema, ruleSchema, listsSchema].flatMap((schema) => Object.keys(schema.shape));

/** The first thing that is wrong, and where. */
function explainInvalid(error: z.ZodError): string {
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0]!;
  const place = issue.path.map((part) => (typeof part === 'number' ? part + 1 : String(part))).join(' ');
  const prefix = place && `${place.replace(/^rules /, 'rule ')}: `;
  if (issue.code !== 'unrecognized_keys') return `${prefix}${issue.message}.`;
  const [key = ''] = issue.keys;
  return `${prefix}there is no key ${quote(key, 60)}.${suggestion(key, KEYS)}`;
}

/** Throws a `UserError`, which names the `file` that the value is from. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, file?: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new UserError(`${file ? `Cannot read ${file}: ` : ''}${explainInvalid(parsed.error)}`);
}

/** Empty when there is no such file. */
export function readToml(file: string): Record<string, unknown> {
  try {
    return tomlFormat.parse(readText(file) ?? '');
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

export function readPolicyFile(file: string): PolicyContent {
  const data = readToml(file);
  if (typeof data.version === 'number' && data.version > POLICY_VERSION) {
    throw new UserError(`Cannot read ${file}: a newer Deskhand wrote it. Upgrade, or use another data folder.`);
  }
  const { lists_version: isCurrent, rules, lists: given } = checked(fileSchema, data, file);
  const lists = { ...DEFAULT_LISTS, ...given };
  return { rules, lists: isCurrent ? lists : { ...lists, terminals: upgraded(lists.terminals) } };
}

/** Throws a `UserError` that names the first rule to restrict a tool which is not among these. */
export function withKnownTools(content: PolicyContent, tools: readonly string[], file?: string): PolicyContent {
  for (const [index, rule] of content.rules.entries()) {
    const flaw = unknownTool(rule, tools);
    if (flaw) throw new UserError(`${file ? `Cannot read ${file}: ` : ''}rule ${index + 1}: ${flaw}`);
  }
  return content;
}

/** A list that holds most of the built-in terminals is a copy of them, and gains those that came later. */
function upgraded(terminals: string[]): string[] {
  const builtIn = DEFAULT_LISTS.terminals;
  if (builtIn.filter((entry) => terminals.includes(entry)).length <= builtIn.length / 2) return terminals;
  const all = [...terminals, ...LATER_TERMINALS.filter((entry) => !terminals.includes(entry))];
  return all.length === builtIn.length && builtIn.every((entry) => all.includes(entry)) ? builtIn : all;
}

/** A list that is as shipped is left out, so that it follows later versions. */
export function writePolicyFile(file: string, { rules, lists }: PolicyContent): void {
  const edited = LIST_NAMES.filter((name) => lists[name].join('\n') !== DEFAULT_LISTS[name].join('\n'));
  const data = {
    version: POLICY_VERSION,
    ...(upgraded(lists.terminals).length > lists.terminals.length && { lists_version: LISTS_VERSION }),
    ...(rules.length > 0 && { rules }),
    ...(edited.length > 0 && { lists: Object.fromEntries(edited.map((name) => [name, lists[name]])) }),
  };
  try {
    writeAtomically(file, `${HEADER}${stringify(data)}\n`);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
