import { unless } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { fold, holdsText } from '../../perception/names.js';
import type { Look } from '../../perception/screen-model.js';
import { dialogsOf, isShown } from '../../perception/window-relations.js';
import { lookAtAll } from '../target/cascade.js';
import { desktopWindows } from '../target/choose-window.js';
import type { Finder } from '../target/finder.js';
import type { Sight } from '../target/sight.js';
import { Disappointment, type Outcome } from './outcome.js';

/** What the caller says that an action should lead to. */
export interface Expected {
  expect?: string;
  expect_gone?: string;
  timeout_ms?: number;
}

const DEFAULT_TIMEOUT_MS = 5000;

export const isExpecting = ({ expect, expect_gone: gone }: Expected): boolean => (expect ?? gone) !== undefined;

/** Whether the window's title or any of its elements holds the text, however far into a document. */
async function showsText(sight: Sight, { window, elements }: Look, text: string): Promise<boolean> {
  const wanted = fold(text);
  if (fold(window.title).includes(wanted) || elements.some((each) => holdsText(each, wanted))) return true;
  for (const { key, valueLength, source } of elements) {
    if (valueLength === undefined || source !== 'accessibility') continue;
    const start = Math.max(0, valueLength - LIMITS.textCharacters);
    // The length may count characters, each of which is up to two units.
    const reading = sight.accessibility.text({ window, id: key }, start, 2 * valueLength);
    const rest = await unless(reading, 'stale', 'unsupported');
    if (rest && fold(rest.text).includes(wanted)) return true;
  }
  return false;
}

export async function anyShows(sight: Sight, looks: readonly Look[], text: string): Promise<boolean> {
  return (await Promise.all(looks.map((look) => showsText(sight, look, text)))).includes(true);
}

/** Whether all that is expected holds. An action cannot be proved by what held `before` it. */
export async function expectationHolds(
  sight: Sight,
  looks: readonly Look[],
  expected: Expected,
  when: 'before' | 'after',
): Promise<boolean> {
  if (!isExpecting(expected) || (when === 'before' && looks.length === 0)) return false;
  if (expected.expect !== undefined && !(await anyShows(sight, looks, expected.expect))) return false;
  return expected.expect_gone === undefined || !(await anyShows(sight, looks, expected.expect_gone));
}

export async function awaitExpectation(
  finder: Finder,
  outcome: Outcome,
  expected: Expected,
  heldBefore: boolean,
  inWindow = true,
): Promise<Outcome> {
  if (!isExpecting(expected)) return outcome;
  const limitMs = expected.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  const ids = [...outcome.looks.map(({ window }) => window.id), ...finder.attention.lastWindows];
  const known = new Set(finder.windows.map(({ id }) => id));
  let looks = outcome.looks;

  async function holdsNow(ocr: 'auto' | 'always'): Promise<boolean> {
    const everywhere = await desktopWindows(finder);
    const worked = finder.windows.filter(({ id }) => ids.includes(id));
    const dialogs = worked.flatMap((window) => dialogsOf(window, finder.windows));
    const watched = inWindow ? [...worked, ...dialogs, ...everywhere.filter(({ id }) => !known.has(id))] : everywhere;
    const windows = [...new Set(watched)].filter((window) => isShown(window) && finder.sees(window));
    looks = [];
    for (const window of windows) {
      looks.push(...((await unless(lookAtAll(finder, [window], { ocr, wanted: expected.expect }), 'stale')) ?? []));
    }
    return expectationHolds(finder, looks, expected, 'after');
  }

  const met =
    (await expectationHolds(finder, looks, expected, 'after')) ||
    (await finder.deadline.poll(limitMs, () => holdsNow('auto'))) ||
    // What only a full read of the pixels finds may have been there all along, so it confirms nothing by itself.
    (expected.expect !== undefined && outcome.verdict !== 'no change' && (await holdsNow('always')));
  if (inWindow) for (const { window } of looks) finder.attention.touched.add(window.id);
  if (!met) {
    const missing = expected.expect !== undefined && !(await anyShows(finder, looks, expected.expect));
    const what = missing
      ? `${quote(expected.expect ?? '', 80)} did not appear`
      : `${quote(expected.expect_gone ?? '', 80)} did not go`;
    throw new Disappointment(
      { ...outcome, looks },
      `${what} within ${limitMs} ms. The input was sent: look before you repeat it.`,
    );
  }
  if (!heldBefore) return { ...outcome, looks, verdict: 'confirmed', note: undefined };
  if (outcome.verdict === 'confirmed') return { ...outcome, looks };
  return { ...outcome, looks, note: `${outcome.note}; what you expected held beforehand` };
}
