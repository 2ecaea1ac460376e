import type { NativeWindow } from '../../../native/contract/display.js';
import type { Rule } from '../supervisor/api.js';
import type { Intent } from '../gate/gate.js';
import { type Touch, touchesOf } from './effects.js';
import { literal } from './pattern.js';
import type { Policy } from './policy.js';
import { admits, answersPrompts, describeRule, findRule, FIRST_INPUT, matches, type Subject } from './rules.js';

export interface Requester {
  tools: readonly string[];
  client: string;
  /** The window, then those that it belongs to. */
  family(window: NativeWindow): NativeWindow[];
}

export interface Refusal {
  message: string;
  by: string;
}

/** Something that a person must agree to. */
export interface Question {
  /** An approval holds for this key alone: the same effect on the same thing. */
  key: string;
  reason: string;
  subject: Subject;
  /** What would allow its like from now on. */
  rule: Rule;
  /** An `ask` rule demands it, so that no `allow` rule can answer it. */
  forced: boolean;
  /** An approval lasts as long as the client. */
  lasting: boolean;
}

export type Verdict = { refusal: Refusal } | { questions: Question[]; by: string };

const ASK_A_PERSON = 'A person can change that in the console.';

function subjectOf(requester: Requester, { window, facts }: Pick<Touch, 'window' | 'facts'>): Subject {
  const place = window && { app: window.app, titles: requester.family(window).map(({ title }) => title) };
  return { tools: requester.tools, client: requester.client, ...place, ...facts };
}

/** The agent is not told the rule, which may name what it hides. */
function deniedByRule(policy: Policy, subject: Subject): Refusal | undefined {
  const rule = findRule(policy.rules, 'deny', subject);
  return rule && { message: `A rule denies this. ${ASK_A_PERSON}`, by: `rule: ${describeRule(rule)}` };
}

function deniedByMode(policy: Policy, subject: Subject): Refusal | undefined {
  if (policy.mode !== 'strict' || admits(policy.rules, subject)) return undefined;
  const what = subject.app === undefined ? 'the bare desktop is out of reach' : 'this app is not on the allowlist';
  return { message: `The policy is strict, and ${what}. ${ASK_A_PERSON}`, by: 'mode strict' };
}

export function judgeTool(policy: Policy, requester: Requester): Refusal | undefined {
  return deniedByRule(policy, subjectOf(requester, { facts: {} }));
}

/** Whether the requester may know of a window, or of an app's process. */
export function judgeSight(policy: Policy, requester: Requester, seen: NativeWindow | string): Refusal | undefined {
  if (policy.mode !== 'strict' && policy.rules.length === 0) return undefined;
  const subject = subjectOf(
    requester,
    typeof seen === 'string' ? { facts: { app: seen } } : { window: seen, facts: {} },
  );
  return deniedByRule(policy, subject) ?? deniedByMode(policy, subject);
}

/** The narrowest rule that covers the subject. */
function ruleFor({ tools, app, command, args = [], cwd, path, control }: Subject): Rule {
  const tool = tools[0]!;
  if (command !== undefined) {
    return {
      action: 'allow',
      tool,
      command: literal(command),
      args: args.map(literal),
      ...(cwd && { cwd: literal(cwd) }),
    };
  }
  return {
    action: 'allow',
    ...(app !== undefined && { app: literal(app) }),
    ...(path !== undefined && { path: literal(path) }),
    ...(control === undefined || app === undefined ? { tool } : {}),
    ...(control !== undefined && { control: literal(control) }),
  };
}

function questionOf(touch: Touch, subject: Subject, reason: string, forced: boolean, requester: Requester): Question {
  const lasting = touch.facts.control === FIRST_INPUT && !forced;
  const { process, facts } = touch;
  // A menu is a new window each time that it opens, and its items may be new nodes.
  const window = touch.window && requester.family(touch.window).find(({ kind }) => kind !== 'menu');
  const key = JSON.stringify([
    window?.handle,
    touch.window?.pid,
    process?.pid,
    process?.started,
    facts,
    touch.elementKey,
  ]);
  return { key, reason, subject, rule: ruleFor(subject), forced, lasting };
}

export function judgeIntent(policy: Policy, requester: Requester, intent: Intent): Verdict {
  const questions: Question[] = [];
  const asking = new Set<Rule>();
  let by = `mode ${policy.mode}`;
  for (const touch of touchesOf(intent, policy.lists)) {
    const subject = subjectOf(requester, touch);
    const inApp = intent.kind !== 'clipboard' && intent.kind !== 'file';
    const refusal =
      deniedByRule(policy, subject) ?? (inApp ? deniedByMode(policy, { ...subject, control: undefined }) : undefined);
    if (refusal) return { refusal };
    const demand = findRule(policy.rules, 'ask', subject);
    // Every touch of one input matches a rule on its app, and one question is enough.
    if (demand && (!asking.has(demand) || touch.risk !== undefined)) {
      asking.add(demand);
      questions.push(
        questionOf(touch, subject, touch.risk ?? `A rule says: ${describeRule(demand)}.`, true, requester),
      );
      continue;
    }
    if (touch.risk === undefined || policy.mode === 'allow' || (touch.strictOnly && policy.mode !== 'strict')) continue;
    const answer = policy.rules.find((rule) => answersPrompts(rule) && matches(rule, subject));
    if (answer) by = `rule: ${describeRule(answer)}`;
    else questions.push(questionOf(touch, subject, touch.risk, false, requester));
  }
  return { questions, by };
}
