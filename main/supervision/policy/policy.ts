import { quote } from '../../core/text.js';
import { isLooser } from '../../settings/schema.js';
import type { PolicyContent, PolicyMode, Rule } from '../supervisor/api.js';
import { LIST_NAMES } from './lists.js';
import { describeRule, ruleKey } from './rules.js';

/** All that decides what runs unasked: `policy.toml`, and two settings of `config.toml`. */
export interface Policy extends PolicyContent {
  mode: PolicyMode;
  elicitation: boolean;
}

function among(rules: readonly Rule[]): (rule: Rule) => boolean {
  const keys = new Set(rules.map(ruleKey));
  return (rule) => keys.has(ruleKey(rule));
}

/** Each way in which `next` may let through what `present` does not, in words. */
export function loosenings(present: Policy, next: Policy): string[] {
  const [inPresent, inNext] = [among(present.rules), among(next.rules)];
  return [
    ...(isLooser(next.mode, present.mode) ? [`Change the mode from ${present.mode} to ${next.mode}`] : []),
    ...(next.elicitation && !present.elicitation ? ['Trust clients to ask their own user for approvals'] : []),
    ...next.rules
      .filter((rule) => rule.action === 'allow' && !inPresent(rule))
      .map((rule) => `Add the rule: ${describeRule(rule)}`),
    ...present.rules
      .filter((rule) => rule.action !== 'allow' && !inNext(rule))
      .map((rule) => `Remove the rule: ${describeRule(rule)}`),
    ...LIST_NAMES.flatMap((name) =>
      present.lists[name]
        .filter((entry) => !next.lists[name].includes(entry))
        .map((entry) => `Remove ${quote(entry)} from ${name}`),
    ),
  ];
}

/** `next` without its loosenings. */
export function tightened(present: Policy, next: Policy): Policy {
  const [inPresent, inNext] = [among(present.rules), among(next.rules)];
  const lists = { ...next.lists };
  for (const name of LIST_NAMES) lists[name] = [...new Set([...present.lists[name], ...next.lists[name]])];
  return {
    mode: isLooser(next.mode, present.mode) ? present.mode : next.mode,
    elicitation: present.elicitation && next.elicitation,
    rules: [
      ...next.rules.filter((rule) => rule.action !== 'allow' || inPresent(rule)),
      ...present.rules.filter((rule) => rule.action !== 'allow' && !inNext(rule)),
    ],
    lists,
  };
}
