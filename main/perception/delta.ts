import { describe, elementLine, shownStates } from './describe.js';
import { isListed, isSure, type Element } from './element.js';

export interface Delta {
  added: Element[];
  changed: { before: Element; after: Element }[];
  removed: Element[];
}

/** More removals than this are given by their marks alone, since the reader has seen their lines. */
const SPELT_REMOVALS = 6;

function sameContent(a: Element, b: Element): boolean {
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
export function onlyFocus({ before, after }: Delta['changed'][number]): boolean {
  const rest = (element: Element): string => statesOf(element).replace(/,?focused/, '');
  return sameContent(before, after) && rest(before) === rest(after);
}

export interface DeltaLineOptions {
  boxes?: boolean;
  /** The element that was just acted on, which takes the focus as a matter of course. */
  target?: number;
}

export function deltaLines(delta: Delta, { boxes, target }: DeltaLineOptions = {}): string[] {
  // There is one focus, so where it went also says where it left.
  const told = delta.changed.filter(
    (change) => !onlyFocus(change) || (change.after.states.includes('focused') && change.after.mark !== target),
  );
  return [
    ...delta.added.map((element) => `+ ${elementLine(element, { boxes })}`),
    ...told.map(({ before, after }) => `~ ${elementLine(after, { boxes, formerValue: before.value })}`),
    ...(delta.removed.length <= SPELT_REMOVALS
      ? delta.removed.map((element) => `- ${describe(element)}`)
      : [`- ${markRuns(delta.removed)}`]),
  ];
}

/** `[30]..[45] [50]` */
function markRuns(elements: readonly Element[]): string {
  const runs: [number, number][] = [];
  for (const mark of elements.map((element) => element.mark).sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === mark - 1) run[1] = mark;
    else runs.push([mark, mark]);
  }
  return runs.map(([first, last]) => (first === last ? `[${first}]` : `[${first}]..[${last}]`)).join(' ');
}
