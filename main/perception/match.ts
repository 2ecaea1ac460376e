import type { Role } from '../../native/contract/accessibility.js';
import { enclose } from '../../native/contract/geometry.js';
import { editDistance } from '../core/text.js';
import { type Element, isSure } from './element.js';
import { fold, formsOf, holdsText, lookalike, plainName } from './names.js';
import { isControl } from './roles.js';

export interface Query {
  name?: string;
  role?: Role;
  automation_id?: string;
  near?: string;
}

const MANY = 100;
const NEAR_MATCHES = 4;

/** Each filter in turn, unless it would leave nothing. */
export function prefer<T>(items: readonly T[], ...filters: ((item: T) => boolean)[]): T[] {
  let left = [...items];
  for (const filter of filters) {
    const kept = left.filter(filter);
    if (kept.length > 0) left = kept;
  }
  return left;
}

/**
 * The elements that a query means. A name must match whole: "Save" never means "Save As". With `partial`,
 * which is for reading and never for acting, a part of a name or value will do when nothing matches whole.
 */
export function match(elements: readonly Element[], query: Query, partial = false): Element[] {
  const { name, role, automation_id: id } = query;
  const pool = elements.filter((each) => (!role || each.role === role) && (!id || each.automationId === id));
  if (name === undefined) return prefer(pool, (each) => !each.structural);

  const plain = plainName(name);
  const tiers: (() => Element[])[] = [
    () => pool.filter((each) => formsOf(each).plain.includes(plain)),
    () => pool.flatMap((each) => phrasesIn(each, plain, (text) => text)),
    () =>
      pool.filter(
        (each) => each.value !== undefined && each.value.length < 2 * name.length && fold(each.value) === plain,
      ),
    () => pool.flatMap((each) => phrasesIn(each, plain, lookalike)),
    () => (partial ? pool.filter((each) => holdsText(each, plain)) : []),
  ];
  const found = tiers.map(() => undefined as Element[] | undefined);
  // A container's name or an absorbed label matches only when nothing that is listed does.
  for (const structural of [false, true]) {
    for (const [index, tier] of tiers.entries()) {
      const kept = (found[index] ??= tier()).filter((each) => !!each.structural === structural);
      if (kept.length > 0) return kept;
    }
  }
  return [];
}

/** As `match`, and where no real name matches, the icons that are surely taken to mean it. */
export function matchOrGuess(elements: readonly Element[], query: Query, partial = false): Element[] {
  const { name, role, automation_id: id } = query;
  const named = match(elements, query);
  if (named.length > 0 || name === undefined) return named;
  const word = plainName(name);
  const meant = elements.filter(
    (each) => each.guess?.words.includes(word) && (!role || each.role === role) && (!id || each.automationId === id),
  );
  const sure = prefer(
    meant.filter(({ guess }) => isSure(guess)),
    ({ guess }) => guess!.words[0] === word,
    ({ guess }) => guess!.standing === 'taught',
  );
  if (sure.length === 0) return partial ? match(elements, query, true) : [];
  // Of two bins, the one that is seen less clearly may be the one that is meant.
  const rivals = new Set(sure.flatMap(({ guess }) => (guess!.standing === 'guess' ? [guess!.name] : [])));
  return meant.filter(
    (each) => sure.includes(each) || (each.guess!.standing === 'maybe' && rivals.has(each.guess!.name)),
  );
}

/** Narrows matches to the likeliest targets of an action: those in an open menu, controls, and exact spellings. */
export function likeliest(matches: readonly Element[], name: string | undefined): Element[] {
  return prefer(
    matches,
    (each) => each.popup !== undefined,
    isControl,
    // A row that is named after the control in it is the same thing twice.
    (each) => matches.length > MANY || !matches.some((other) => other.parent === each.key && isControl(other)),
    (each) => name !== undefined && formsOf(each).raw.includes(name),
  );
}

/** Each run of words, in a line read from pixels, that spells the name. Its bounds are the run's. */
function phrasesIn(element: Element, plain: string, form: (text: string) => string): Element[] {
  if (element.source === 'accessibility') return [];
  const words = element.words ?? [{ text: element.name, bounds: element.bounds }];
  const wanted = form(plain);
  const phrases: Element[] = [];
  for (let first = 0; first < words.length; first++) {
    for (let last = first; last < words.length; last++) {
      const run = words.slice(first, last + 1);
      const text = form(plainName(run.map((word) => word.text).join(' ')));
      if (text.length > wanted.length) break;
      if (text === wanted) phrases.push({ ...element, bounds: enclose(run.map((word) => word.bounds)) });
    }
  }
  return phrases;
}

/** What was probably meant, when nothing matches. */
export function nearMatches(elements: readonly Element[], { name, role }: Query): Element[] {
  const usable = elements.filter((each) => !each.structural);
  if (name === undefined) return usable.filter((each) => each.role === role).slice(0, NEAR_MATCHES);
  const wanted = plainName(name).slice(0, 60);
  const score = (form: string): number => {
    if (form.includes(wanted) || (form.length > 2 && wanted.includes(form))) return 0.2 + form.length / 10_000;
    const longer = Math.max(form.length, wanted.length);
    return Math.abs(form.length - wanted.length) > longer / 2 ? 1 : editDistance(form, wanted) / longer;
  };
  return usable
    .map((element) => ({
      element,
      score: element.guess?.possible.includes(wanted) ? 0.1 : Math.min(1, ...formsOf(element).plain.map(score)),
    }))
    .filter((each) => each.score <= 0.5)
    .sort((a, b) => a.score - b.score)
    .slice(0, NEAR_MATCHES)
    .map((each) => each.element);
}
