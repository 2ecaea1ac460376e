import { center, containsPoint, overlaps, type Rect } from '../../../native/contract/geometry.js';
import { ToolError, unless } from '../../core/errors.js';
import { editDistance, quote } from '../../core/text.js';
import { diff, isUnchanged } from '../../perception/delta.js';
import { describeWindow, elementLine } from '../../perception/describe.js';
import type { DeskWindow, Element, Snapshot } from '../../perception/element.js';
import { fold, lookalike } from '../../perception/names.js';
import type { Look } from '../../perception/screen-model.js';
import { cascade, lookAtAll } from '../target/cascade.js';
import { chooseWindow, isDesktop, knownWindows, windowsMatching, withoutHosts } from '../target/choose-window.js';
import type { Finder } from '../target/finder.js';
import { search, type Filters } from '../target/search.js';
import type { Sight } from '../target/sight.js';
import { describeQuery, namesElement, scopeOf, windowOfMark } from '../target/target.js';
import { maskedAreas, wholeDesktop } from '../target/view.js';
import { Busyness } from './busyness.js';
import { judgeElements, judgeWindows, mayBeCaret, meaningful } from './evidence.js';
import { anyShows } from './expectation.js';
import { awaitContent } from './new-window.js';
import { Stillness } from './stillness.js';

export const CONDITIONS = ['element', 'gone', 'window', 'change', 'stable', 'idle', 'time'] as const;
export type Condition = (typeof CONDITIONS)[number];

export interface Wanted extends Filters {
  region?: Rect;
  /** Count only what appeared after this client's last input. */
  new?: boolean;
}

/** What a wait found. */
export interface Met {
  line: string;
  element?: Element;
  window?: DeskWindow;
}

/** Says what it waits for, and probes for it. `last` is true for the final probe, which may be a costly one. */
export interface Waiter {
  what: string;
  probe(last: boolean): Promise<Met | undefined | false>;
}

// prettier-ignore
const NARROWING = [
  'mark', 'role', 'region', 'near', 'nth', 'within', 'has', 'regex', 'class_name', 'automation_id',
] as const;
const STABLE_MS = 400;
const ECHO_LENGTH = 500;
/** How much of an echoed command OCR may get wrong. */
const MISREAD_SHARE = 0.15;
const IDLE_MS = 300;

export async function waiterFor(
  finder: Finder,
  condition: Exclude<Condition, 'time'>,
  wanted: Wanted,
): Promise<Waiter> {
  const isElement = namesElement(wanted) || wanted.regex !== undefined;
  if (condition === 'window') return windowWaiter(finder, wanted.window ?? wanted.name);
  if (condition === 'gone' && !isElement) return closingWaiter(finder, wanted.window);
  if (condition === 'element' || condition === 'gone') {
    if (!isElement) throw new ToolError('invalid_argument', 'Say what to wait for: a mark, name, role or regex.');
    return elementWaiter(finder, wanted, condition === 'gone');
  }
  if (condition === 'idle') return idleWaiter(finder, await chooseWindow(finder, wanted.window));
  if (wanted.region || isDesktop(wanted.window))
    return pixelWaiter(finder, wanted.region ?? (await wholeDesktop(finder)), condition);
  const window =
    wanted.mark === undefined
      ? await chooseWindow(finder, wanted.window)
      : await windowOfMark(finder, wanted.mark, wanted.window);
  return contentWaiter(finder, await finder.look(window), condition, isElement ? wanted : undefined);
}

/** Marks the window for the reply's delta. */
function watch(finder: Finder, look: Look): void {
  finder.attention.touch(look);
  finder.workIn(look.window);
}

async function elementWaiter(finder: Finder, wanted: Wanted, gone: boolean): Promise<Waiter> {
  const what =
    wanted.mark === undefined ? describeQuery({ ...wanted, name: wanted.name ?? wanted.regex }) : `[${wanted.mark}]`;
  const since = wanted.new ? finder.attention.lastInput : undefined;
  const select = (look: Look): Element[] =>
    search(look, wanted).filter(
      (each) =>
        (!wanted.region || containsPoint(wanted.region, center(each.bounds))) &&
        (!since || isNew(each, since.before, wanted.name, since.typed)),
    );
  const scope = async (): Promise<DeskWindow[]> =>
    wanted.mark === undefined
      ? scopeOf(finder, wanted.window)
      : [await windowOfMark(finder, wanted.mark, wanted.window)];
  // An unknown window is an error at once. One that closes later takes its elements with it.
  const first = await unless(scope(), ...(gone ? ['stale'] : []));
  const detail = wanted.automation_id !== undefined;
  // Only a name that nothing narrows may be met by words anywhere in the window.
  const isPlainText = wanted.name !== undefined && !since && NARROWING.every((key) => wanted[key] === undefined);

  return {
    what: `${what} to ${gone ? 'go' : 'appear'}`,
    async probe(last) {
      const windows =
        (gone && first
          ? (await finder.list()).filter(({ id }) => first.some((each) => each.id === id))
          : await unless(scope(), 'stale', 'not_found')) ?? [];
      const looks = (await unless(lookAtAll(finder, windows, { detail }), 'stale')) ?? [];
      if (looks.length === 1) watch(finder, looks[0]!);
      let element = looks.flatMap(select)[0];
      if (!element && last && !gone && windows.length > 0)
        element = (await cascade(finder, windows, { name: wanted.name, detail, inText: false, select })).hits[0]
          ?.element;
      const inText = !element && isPlainText && (await anyShows(finder, looks, wanted.name!));
      if (gone) return !element && !inText && { line: `${what} is gone` };
      return element ? { line: `found ${elementLine(element)}`, element } : inText && { line: `found ${what}` };
    },
  };
}

/** Whether the text came after the last input. The echo of a typed command does not count. */
function isNew(element: Element, before: Snapshot, name: string | undefined, typed: string | undefined): boolean {
  const echo = lookalike(fold(typed ?? ''));
  const isEcho = (line: string): boolean => {
    if (echo === '') return false;
    const tail = lookalike(line).slice(-echo.length);
    return tail === echo || (echo.length < ECHO_LENGTH && editDistance(tail, echo) <= echo.length * MISREAD_SHARE);
  };
  const count = (each: Element | undefined): number =>
    `${each?.name ?? ''}\n${each?.value ?? ''}`
      .split('\n')
      .map(fold)
      .filter((line) => line !== '' && line.includes(fold(name ?? '')) && !isEcho(line)).length;
  return count(element) > count(before.elements.find(({ mark }) => mark === element.mark));
}

async function windowWaiter(finder: Finder, query: string | undefined): Promise<Waiter> {
  const known = new Set((await finder.list()).map(({ id }) => id));
  return {
    what: query === undefined ? 'a new window' : `a window that matches ${quote(query, 80)}`,
    async probe() {
      await finder.list();
      const open = await withoutHosts(finder, knownWindows(finder));
      const [window] = query === undefined ? open.filter(({ id }) => !known.has(id)) : windowsMatching(open, query);
      if (!window) return false;
      if (!known.has(window.id)) await awaitContent(finder, window);
      finder.workIn(window);
      return { line: `found ${describeWindow(window)}`, window };
    },
  };
}

async function closingWaiter(finder: Finder, query: string | undefined): Promise<Waiter> {
  const window = await unless(chooseWindow(finder, query), 'not_found');
  const what = window ? describeWindow(window) : quote(query ?? 'the window', 80);
  return {
    what: `${what} to close`,
    probe: async () => !(await finder.list()).some(({ id }) => id === window?.id) && { line: `${what} is gone` },
  };
}

function contentWaiter(finder: Finder, first: Look, condition: 'change' | 'stable', part: Wanted | undefined): Waiter {
  const { window } = first;
  // A change between the client's last look and this call is the one that it is waiting for.
  const told = finder.attention.told.get(window.id)?.elements ?? first.elements;
  watch(finder, first);
  const stillness = new Stillness(undefined, STABLE_MS);
  const narrow = (look: Look, elements = look.elements): Look => ({
    ...look,
    elements: part ? search({ ...look, elements }, part) : elements,
  });
  return {
    what: `${window.id} to ${condition === 'change' ? 'change' : 'be stable'}`,
    async probe() {
      const look = await unless(finder.lookAgain(window), ...(condition === 'change' ? ['stale'] : []));
      if (!look) return { line: `${window.id} closed` };
      if (condition === 'stable') return stillness.update(finder.windows, [look]) && { line: `${window.id} is stable` };
      const changed = part
        ? !isUnchanged(diff(narrow(first, told).elements, narrow(look).elements))
        : judgeElements({ ...first, elements: told }, look, undefined).evidence !== 'none' ||
          judgeWindows(first.windows, finder.windows, window) !== 'none' ||
          (isUnchanged(diff(first.elements, look.elements)) &&
            look.recent.some(
              ({ rect, time }) => time > first.time && look.time - time > look.lagMs && meaningful(look)(rect),
            ));
      return changed && { line: `${window.id} changed` };
    },
  };
}

async function pixelWaiter(sight: Sight, region: Rect, condition: 'change' | 'stable'): Promise<Waiter> {
  let { version } = await sight.display.changes(undefined);
  let lastChange = performance.now();
  return {
    what: `that region to ${condition === 'change' ? 'change' : 'be stable'}`,
    async probe() {
      const masked = maskedAreas(sight, await sight.list(), region);
      const report = await sight.display.changes(version);
      version = report.version;
      const changed = report.changes.some(
        ({ rect }) => !mayBeCaret(rect) && overlaps(rect, region) && !masked.some((area) => overlaps(area, rect)),
      );
      if (changed) lastChange = performance.now();
      if (condition === 'change') return changed && { line: 'the region changed' };
      return performance.now() - lastChange >= STABLE_MS && { line: 'the region is stable' };
    },
  };
}

function idleWaiter(sight: Sight, window: DeskWindow): Waiter {
  const busyness = new Busyness(sight, window.pid);
  const started = performance.now();
  return {
    what: `${window.id} to be idle`,
    probe: async () =>
      !(await busyness.isBusy(performance.now() - started, IDLE_MS)) &&
      !(await busyness.isHung(await sight.refresh(window))) && { line: `${window.id} is idle` },
  };
}
