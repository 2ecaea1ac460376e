import type { Rule } from '../supervisor/api.js';
import { WITHHELD } from '../../secrets/secret.js';
import { isPasswordField } from '../audit/password-input.js';
import type { CallRequest, Intent } from '../gate/gate.js';
import { inertJson } from '../inert-text.js';
import type { Question } from '../policy/judge.js';
import { describeRule, describeScope, ruleKey, ruleSchema } from '../policy/rules.js';
import { locate, summarize } from '../wording.js';
import type { ApprovalRequest } from './approvals.js';

const INDENT = 2;

export function rulesOf(questions: readonly Question[]): Rule[] {
  return [...new Map(questions.map(({ rule }) => [ruleKey(rule), rule])).values()];
}

/** Exact, but for what is bound for a password field. */
function showArguments({ args }: CallRequest, intent: Intent): string {
  if (!('element' in intent) || !isPasswordField(intent.element)) return inertJson(args, INDENT);
  const hide = (name: string, value: unknown): unknown => (['text', 'keys', 'value'].includes(name) ? WITHHELD : value);
  return inertJson(JSON.parse(JSON.stringify(args, hide)), INDENT);
}

export function promptContent(
  call: CallRequest,
  intent: Intent,
  questions: readonly Question[],
): ApprovalRequest['content'] {
  const rules = rulesOf(questions);
  const canBeRules = questions.every(({ forced, rule }) => !forced && ruleSchema.safeParse(rule).success);
  return {
    client: { id: call.client.id, name: call.client.name },
    tool: call.tool,
    summary: summarize(intent),
    reason: [...new Set(questions.map(({ reason }) => reason))].join(' '),
    arguments: showArguments(call, intent),
    target: locate(intent).bounds,
    clientScope: rules.map(describeScope).join('; '),
    alwaysRules: canBeRules ? rules.map(describeRule) : [],
  };
}
