import type { Frame } from '../../../native/contract/desktop.js';
import { digest } from '../../../native/frames/frame-digest.js';
import { containsRect, enclose, overlaps, type Rect } from '../../../native/contract/geometry.js';
import type { Word } from '../element.js';
import { crop } from './bitmap.js';
import { type Burst, type Change, cluster } from './burst.js';

export interface Appearance extends Word {
  fromMs: number;
  /** Undefined when it is still there. */
  untilMs: number | undefined;
}

/** What happened in one place. */
export interface Activity {
  bounds: Rect;
  /** `flashed` came and went; `moving` kept changing. */
  kind: 'changed' | 'flashed' | 'moving';
  times: number[];
  /** Text that was not there at the start. */
  texts: Appearance[];
  /** The state in between that stood longest. */
  frame: Frame | undefined;
}

const MOVING_CHANGES = 6;
const MOVING_SHARE = 0.6;
const READS_PER_PLACE = 8;
const MAX_READS = 32;
/** A state shorter than this, next to a longer one, is a frame of an animation. */
const FLEETING_MS = 60;

type ReadText = (frame: Frame) => Promise<Word[]>;

const digestAt = (frame: Frame, rect: Rect): string => digest(crop(frame, rect).rgba);

/** Where a burst saw change, the calmest places first, with the text that showed there. */
export async function describeBurst(burst: Burst, read: ReadText): Promise<Activity[]> {
  const rects = burst.changes.map(({ rect }) => rect);
  const places = cluster(rects)
    .map((bounds) => ({ bounds, changes: burst.changes.filter(({ rect }) => containsRect(bounds, rect)) }))
    .sort((a, b) => a.changes.length - b.changes.length);
  const activities: Activity[] = [];
  let reads = 0;
  for (const { bounds, changes } of places) {
    const times = [...new Set(changes.map(({ ms }) => ms))];
    const moving = times.length >= MOVING_CHANGES && times.at(-1)! - times[0]! >= MOVING_SHARE * burst.ms;
    const restored = (): boolean => digestAt(burst.first, bounds) === digestAt(burst.last, bounds);
    const kind = moving ? 'moving' : restored() ? 'flashed' : 'changed';
    const states = longestStates(burst, changes).slice(0, Math.min(READS_PER_PLACE, Math.max(0, MAX_READS - reads)));
    reads += states.length;
    const texts = states.length > 0 ? await textsOf(burst, changes, states, read) : [];
    activities.push({ bounds, kind, times, texts, frame: states[0]?.frame });
  }
  return activities;
}

function endOf(burst: Burst, changes: readonly Change[], bounds: Rect, ms: number): number {
  return changes.find((later) => later.ms > ms && overlaps(later.rect, bounds))?.ms ?? burst.ms;
}

function longestStates(burst: Burst, changes: readonly Change[]): Required<Change>[] {
  const seen = new Set<string>();
  const states = changes.flatMap(({ rect, ms, frame }) => {
    const look = frame && digestAt(frame, rect);
    if (!frame || !look || seen.has(look) || look === digestAt(burst.first, rect)) return [];
    seen.add(look);
    return [{ rect, ms, frame, stood: endOf(burst, changes, rect, ms) - ms }];
  });
  states.sort((a, b) => b.stood - a.stood);
  return states.filter(({ stood }) => stood >= FLEETING_MS || states[0]!.stood < FLEETING_MS);
}

async function textsOf(
  burst: Burst,
  changes: readonly Change[],
  states: readonly Required<Change>[],
  read: ReadText,
): Promise<Appearance[]> {
  const rows = enclose(states.map(({ frame }) => frame.bounds));
  const [before, after] = [await read(crop(burst.first, rows)), await read(crop(burst.last, rows))];
  const holds = (lines: Word[], line: Word): boolean =>
    lines.some(({ text, bounds }) => text === line.text && overlaps(bounds, line.bounds));
  const found = new Map<string, Appearance>();
  for (const { rect, ms, frame } of states.toSorted((a, b) => a.ms - b.ms)) {
    for (const line of await read(frame)) {
      if (!overlaps(line.bounds, rect) || holds(before, line)) continue;
      const untilMs = holds(after, line) ? undefined : endOf(burst, changes, line.bounds, ms);
      const fromMs = found.get(line.text)?.fromMs ?? ms;
      found.set(line.text, { text: line.text, bounds: line.bounds, fromMs, untilMs });
    }
  }
  return [...found.values()];
}
