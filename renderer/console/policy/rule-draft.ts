import type { Rule } from '../../../main/supervision/supervisor/api.js';

export type Field = Exclude<keyof Rule, 'action'>;

/** A rule as a form holds it. `args` has one argument a line. */
export type Draft = Pick<Rule, 'action'> & Record<Field, string>;

const LAUNCH_FIELDS: Field[] = ['command', 'args', 'cwd'];
const WINDOW_FIELDS: Field[] = ['app', 'title', 'control', 'path'];

export function draftOf(rule: Rule = { action: 'allow' }): Draft {
  const blank = { app: '', title: '', tool: '', client: '', command: '', cwd: '', path: '', control: '' };
  return { ...blank, ...rule, args: rule.args?.join('\n') ?? '' };
}

/** The fields that suit the tool, and any other that holds text, so that no part of a rule is ever hidden. */
export function fieldsOf(draft: Draft): Field[] {
  const suited = draft.tool === 'launch_app' ? LAUNCH_FIELDS : WINDOW_FIELDS;
  const shown = [...WINDOW_FIELDS, ...LAUNCH_FIELDS].filter((field) => suited.includes(field) || draft[field] !== '');
  return draft.action === 'allow' && draft.client === '' ? shown : [...shown, 'client'];
}

/** Arguments that were not edited stay exactly as they were, even an empty one or one with a line break. */
export function ruleOf({ args, ...fields }: Draft, original?: Rule): Rule {
  const given = Object.entries(fields).flatMap(([name, text]) => (text.trim() === '' ? [] : [[name, text.trim()]]));
  const typed = args === '' ? undefined : args.replace(/\n$/, '').split('\n');
  const list = args === draftOf(original).args ? original?.args : typed;
  return { ...(Object.fromEntries(given) as Rule), ...(list && { args: list }) };
}
