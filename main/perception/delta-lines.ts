// A delta in as few lines as still tell it.
import { sameRect } from '../../native/contract/geometry.js';
import { Bars, barsOf } from './bars.js';
import { diff, onlyFocus, sameContent, type Change, type Delta } from './delta.js';
import { describe, elementLine, shownStates } from './describe.js';
import type { Element } from './element.js';

/** More removals than this are given by their marks alone, since the reader has seen their lines. */
const SPELT_REMOVALS = 6;
/** So are more elements than this that changed in the same way. */
const SPELT_ALIKE = 4;
/** More of a sheet's cells than this, with new values, are given by their range. */
const SPELT_CELLS = 12;
const NEW_VALUES = 'changed: read that range';
const ADDRESS = /^([A-Z]{1,3})(\d+)$/;

export interface DeltaLineOptions {
  boxes?: boolean;
  /** The element that was just acted on, which takes the focus as a matter of course. */
  target?: number;
  /** The reader has been shown the commands in the window's bars. */
  unfolded?: boolean;
  /** By mark, the line that changed in a text too long to be held. */
  excerpts?: ReadonlyMap<number, string>;
}

export function deltaLines(
  before: readonly Element[],
  after: readonly Element[],
  options: DeltaLineOptions = {},
): string[] {
  const { boxes, target, unfolded } = options;
  if (before === after) return [];
  const [formerBars, bars] = unfolded ? [new Bars(), new Bars()] : [barsOf(before), barsOf(after)];
  const { remade, ...delta } = partRemade(diff(before, after));
  const changed = delta.changed.filter((change) => {
    // There is one focus, so where it went also says where it left.
    if (onlyFocus(change)) return change.after.states.includes('focused') && change.after.mark !== target;
    return !(bars.of(change.after) && sameContent(change.before, change.after) && onlyEnabling(change));
  });
  const present = new Set(after.map(({ mark }) => mark));
  const removed = formerBars.fold(delta.removed).filter((each) => !formerBars.line(each) || !present.has(each.mark));
  const added = delta.added.filter((each) => bars.of(each)).length > SPELT_ALIKE ? bars.fold(delta.added) : delta.added;
  const renumbered = remade.filter((change) => !bars.of(change.after));
  return [
    ...added.map((element) => `+ ${bars.line(element) ?? elementLine(element, { boxes })}`),
    ...changeLines(changed, options),
    ...(renumbered.length > 0 ? [renumberingLine(renumbered)] : []),
    ...(removed.length <= SPELT_REMOVALS ? removed.map((each) => `- ${describe(each)}`) : [`- ${markRuns(removed)}`]),
  ];
}

/** Takes out the elements that the app made anew, each just as it was and where it was, if there are several. */
function partRemade(delta: Delta): Delta & { remade: Change[] } {
  const likeness = (element: Element): string =>
    `${element.bounds.x},${element.bounds.y} ${elementLine({ ...element, mark: 0 })}`;
  if (Math.min(delta.added.length, delta.removed.length) < 2) return { ...delta, remade: [] };
  const gone = new Map(delta.removed.map((element) => [likeness(element), element]));
  const remade = delta.added.flatMap((after) => {
    const before = gone.get(likeness(after));
    return before && sameRect(before.bounds, after.bounds) && gone.delete(likeness(after)) ? { before, after } : [];
  });
  if (remade.length < 2) return { ...delta, remade: [] };
  const paired = new Set(remade.flatMap(({ before, after }) => [before, after]));
  const others = (elements: Element[]): Element[] => elements.filter((each) => !paired.has(each));
  return { added: others(delta.added), changed: delta.changed, removed: others(delta.removed), remade };
}

/** `~ [20]..[30] made anew as [71]..[81]`, the first mark for the first and so on. */
function renumberingLine(remade: readonly Change[]): string {
  const marks = (side: keyof Change): string => runsOf(remade.map((change) => change[side].mark));
  return `~ ${marks('before')} made anew as ${marks('after')}`;
}

/** `now selected`, `no longer checked`; empty when the states are the same. */
function stateChange({ before, after }: Change): string {
  const [was, is] = [shownStates(before), shownStates(after)];
  const gained = is.filter((state) => !was.includes(state)).map((state) => `now ${state}`);
  const lost = was.filter((state) => !is.includes(state) && state !== 'focused').map((state) => `no longer ${state}`);
  return [...gained, ...lost].join(', ');
}

const onlyEnabling = (change: Change): boolean => /^(now|no longer) disabled$/.test(stateChange(change));

function changeLines(changed: readonly Change[], { boxes, excerpts }: DeltaLineOptions): string[] {
  const alike = new Map<string, Element[]>();
  const ways = changed.map((change) => {
    if (sameContent(change.before, change.after)) return stateChange(change);
    return cellRange([change.after]) ? NEW_VALUES : '';
  });
  for (const [at, way] of ways.entries()) (alike.get(way) ?? alike.set(way, []).get(way)!).push(changed[at]!.after);
  return changed.flatMap(({ before, after }, at) => {
    const way = ways[at]!;
    const group = alike.get(way)!;
    const own = (): string =>
      `~ ${elementLine(after, { boxes, formerValue: before.value, excerpt: excerpts?.get(after.mark) })}`;
    if (way && group.length > (way === NEW_VALUES ? SPELT_CELLS : SPELT_ALIKE))
      return group[0] === after ? `~ ${cellRange(group) ?? markRuns(group)} ${way}` : [];
    // A row is known by its first cell.
    const isRow = way && way !== NEW_VALUES && group.length > 2 && isOneRow(group);
    return !isRow ? own() : group[0] === after ? [own(), `~ ${markRuns(group.slice(1))} ${way}`] : [];
  });
}

const isOneRow = (elements: readonly Element[]): boolean =>
  elements.every(({ role, bounds }) => role === 'cell' && bounds.y === elements[0]!.bounds.y);

/** `59 cells in B2:D21`, where the elements are a sheet's cells. Empty ones are not listed, so they may not fill it. */
function cellRange(elements: readonly Element[]): string | undefined {
  const addresses = elements.map(({ role, name }) => (role === 'cell' ? ADDRESS.exec(name) : null));
  if (addresses.includes(null)) return undefined;
  const columns = addresses.map((each) => each![1]!).sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  const rows = addresses.map((each) => Number(each![2])).sort((a, b) => a - b);
  return `${elements.length} cells in ${columns[0]}${rows[0]}:${columns.at(-1)}${rows.at(-1)}`;
}

const markRuns = (elements: readonly Element[]): string =>
  runsOf(elements.map(({ mark }) => mark).sort((a, b) => a - b));

/** `[30]..[45] [50]` */
function runsOf(marks: readonly number[]): string {
  const runs: [number, number][] = [];
  for (const mark of marks) {
    const run = runs.at(-1);
    if (run?.[1] === mark - 1) run[1] = mark;
    else runs.push([mark, mark]);
  }
  return runs.map(([first, last]) => (first === last ? `[${first}]` : `[${first}]..[${last}]`)).join(' ');
}
