import { shownStates } from './describe.js';
import { isListed, isSure, type Element } from './element.js';

export interface Change {
  before: Element;
  after: Element;
}

export interface Delta {
  added: Element[];
  changed: Change[];
  removed: Element[];
}

export function sameContent(a: Element, b: Element): boolean {
  return (
    a.role === b.role &&
    a.name === b.name &&
    // A highlight can make a guess more or less sure, which is no change.
    !(isSure(a.guess) && isSure(b.guess) && a.guess.name !== b.guess.name) &&
    (a.value ?? '') === (b.value ?? '') &&
    a.valueLength === b.valueLength &&
    a.table?.rows === b.table?.rows
  );
}

const statesOf = (element: Element): string => shownStates(element).join();

/** What a reader of the listed elements would see differ. Moving is no change, because a mark follows its element. */
export function diff(before: readonly Element[], after: readonly Element[]): Delta {
  const delta: Delta = { added: [], changed: [], removed: [] };
  if (before === after) return delta;
  const replaced = before.filter((element, index) => element !== after[index] && isListed(element));
  const former = new Map(replaced.map((element) => [element.mark, element]));
  for (const element of after.filter((each, index) => each !== before[index] && isListed(each))) {
    const old = former.get(element.mark);
    former.delete(element.mark);
    if (!old) delta.added.push(element);
    else if (!sameContent(old, element) || statesOf(old) !== statesOf(element)) {
      delta.changed.push({ before: old, after: element });
    }
  }
  delta.removed = [...former.values()];
  return delta;
}

export function isUnchanged({ added, changed, removed }: Delta): boolean {
  return added.length + changed.length + removed.length === 0;
}

/** Whether the element only gained or lost the focus. */
export function onlyFocus({ before, after }: Change): boolean {
  const rest = (element: Element): string => statesOf(element).replace(/,?focused/, '');
  return sameContent(before, after) && rest(before) === rest(after);
}
