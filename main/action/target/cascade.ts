import { intersect } from '../../../native/contract/geometry.js';
import { unless } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import type { DeskWindow, Element } from '../../perception/element.js';
import { fold, holdsText } from '../../perception/names.js';
import type { Look, LookOptions } from '../../perception/screen-model.js';
import type { Sight } from './sight.js';

export type Rung = 'model' | 'changed regions' | 'tree' | 'text ranges' | 'ocr';

export interface Search {
  /** The text that is wanted, if any. Without one, the pixels cannot help. */
  name?: string;
  detail?: boolean;
  /** Whether words inside a field or a longer text will do. */
  inText: boolean;
  select(look: Look): Element[];
  /** Whether the text has been found in some other way, so that the pixels need not be read. */
  isFound?(looks: Look[]): Promise<boolean>;
}

export interface Hit {
  look: Look;
  element: Element;
}

/** How many texts are asked where they draw a word. */
const TEXTS_ASKED = 64;
/** The back ends give no more places than this in one text. */
const PLACES_GIVEN = 200;

const FRAMES_NAMED = 8;

const HAS_TEXT = ['edit', 'terminal', 'text'];

/** Searches from the cheapest source to the dearest, and stops at the first that can answer. */
export async function cascade(
  sight: Sight,
  windows: readonly DeskWindow[],
  search: Search,
): Promise<{ looks: Look[]; hits: Hit[]; rung: Rung }> {
  const hitsIn = (looks: Look[]): Hit[] =>
    looks.flatMap((look) => search.select(look).map((element) => ({ look, element })));
  const read = (options: LookOptions): Promise<Look[]> =>
    lookAtAll(sight, windows, { detail: search.detail, ...options }).then((all) => all.map(withUnreadFrames));

  let looks = await read({});
  let hits = hitsIn(looks);
  const reread = looks.find((look) => look.reread !== 'nothing')?.reread;
  if (hits.length > 0) return { looks, hits, rung: reread === undefined || reread === 'nothing' ? 'model' : reread };

  if (looks.some((look) => look.reread !== 'tree')) {
    looks = await read({ fresh: true });
    hits = hitsIn(looks);
  }
  const { name } = search;
  if (hits.length > 0 || name === undefined || search.detail) return { looks, hits, rung: 'tree' };

  const ranges = search.inText ? await Promise.all(looks.map((look) => inTextRanges(sight, look, name))) : [];
  const noted = (look: Look, at: number): Look =>
    ranges[at]?.notes.length ? { ...look, notes: [...look.notes, ...ranges[at].notes] } : look;
  looks = looks.map(noted);
  hits = ranges.flatMap(({ elements }, at) => elements.map((element) => ({ look: looks[at]!, element })));
  // Reading every window's pixels would take minutes.
  if (hits.length > 0 || windows.length !== 1 || (await search.isFound?.(looks)))
    return { looks, hits, rung: 'text ranges' };

  looks = (await read({ ocr: 'always', wanted: name })).map(noted);
  return { looks, hits: hitsIn(looks), rung: 'ocr' };
}

/** Notes the frames that a search cannot see into. */
function withUnreadFrames(look: Look): Look {
  const marks = look.elements
    .filter(({ role, states }) => role === 'document' && states.includes('busy') && states.includes('offscreen'))
    .map(({ mark }) => `[${mark}]`);
  if (marks.length === 0) return look;
  const named = marks.slice(0, FRAMES_NAMED).join(' ');
  const note = `Not searched: ${plural(marks.length, 'frame')} out of view, ${named}. Use act with scroll_into_view.`;
  return { ...look, notes: [...look.notes, note] };
}

/** Of several windows, one that hangs, closes or turns out to be forbidden is left out. */
export async function lookAtAll(sight: Sight, windows: readonly DeskWindow[], options: LookOptions): Promise<Look[]> {
  if (windows.length === 1) return [await sight.look(windows[0]!, options)];
  const looks = await Promise.all(
    windows.map((window) => unless(sight.look(window, { ...options, ocr: 'never' }), 'app_hung', 'stale', 'denied')),
  );
  return looks.filter((look) => look !== undefined);
}

/** The places in view where a text is drawn, and what a reply should say of the rest. */
async function inTextRanges(sight: Sight, look: Look, name: string): Promise<{ elements: Element[]; notes: string[] }> {
  const wanted = fold(name);
  const word = new RegExp(`(?<![\\p{L}\\p{N}])${wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\p{L}\\p{N}])`, 'u');
  const holders = look.elements.filter((each) => {
    if (each.source !== 'accessibility' || each.structural || !HAS_TEXT.includes(each.role)) return false;
    if (each.valueLength !== undefined) return true;
    return holdsText(each, wanted) && word.test(fold(each.role === 'text' ? each.name : (each.value ?? '')));
  });
  const isAway = (each: Element): number => Number(each.states.includes('offscreen'));
  const elements: Element[] = [];
  const notes: string[] = [];
  for (const holder of holders.sort((a, b) => isAway(a) - isAway(b)).slice(0, TEXTS_ASKED)) {
    const ref = { window: look.window, id: holder.key };
    const rects = (await unless(sight.accessibility.locateText(ref, name), 'unsupported', 'stale')) ?? [];
    const shown = rects.flatMap((rect) => intersect(rect, holder.bounds) ?? []);
    for (const bounds of shown) elements.push({ ...holder, bounds, words: [{ text: name, bounds }] });
    if (rects.length >= PLACES_GIVEN)
      notes.push(`Only its first ${PLACES_GIVEN} places in [${holder.mark}] were looked at.`);
    else if (shown.length < rects.length)
      notes.push(
        `[${holder.mark}] holds it in ${plural(rects.length - shown.length, 'place')} out of view: scroll there.`,
      );
  }
  if (holders.length > TEXTS_ASKED)
    notes.push(`Only ${TEXTS_ASKED} of ${holders.length} texts that may hold it were searched.`);
  return { elements, notes };
}
