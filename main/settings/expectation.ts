import { z } from 'zod';
import { coreOf } from '../core/coerce.js';
import { suggestion } from '../core/text.js';
import { settingsSchema, type SettingName } from './schema.js';

/** The words that a setting, or each item of its list, may be. */
export function choicesOf(name: SettingName): string[] | undefined {
  const core = coreOf(settingsSchema.shape[name]);
  const item = core instanceof z.ZodArray ? core.element : core;
  return item instanceof z.ZodEnum ? item.options.map(String) : undefined;
}

/** What a setting must be, with an example, for a person who gave something else. */
export function expectationOf(name: SettingName, issue: z.core.$ZodIssue, given: string): string {
  if (issue.code === 'custom') return issue.message;
  const choices = choicesOf(name);
  if (choices) return `It must be one of ${choices.join(', ')}.${suggestion(given, choices)}`;
  const schema = settingsSchema.shape[name];
  const core = coreOf(schema);
  const usual = schema.safeParse(undefined).data;
  if (core instanceof z.ZodBoolean) return 'It must be true or false.';
  if (core instanceof z.ZodArray) return 'It must be a list of words, such as ["one", "two"].';
  if (!(core instanceof z.ZodNumber)) return `It must be text, such as ${JSON.stringify(usual ?? '~/folder')}.`;
  const { minValue, maxValue } = core;
  const bounded = maxValue !== null && maxValue < Number.MAX_SAFE_INTEGER;
  const range = bounded ? `from ${minValue} to ${maxValue}` : `of ${minValue} or more`;
  return `It must be a whole number ${range}, such as ${String(usual)}.`;
}
