// What a person changed, in words for the audit log.
import { quote } from '../../core/text.js';
import { LIST_NAMES } from '../policy/lists.js';
import { describeRule } from '../policy/rules.js';
import type { PolicyContent } from './api.js';

const lacking = (all: readonly string[], others: readonly string[]): string[] => {
  const known = new Set(others);
  return all.filter((each) => !known.has(each));
};

export function changeOf(name: string, from: unknown, to: unknown): string {
  const shown = (value: unknown): string => (value === undefined ? 'not set' : JSON.stringify(value));
  return `Change ${name} from ${shown(from)} to ${shown(to)}`;
}

export function policyChanges(present: PolicyContent, next: PolicyContent): string[] {
  const [before, after] = [present.rules.map(describeRule), next.rules.map(describeRule)];
  const [gone, added] = [lacking(before, after), lacking(after, before)];
  const rules =
    gone.length === 1 && added.length === 1
      ? [`Change the rule from: ${gone[0]}; to: ${added[0]}`]
      : [...gone.map((rule) => `Remove the rule: ${rule}`), ...added.map((rule) => `Add the rule: ${rule}`)];
  const lists = LIST_NAMES.flatMap((name) => [
    ...lacking(present.lists[name], next.lists[name]).map((entry) => `Remove ${quote(entry)} from ${name}`),
    ...lacking(next.lists[name], present.lists[name]).map((entry) => `Add ${quote(entry)} to ${name}`),
  ]);
  return [...rules, ...lists];
}
