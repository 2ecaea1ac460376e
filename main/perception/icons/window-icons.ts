import { isDeepStrictEqual } from 'node:util';
import type { Role } from '../../../native/contract/accessibility.js';
import type { Display } from '../../../native/contract/desktop.js';
import { containsRect, enclose, inflate, intersect, overlaps, type Rect } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import { describeRect } from '../describe.js';
import type { Guess, Sighting } from '../element.js';
import { crop } from '../imaging/bitmap.js';
import type { Fused, PixelView } from '../pixel-perception.js';
import { groupBy } from '../pixels/group-by.js';
import { pixelSources } from '../pixels/sources.js';
import { isShown } from '../window-relations.js';
import type { IconBook } from './book.js';
import type { Picture, Seen } from './classifier.js';
import { declaredMeaning, guessFrom, isNameless } from './guess.js';
import type { Fit } from './isolate.js';

export type Classify = (pictures: Picture[], deadline: Deadline) => Promise<(Seen | undefined)[]>;

/** What is drawn at one place of the screen. */
interface Spot {
  bounds: Rect;
  seen: Seen | undefined;
  /** Whether it holds until the screen changes there. */
  current: boolean;
}

const ROLES: readonly Role[] = ['button', 'link', 'tab', 'menuitem', 'icon'];
const EDGE = { least: 8, most: 160 };
const MARGIN = 2;
const MOST_ICONS = 500;
/** Pictures that are letters. Where a letter was read, it is taken for that letter. */
const LETTERS = ['Bold', 'Italic', 'Underline', 'Info', 'Close', 'Help', 'Refresh', 'Up', 'Down', 'Confirm'];

function fitsIcon({ bounds: { width, height }, structural, states }: Sighting): boolean {
  const fits = Math.min(width, height) >= EDGE.least && Math.max(width, height) <= EDGE.most;
  return fits && !structural && !states.includes('offscreen');
}

const fitOf = ({ source, role }: Sighting): Fit =>
  source === 'accessibility' ? 'control' : role === 'button' ? 'box' : 'ink';

/** What was found in pixels may be only a part of its icon, so more of what lies around it is looked at. */
function surroundingsOf(sighting: Sighting): Rect {
  const { bounds } = sighting;
  return inflate(bounds, MARGIN + (fitOf(sighting) === 'control' ? 0 : Math.max(bounds.width, bounds.height) >> 1));
}

/** OCR takes some icons for a character: a magnifier for Q. */
function mayBeMisread({ source, role, name }: Sighting): boolean {
  return source !== 'accessibility' && (role === 'text' || role === 'button') && /^\D$/.test(name);
}

/** Follows the nameless controls of one window from look to look, and gives each the meaning of its picture. */
export class WindowIcons {
  private spots = new Map<string, Spot>();
  private subjects: { of: Sighting[]; list: Sighting[]; nameless: Set<string> } | undefined;
  private readonly guessed = new WeakMap<Sighting, Sighting>();
  private last: { of: Sighting[]; changed: Sighting[]; sightings: Sighting[] } | undefined;

  constructor(
    private readonly classify: Classify,
    private readonly book: IconBook,
  ) {}

  /** The picture that was last seen on an element. */
  glyphAt(bounds: Rect): Uint8Array | undefined {
    return this.spots.get(describeRect(bounds))?.seen?.glyph;
  }

  async name(fused: Fused, view: PixelView, display: () => Display, deadline: Deadline): Promise<Fused> {
    const { list, nameless } = this.subjectsOf(fused.sightings, view.accessible);
    for (const spot of this.spots.values()) {
      if (view.changed?.some((rect) => overlaps(rect, spot.bounds)) ?? true) spot.current = false;
    }
    if (list.length === 0) return fused;
    const subjects = list.slice(0, MOST_ICONS);
    const notes = list.length > MOST_ICONS ? [`Only the first ${MOST_ICONS} icons were given a meaning.`] : [];
    try {
      if (isShown(view.window)) await this.refresh(subjects, view, display(), deadline);
    } catch (error) {
      deadline.check();
      this.spots.clear();
      notes.push(`Icons could not be given a meaning: ${messageOf(error)}`);
    }

    const changed = subjects.map((sighting) => {
      const guess = this.guessAt(sighting, view.window.app, nameless.has(sighting.key));
      if (!guess) return sighting;
      if (!isDeepStrictEqual(this.guessed.get(sighting)?.guess, guess))
        this.guessed.set(sighting, { ...sighting, guess });
      return this.guessed.get(sighting)!;
    });
    const { last } = this;
    if (last?.of !== fused.sightings || changed.some((each, at) => each !== last.changed[at])) {
      const replacing = new Map(subjects.map((sighting, at) => [sighting, changed[at]!]));
      const sightings = fused.sightings.map((sighting) => replacing.get(sighting) ?? sighting);
      this.last = { of: fused.sightings, changed, sightings };
    }
    return { sightings: this.last!.sightings, notes: [...fused.notes, ...notes] };
  }

  /** A control that has only taken the text beside it for a name still counts, so that the policy sees its picture. */
  private subjectsOf(sightings: Sighting[], accessible: Sighting[]): { list: Sighting[]; nameless: Set<string> } {
    if (this.subjects?.of === sightings) return this.subjects;
    const lacksName = (each: Sighting): boolean => ROLES.includes(each.role) && isNameless(each) && fitsIcon(each);
    const all = sightings === accessible ? sightings : [...accessible, ...sightings];
    const nameless = new Set(all.filter(lacksName).map(({ key }) => key));
    const list = sightings.filter((each) => nameless.has(each.key) || (mayBeMisread(each) && fitsIcon(each)));
    this.subjects = { of: sightings, list, nameless };
    return this.subjects;
  }

  private guessAt(sighting: Sighting, app: string, nameless: boolean): Guess | undefined {
    const seen = this.spots.get(describeRect(sighting.bounds))?.seen;
    const taught = seen && this.book.nameOf(app, seen.glyph);
    const guess = guessFrom({ taught, declared: declaredMeaning(sighting), odds: seen?.odds });
    if (nameless || taught !== undefined) return guess;
    return guess?.standing === 'guess' && !(LETTERS.includes(guess.name) && /[a-z?]/i.test(sighting.name))
      ? guess
      : undefined;
  }

  private async refresh(subjects: Sighting[], view: PixelView, display: Display, deadline: Deadline): Promise<void> {
    const spots = new Map<string, Spot>();
    const stale = subjects.filter(({ bounds }) => {
      const spot = this.spots.get(describeRect(bounds)) ?? { bounds, seen: undefined, current: false };
      spots.set(describeRect(bounds), spot);
      return !spot.current;
    });
    this.spots = spots;
    const sourceOf = pixelSources(view, display);
    for (const [handle, group] of groupBy(stale, ({ popup }) => popup)) {
      const popup = view.popups.find((each) => each.handle === handle);
      const around = enclose(group.map(surroundingsOf));
      const region = intersect(around, (popup ?? view.window).bounds);
      if (!region) continue;
      const source = await sourceOf({ id: 'icons', bounds: region, popup, extra: false });
      const frame = await source.capture(region);
      // One that is covered keeps its meaning until it can be seen again.
      const visible = group.filter(
        ({ bounds }) => containsRect(frame.bounds, bounds) && !source.holes.some((hole) => overlaps(hole, bounds)),
      );
      const pictures = visible.map((each) => ({
        frame: crop(frame, surroundingsOf(each)),
        bounds: each.bounds,
        fit: fitOf(each),
      }));
      for (const [at, seen] of (await this.classify(pictures, deadline)).entries()) {
        const { bounds } = visible[at]!;
        spots.set(describeRect(bounds), { bounds, seen, current: !source.hidden });
      }
    }
  }
}
