import type { Display, Frame } from '../../../native/contract/desktop.js';
import { containsRect, overlaps, type Rect } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import { describeRect } from '../describe.js';
import type { Sighting } from '../element.js';
import type { Fused, PixelView, TextLine } from '../pixel-perception.js';
import { isShown } from '../window-relations.js';
import { pixelSources } from './sources.js';

type Read = (frame: Frame, deadline: Deadline) => Promise<TextLine[]>;

interface Spot {
  face: Rect;
  text: string | undefined;
  /** Whether it holds until the screen changes there. */
  current: boolean;
}

const BORDER = 3;
/** The width of a drop-down's arrow, as a share of its height. */
const ARROW = 0.85;

/** An option's box begins at its first letter. */
function faceOf({ role, bounds: { x, y, width, height } }: Sighting): Rect {
  if (role !== 'combobox') return { x: x - BORDER, y, width, height };
  const arrow = Math.round(ARROW * height);
  return { x: x + BORDER, y: y + BORDER, width: Math.max(1, width - BORDER - arrow), height: height - 2 * BORDER };
}

/** Reads the choices and options that one window's tree places and does not spell. */
export class DrawnTexts {
  private spots = new Map<string, Spot>();
  private subjects: { of: Sighting[]; list: Sighting[] } | undefined;
  private last: { of: Sighting[]; texts: string; sightings: Sighting[] } | undefined;

  constructor(private readonly read: Read) {}

  async fill(fused: Fused, view: PixelView, display: Display, deadline: Deadline): Promise<Fused> {
    const { sightings } = fused;
    if (this.subjects?.of !== sightings) {
      const list = sightings.filter(({ drawn, states }) => drawn && !states.includes('offscreen'));
      this.subjects = { of: sightings, list };
    }
    const { list } = this.subjects;
    this.spots = new Map(list.map((each) => [each.key, this.spotOf(each, view)]));
    if (list.length === 0) return fused;
    const notes = [...fused.notes];
    try {
      if (isShown(view.window)) await this.refresh(list, view, display, deadline);
    } catch (error) {
      deadline.check();
      this.spots.clear();
      notes.push(`The choices of drop-downs could not be read: ${messageOf(error)}`);
    }
    const texts = JSON.stringify([...this.spots.values()].map(({ text }) => text));
    if (this.last?.of !== sightings || this.last.texts !== texts)
      this.last = { of: sightings, texts, sightings: sightings.map((each) => this.withText(each)) };
    return { sightings: this.last.sightings, notes };
  }

  private spotOf(sighting: Sighting, { changed }: PixelView): Spot {
    const face = faceOf(sighting);
    const known = this.spots.get(sighting.key);
    const stays = known && describeRect(known.face) === describeRect(face);
    const current = !!stays && known.current && !!changed && !changed.some((rect) => overlaps(rect, face));
    return { face, text: known?.text, current };
  }

  private withText(sighting: Sighting): Sighting {
    const text = this.spots.get(sighting.key)?.text;
    if (text === undefined) return sighting;
    return sighting.role === 'combobox' ? { ...sighting, value: text } : { ...sighting, name: text };
  }

  private async refresh(list: Sighting[], view: PixelView, display: Display, deadline: Deadline): Promise<void> {
    const sourceOf = pixelSources(view, display);
    for (const { key, popup: handle } of list) {
      const spot = this.spots.get(key)!;
      if (spot.current) continue;
      const popup = view.popups.find((each) => each.handle === handle);
      const source = await sourceOf({ id: key, bounds: spot.face, popup, extra: false });
      // What lies under its own window's popup keeps its text. Under another window it may have changed.
      if (source.holes.some((hole) => view.covers.includes(hole))) spot.text = undefined;
      if (source.holes.length > 0) continue;
      const frame = await source.capture(spot.face);
      const lines = containsRect(frame.bounds, spot.face) ? await this.read(frame, deadline) : undefined;
      spot.text = lines
        ?.sort((a, b) => a.bounds.x - b.bounds.x)
        .map(({ text }) => text)
        .join(' ');
      spot.current = !source.hidden;
    }
  }
}
