import { homedir } from 'node:os';
import { appName } from '../../../native/contract/app-name.js';
import { z } from 'zod';
import { keysOf, spellChord } from '../../conventions/keys.js';
import { quote, suggestion } from '../../core/text.js';
import { fits, fitsAnyCase, literal } from '../../conventions/pattern.js';

/** The `control` of the first input to a terminal or a password manager. */
export const FIRST_INPUT = 'first input';

const LAUNCH_TOOL = 'launch_app';
const ANY = '*';
export const PATTERN_LENGTH = 8192;

const pattern = z.string().min(1).max(PATTERN_LENGTH).optional();

const ruleFields = z.strictObject({
  /** `deny` wins over `ask`, and `ask` over `allow`. */
  action: z.enum(['allow', 'ask', 'deny']),
  app: pattern,
  title: pattern,
  /** Without it or `control`, an `allow` rule admits the app under `strict`, and answers no prompt. */
  tool: pattern,
  /** Never with `allow`. */
  client: pattern,
  /** For `launch_app`. An `allow` rule needs it, and holds only with these `args` and `cwd`, or none. */
  command: pattern,
  args: z.array(z.string().max(PATTERN_LENGTH)).optional(),
  cwd: pattern,
  /** A file argument. */
  path: pattern,
  /** The control, menu path or shortcut that is used. */
  control: pattern,
});

/** Every field that is given must match. Text ignores case, and `*` stands for any run of characters. */
export type Rule = z.output<typeof ruleFields>;

export const ruleSchema = ruleFields.superRefine((rule, context) => {
  const message = flawOf(rule);
  if (message) context.addIssue({ code: 'custom', message });
});

function flawOf({ action, ...fields }: Rule): string | undefined {
  if (Object.values(fields).every((value) => value === undefined)) {
    return 'it matches nothing in particular. Name an app, title, tool, client, command, path or control';
  }
  if (fields.command === undefined && (fields.args ?? fields.cwd) !== undefined) return 'args and cwd need a command';
  if (action !== 'allow') return undefined;
  if (fields.client !== undefined) return "a client's name is self-declared, so it can restrict and never allow";
  if (fields.tool?.trim().toLowerCase() === LAUNCH_TOOL && fields.command === undefined) {
    return `allowing ${LAUNCH_TOOL} needs a command. "*" allows any program, which gives an agent all that you can do`;
  }
  return undefined;
}

/** Why a restriction would hold for no call at all, if so. An `allow` rule that matches nothing does no harm. */
export function unknownTool({ action, tool }: Rule, tools: readonly string[]): string | undefined {
  if (action === 'allow' || tool === undefined || holdsForOne(tool, tools)) return undefined;
  return `there is no tool ${quote(tool, 60)}.${suggestion(tool.trim(), tools)}`;
}

/** What a rule is held against. */
export interface Situation {
  /** The tool, then each `batch` or `replay` that it is a step of. */
  tools: readonly string[];
  client: string;
  app?: string;
  /** The window's title, then those of the windows that it belongs to. */
  titles?: readonly string[];
  command?: string;
  args?: readonly string[];
  cwd?: string;
  path?: string;
  control?: string;
}

function holds(wanted: string | undefined, actual: string | undefined): boolean {
  return wanted === undefined || (actual !== undefined && fitsAnyCase(wanted, actual));
}

/** A chord matches in any spelling. One word does not, since `Next` and `Print` name buttons as well as keys. */
function holdsControl(wanted: string | undefined, actual: string | undefined): boolean {
  if (wanted === undefined || holds(wanted, actual)) return true;
  return actual !== undefined && keysOf(wanted).length > 1 && fitsAnyCase(spellChord(wanted), spellChord(actual));
}

function holdsForOne(wanted: string | undefined, actual: readonly string[] = []): boolean {
  return wanted === undefined || actual.some((text) => fitsAnyCase(wanted, text));
}

function sameArguments(wanted: readonly string[], actual: readonly string[], test: typeof fits): boolean {
  return wanted.length === actual.length && wanted.every((one, index) => test(one, actual[index]!));
}

/** A restriction is read widely: by the program's bare name too, and whatever it does not mention. */
function restrictsLaunch({ command, args, cwd }: Rule, situation: Situation): boolean {
  if (command === undefined) return true;
  if (situation.command === undefined) return false;
  return (
    holdsForOne(command, [situation.command, appName(situation.command)]) &&
    (args === undefined || sameArguments(args, situation.args ?? [], fitsAnyCase)) &&
    holds(cwd, situation.cwd)
  );
}

/** A permission is read narrowly: in its own case, and with no argument or folder that it does not mention. */
function permitsLaunch({ command, args, cwd }: Rule, situation: Situation): boolean {
  if (command === undefined || situation.command === undefined) return command === situation.command;
  if (command === ANY && args === undefined && cwd === undefined) return true;
  return (
    fits(command, situation.command) &&
    sameArguments(args ?? [], situation.args ?? [], fits) &&
    fits(cwd ?? '', situation.cwd ?? '')
  );
}

export function matches(rule: Rule, situation: Situation): boolean {
  const permits = rule.action === 'allow';
  return (
    holds(rule.app?.trim().replace(/^.*[\\/]|\.exe$/gi, ''), situation.app) &&
    holdsForOne(rule.tool, permits ? situation.tools.slice(0, 1) : situation.tools) &&
    holdsForOne(rule.title, situation.titles) &&
    holds(rule.client, situation.client) &&
    holds(rule.path?.replace(/^\s*~(?=[\\/])/, literal(homedir())), situation.path) &&
    holdsControl(rule.control, situation.control) &&
    (permits ? permitsLaunch(rule, situation) : restrictsLaunch(rule, situation))
  );
}

export function findRule(rules: readonly Rule[], action: Rule['action'], situation: Situation): Rule | undefined {
  return rules.find((rule) => rule.action === action && matches(rule, situation));
}

/** Whether an `allow` rule stands in for a person's answer, beyond admitting an app under `strict`. */
export function answersPrompts(rule: Rule): boolean {
  return rule.action === 'allow' && (rule.tool ?? rule.control ?? rule.command ?? rule.path) !== undefined;
}

/** Whether the situation's app is on the allowlist. */
export function admits(rules: readonly Rule[], situation: Situation): boolean {
  const { command, args, cwd, ...app } = situation;
  return rules.some((rule) => {
    if (rule.action !== 'allow') return false;
    return rule.command === undefined
      ? (rule.app ?? rule.title) !== undefined && matches(rule, app)
      : matches(rule, situation);
  });
}

/** The same for equal rules, however their fields are ordered. */
export function ruleKey(rule: Rule): string {
  return JSON.stringify(rule, Object.keys(ruleSchema.shape));
}

function describeLaunch({ action, command = '', args, cwd }: Rule): string {
  const program = command === ANY ? 'launching any program' : `launching ${quote(command)}`;
  const open = action !== 'allow' || (command === ANY && args === undefined && cwd === undefined);
  const bare = open && args === undefined ? '' : ' with no arguments';
  const given = args?.length ? ` with the arguments ${args.map((one) => quote(one)).join(' ')}` : bare;
  return `${program}${given}${cwd === undefined ? '' : ` in ${quote(cwd)}`}`;
}

/** What a rule covers, such as `close_window in the app "mousepad"`. */
export function describeScope(rule: Rule): string {
  const what = [
    rule.command === undefined ? (rule.tool === ANY ? 'every tool' : rule.tool) : describeLaunch(rule),
    rule.control && (rule.control === FIRST_INPUT ? 'input' : `using ${quote(rule.control)}`),
    rule.path && `the file ${quote(rule.path)}`,
  ].filter(Boolean);
  const where = [
    rule.app !== undefined && `in the app ${quote(rule.app)}`,
    rule.title !== undefined && `in windows titled ${quote(rule.title)}`,
    rule.client !== undefined && `for the client ${quote(rule.client)}`,
  ].filter(Boolean);
  return [what.join(', ') || { allow: 'work', ask: 'any action', deny: 'everything' }[rule.action], ...where].join(' ');
}

export function describeRule(rule: Rule): string {
  return `${{ allow: 'Allow', ask: 'Ask before', deny: 'Deny' }[rule.action]} ${describeScope(rule)}`;
}
