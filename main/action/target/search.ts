import { runInNewContext } from 'node:vm';
import { center, containsPoint } from '../../../native/contract/geometry.js';
import { hasCode, messageOf, ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { match, matchOrGuess } from '../../perception/match.js';
import { fold, formsOf, holdsText } from '../../perception/names.js';
import { nearestTo } from '../../perception/near.js';
import type { Look } from '../../perception/screen-model.js';
import type { Target } from '../course/aim.js';

export interface Filters extends Target {
  regex?: string;
  class_name?: string;
  within?: number;
  has?: string;
}

/** Runs an agent's pattern under a time limit, since one can take for ever. */
export function byPattern<T>(items: readonly T[], pattern: string, textsOf: (item: T) => string[]): T[] {
  const texts = items.map(textsOf);
  try {
    const context = { texts, pattern: new RegExp(pattern, 'i') };
    const hits = runInNewContext('texts.map((all) => all.some((text) => pattern.test(text)))', context, {
      timeout: LIMITS.regexMs,
    }) as boolean[];
    return items.filter((_, index) => hits[index]);
  } catch (error) {
    const why = hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      ? `took over ${LIMITS.regexMs} ms. Simplify it.`
      : `is not valid: ${quote(messageOf(error), 200)}`;
    throw new ToolError('invalid_argument', `regex ${why}`);
  }
}

/** Every element that passes all the filters. Whole names come before partial ones. */
export function search({ elements }: Look, filters: Filters): Element[] {
  const family = new Family(elements);
  let pool = filters.mark === undefined ? [...elements] : elements.filter(({ mark }) => mark === filters.mark);
  const holder = elements.find(({ mark }) => mark === filters.within);
  if (filters.within !== undefined) {
    if (!holder) throw new ToolError('stale', `[${filters.within}] is gone. Observe again.`);
    const inside = (each: Element): boolean =>
      each.source === 'accessibility'
        ? family.ancestors(each).includes(holder)
        : each !== holder && containsPoint(holder.bounds, center(each.bounds));
    pool = pool.filter(inside);
  }
  if (filters.class_name !== undefined)
    pool = pool.filter(({ className }) => fold(className ?? '').includes(fold(filters.class_name!)));
  if (filters.has !== undefined) {
    const bearers = elements.filter((each) => holdsText(each, fold(filters.has!)));
    const chains = bearers.map((each) => [each, ...family.ancestors(each)]);
    const eligible = new Set(
      match(pool, filters, true).concat(filters.name === undefined && !filters.role ? pool : []),
    );
    const innermost = new Set(
      chains.flatMap((chain) => chain.slice(filters.role ? 0 : 1).find((each) => eligible.has(each)) ?? []),
    );
    pool = pool.filter((each) => innermost.has(each));
  }
  if (filters.regex !== undefined)
    pool = byPattern(pool, filters.regex, (each) => [...formsOf(each).raw, ...(each.value ? [each.value] : [])]);

  const whole = matchOrGuess(pool, filters, true);
  const wanted = filters.name === undefined ? undefined : fold(filters.name);
  const fits = ({ role, automationId }: Element): boolean =>
    (!filters.role || role === filters.role) && (!filters.automation_id || automationId === filters.automation_id);
  const isPartial = (each: Element, text: string): boolean =>
    !each.structural && fits(each) && holdsText(each, text) && !whole.some(({ mark }) => mark === each.mark);
  const partial = wanted === undefined ? [] : pool.filter((each) => isPartial(each, wanted));
  const best = whole.length > 0 ? whole : partial;
  const found = filters.near === undefined ? [...whole, ...partial] : nearestTo(best, filters.near, elements);
  return filters.nth === undefined ? found : found.slice(filters.nth - 1, filters.nth);
}
