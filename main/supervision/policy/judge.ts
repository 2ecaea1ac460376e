import type { NativeWindow } from '../../../native/contract/display.js';
import type { Rule } from '../supervisor/api.js';
import type { Intent } from '../gate/gate.js';
import { type Touch, touchesOf } from './effects.js';
import { literal } from '../../conventions/pattern.js';
import type { Policy } from './policy.js';
import { admits, answersPrompts, describeRule, findRule, FIRST_INPUT, matches, type Situation } from './rules.js';

export interface Requester {
  tools: readonly string[];
  client: string;
  /** The window, then those that it belongs to. */
  family(window: NativeWindow): NativeWindow[];
  /** Whether the client itself runs in the window. */
  hostedIn?(window: NativeWindow): boolean;
  /** Whether the clipboard holds what a password manager has marked as secret. */
  secretCopied?: boolean;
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
  situation: Situation;
  /** What would allow its like from now on. */
  rule: Rule;
  /** An `ask` rule demands it, so that no `allow` rule can answer it. */
  forced: boolean;
  /** An approval lasts as long as the client. */
  lasting: boolean;
}

export type Ruling = { refusal: Refusal } | { questions: Question[]; by: string };

const ASK_A_PERSON = 'A person can change that in the console.';

function situationOf(requester: Requester, { window, facts }: Pick<Touch, 'window' | 'facts'>): Situation {
  const place = window && { app: window.app, titles: requester.family(window).map(({ title }) => title) };
  return { tools: requester.tools, client: requester.client, ...place, ...facts };
}

/** The agent is not told the rule, which may name what it hides. */
function deniedByRule(policy: Policy, situation: Situation): Refusal | undefined {
  const rule = findRule(policy.rules, 'deny', situation);
  return rule && { message: `A rule denies this. ${ASK_A_PERSON}`, by: `rule: ${describeRule(rule)}` };
}

function deniedByMode(policy: Policy, situation: Situation): Refusal | undefined {
  if (policy.mode !== 'strict' || admits(policy.rules, situation)) return undefined;
  const what = situation.app === undefined ? 'the bare desktop is out of reach' : 'this app is not on the allowlist';
  return { message: `The policy is strict, and ${what}. ${ASK_A_PERSON}`, by: 'mode strict' };
}

export function judgeTool(policy: Policy, requester: Requester): Refusal | undefined {
  return deniedByRule(policy, situationOf(requester, { facts: {} }));
}

/** Whether the requester may know of a window, or of an app's process. */
export function judgeSight(policy: Policy, requester: Requester, seen: NativeWindow | string): Refusal | undefined {
  if (policy.mode !== 'strict' && policy.rules.length === 0) return undefined;
  const touch = typeof seen === 'string' ? { facts: { app: seen } } : { window: seen, facts: {} };
  const situation = situationOf(requester, touch);
  return deniedByRule(policy, situation) ?? deniedByMode(policy, situation);
}

/** The narrowest rule that covers the situation. */
function ruleFor({ tools, app, command, args = [], cwd, path, control }: Situation): Rule {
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

/** `demand` is the `ask` rule that forces the question. */
function questionOf(requester: Requester, touch: Touch, demand?: Rule): Question {
  const { process, facts, elementKey } = touch;
  const situation = situationOf(requester, touch);
  const reason = touch.risk ?? `A rule says: ${describeRule(demand!)}.`;
  const lasting = facts.control === FIRST_INPUT && !demand;
  // A menu is a new window each time that it opens, and its items may be new nodes.
  const family = touch.window ? requester.family(touch.window) : [];
  const window = lasting ? family.at(-1) : family.find(({ kind }) => kind !== 'menu');
  const key = JSON.stringify([window?.handle, touch.window?.pid, process?.pid, process?.started, facts, elementKey]);
  return { key, reason, situation, rule: ruleFor(situation), forced: !!demand, lasting };
}

function touchesFor({ lists }: Policy, requester: Requester, intent: Intent): Touch[] {
  return touchesOf(intent, { lists, hostsClient: (window) => requester.hostedIn?.(window) === true });
}

/** Whether the ruling on this intent depends on what the clipboard holds. */
export function pastes(policy: Policy, requester: Requester, intent: Intent): boolean {
  return (
    policy.mode === 'ask' &&
    intent.kind !== 'text' &&
    touchesFor(policy, requester, intent).some((touch) => touch.pastes)
  );
}

export function judgeIntent(policy: Policy, requester: Requester, intent: Intent): Ruling {
  const questions: Question[] = [];
  const asking = new Set<Rule>();
  let by = `mode ${policy.mode}`;
  for (const touch of touchesFor(policy, requester, intent)) {
    const situation = situationOf(requester, touch);
    const inApp = intent.kind !== 'clipboard' && intent.kind !== 'file';
    const refusal =
      deniedByRule(policy, situation) ??
      (inApp ? deniedByMode(policy, { ...situation, control: undefined }) : undefined);
    if (refusal) return { refusal };
    const demand = findRule(policy.rules, 'ask', situation);
    // Every touch of one input matches a rule on its app, and one question is enough.
    if (demand && (!asking.has(demand) || touch.risk !== undefined)) {
      asking.add(demand);
      questions.push(questionOf(requester, touch, demand));
      continue;
    }
    const counts = !touch.strictOnly || policy.mode === 'strict' || (touch.pastes && requester.secretCopied);
    if (touch.risk === undefined || policy.mode === 'allow' || !counts) continue;
    const answer = policy.rules.find((rule) => answersPrompts(rule) && matches(rule, situation));
    if (answer) by = `rule: ${describeRule(answer)}`;
    else questions.push(questionOf(requester, touch));
  }
  return { questions, by };
}
