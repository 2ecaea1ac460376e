import type { Target } from '../../action/course/aim.js';
import { LIMITS } from '../../core/limits.js';
import type { Element } from '../../perception/element.js';
import { likeliest, match } from '../../perception/match.js';
import { nearestTo, neighbourOf, rowKeyOf } from '../../perception/near.js';

/** A target that means the same after a restart. */
export type Query = Pick<Target, 'name' | 'role' | 'automation_id' | 'near' | 'nth'>;

export const QUERY_KEYS = ['role', 'name', 'automation_id', 'near', 'nth'];

/** Frameworks make up ids such as `:r1:`, `ember412` or a window handle afresh on each run. */
const GENERATED_ID = /\d{3}|^[:«_]r|[0-9a-f]{8}/i;
const SHEET_ADDRESS = /^[A-Z]{1,3}\d+$/;

export function queryOf({ name, role, automation_id, near, nth }: Query): Query {
  const entries = Object.entries({ role, name, automation_id, near, nth });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** What is left of a query's matches once an action has narrowed them. */
export function narrow(matches: readonly Element[], query: Query, elements: readonly Element[]): Element[] {
  const likely = likeliest(matches, query.nth === undefined ? query.name : undefined);
  const near = query.near === undefined ? likely : nearestTo(likely, query.near, elements);
  return query.nth === undefined ? near : near.slice(query.nth - 1, query.nth);
}

export function means(query: Query, element: Element, elements: readonly Element[]): boolean {
  const found = narrow(match(elements, query), query, elements);
  return found.length === 1 && found[0]!.mark === element.mark;
}

const usable = (text: string | undefined): string | undefined =>
  text && text.length <= LIMITS.nameCharacters ? text : undefined;

/**
 * The plainest query that means this element alone. `called` is the name that the client used for it.
 * Counting namesakes comes last, since a new row changes the count.
 */
export function durableQuery(element: Element, elements: readonly Element[], called?: Query): Query | undefined {
  const name = usable(called?.name ?? element.name);
  // The role of what was read from pixels is a guess, which a hover can change.
  const role = element.source === 'accessibility' || !name ? element.role : undefined;
  const id = GENERATED_ID.test(element.automationId ?? '') ? undefined : usable(element.automationId);
  // An id with a number in it may be a counter's, so it is kept only where it is needed.
  const plain = { role, name, automation_id: /\d/.test(id ?? '') ? undefined : id };
  const neighbours = [called?.near, usable(neighbourOf(element, elements)?.name)];
  const namesakes = narrow(match(elements, plain), {}, elements);
  const place = namesakes.findIndex(({ mark }) => mark === element.mark);
  // What is unique today may be another row's tomorrow, so a cell or a control is tied to the name of its row.
  const key = SHEET_ADDRESS.test(element.name) ? undefined : rowKeyOf(element, elements);
  const row = key?.name === element.name ? undefined : usable(key?.name);
  const candidates: Query[] = [
    { ...plain, near: called?.near ?? row },
    { ...plain, near: called?.near },
    ...neighbours.flatMap((near) => (near ? { ...plain, near } : [])),
    { ...plain, automation_id: id },
    ...(place >= 0 ? [{ ...plain, nth: place + 1 }] : []),
  ];
  return candidates.map(queryOf).find((query) => means(query, element, elements));
}
