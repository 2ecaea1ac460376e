import type { Role } from '../../../native/contract/accessibility.js';
import { ToolError } from '../../core/errors.js';
import { editDistance, quote } from '../../core/text.js';
import { describe } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { likeliest, match } from '../../perception/match.js';
import { fold } from '../../perception/names.js';

const OPTIONS: readonly Role[] = ['listitem', 'treeitem', 'tab', 'radio', 'menuitem', 'cell'];
const OFFERED = 12;
const COMPARED = 60;

export const isOption = ({ role }: Element): boolean => OPTIONS.includes(role);
export const isChosen = ({ states }: Element): boolean => states.includes('selected') || states.includes('checked');

/** Lists the options, or of many the nearest. */
export function noSuchOption(options: readonly Element[], value: string, chooser: Element, more = ''): ToolError {
  const wanted = fold(value).slice(0, COMPARED);
  const distance = (name: string): number =>
    fold(name).includes(wanted) ? 0 : editDistance(fold(name).slice(0, COMPARED), wanted);
  const names = [...new Set(options.map(({ name }) => name))].filter(Boolean);
  if (names.length > OFFERED) names.sort((a, b) => distance(a) - distance(b));
  const quoted = names.slice(0, OFFERED).map((name) => quote(name, 40));
  const rest = names.length > OFFERED ? ` and ${names.length - OFFERED} more` : '';
  const offer = names.length > 0 ? `There are: ${quoted.join(', ')}${rest}.` : 'It shows none.';
  return new ToolError('not_found', `${describe(chooser)} has no option ${quote(value, 80)}. ${offer}${more}`);
}

export function oneOf(options: readonly Element[], value: string, chooser: Element): Element {
  const [option, ...rivals] = likeliest(match(options, { name: value }), value);
  if (!option) throw noSuchOption(options, value, chooser);
  if (rivals.length === 0) return option;
  const marks = [option, ...rivals].slice(0, OFFERED).map(({ mark }) => `[${mark}]`);
  throw new ToolError('ambiguous', `Several options are named ${quote(value, 80)}: ${marks.join(', ')}. Pass mark.`);
}
