import { isDeepStrictEqual } from 'node:util';
import type { Display } from '../../../native/contract/desktop.js';
import { center, containsPoint, inflate, overlaps, type Rect, translate } from '../../../native/contract/geometry.js';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import { Queue } from '../../core/queue.js';
import type { Sighting } from '../element.js';
import type { Fused, PixelView } from '../pixel-perception.js';
import { isShown } from '../window-relations.js';
import { findFigures, moved, withLabels } from './controls.js';
import { couldHold, Explanation, merge } from './fusion.js';
import { type Keyed, Tracker } from './keys.js';
import type { Line } from './layout/index.js';
import { inColumnOrder } from './order.js';
import type { SheetReader } from './sheet-reader.js';
import { type PixelSource, Sheet } from './sheet.js';
import { type Area, areasOf, pixelSources } from './sources.js';

interface Part {
  sightings: Sighting[];
  captions: Map<string, string>;
  notes: string[];
}

interface Followed {
  sheet: Sheet;
  tracker: Tracker;
  /** The last complete result, and everything that it depends on. */
  last?: { basis: string; accessible: Sighting[]; part: Part };
}

/** Ink this near to a covering window may be part of a word. */
const CUT_MARGIN = 4;
const COVERED = 'Another window covers part of this one, and text drawn there is missing. Focus it to see all.';

/** Follows the pixels of one window from look to look. */
export class WindowReader {
  private readonly followed = new Map<string, Followed>();
  private readonly queue = new Queue();
  private last: { accessible: Sighting[]; parts: Part[]; fused: Fused } | undefined;
  /** Once a control has taken its name from the pixels, they are read on every look, so that it keeps it. */
  private namesControls = false;
  private keys = 0;

  constructor(private readonly sheets: SheetReader) {}

  fuse(view: PixelView, display: Display, deadline: Deadline): Promise<Fused> {
    for (const { sheet } of this.followed.values()) sheet.invalidate(view.changed);
    return deadline.race(this.queue.run(deadline, () => this.look(view, display, deadline)));
  }

  /** Frees the copies of the screen. Elements keep their keys. */
  release(): void {
    void this.queue.run(undefined, () => this.followed.forEach(({ sheet }) => sheet.release()));
  }

  private async look(view: PixelView, display: Display, deadline: Deadline): Promise<Fused> {
    deadline.check();
    const areas = isShown(view.window) ? areasOf(view, view.scope === 'all' || this.namesControls) : [];
    const sourceOf = pixelSources(view, display);
    const parts: Part[] = [];
    for (const area of areas) {
      try {
        parts.push(await this.readArea(area, await sourceOf(area), view, deadline));
      } catch (error) {
        deadline.check();
        parts.push({ sightings: [], captions: new Map(), notes: [`Pixels could not be read: ${messageOf(error)}`] });
      }
    }
    for (const id of this.followed.keys()) {
      if (id.startsWith('popup') && !areas.some((area) => area.id === id)) this.followed.delete(id);
    }
    const { accessible } = view;
    if (this.last?.accessible === accessible && isDeepStrictEqual(this.last.parts, parts)) return this.last.fused;
    const drawn = parts.flatMap((part) => part.sightings);
    const captions = new Map(parts.flatMap((part) => [...part.captions]));
    const sightings = drawn.length + captions.size === 0 ? accessible : merge(accessible, drawn, captions);
    this.last = { accessible, parts, fused: { sightings, notes: [...new Set(parts.flatMap(({ notes }) => notes))] } };
    return this.last.fused;
  }

  private async readArea(area: Area, source: PixelSource, view: PixelView, deadline: Deadline): Promise<Part> {
    const followed = this.followed.get(area.id) ?? {
      sheet: new Sheet(),
      tracker: new Tracker(() => `px${++this.keys}`),
    };
    this.followed.set(area.id, followed);
    const { sheet, tracker, last } = followed;
    await sheet.refresh(area.bounds, source);
    const { accessible, opaque, scope } = view;
    const wanted = area.extra ? view.wanted : undefined;
    const basis = (): string => JSON.stringify([sheet.digest, sheet.bounds, area.extra && [opaque, scope, wanted]]);
    if (last?.basis === basis() && last.accessible === accessible) return last.part;

    const { x, y } = sheet.bounds;
    const explanation = new Explanation(
      accessible.filter(({ popup }) => popup === area.popup?.handle),
      opaque,
    );
    const isOwn = (bounds: Rect): boolean =>
      !source.holes.some((hole) => overlaps(inflate(hole, CUT_MARGIN), bounds)) &&
      !(area.extra && opaque.some((rect) => containsPoint(rect, center(bounds))));
    const choose = (line: Line): boolean => {
      const ink = translate(line.bounds, x, y);
      const owner = explanation.ownerOf(ink);
      if (!isOwn(ink)) return false;
      if (!owner) return wanted === undefined || this.namesControls || couldHold(ink, wanted);
      return (owner.name === '' || scope === 'all') && explanation.mayDiffer(ink, owner, wanted);
    };
    const { layout, lines, note, caveat } = await this.sheets.read(sheet, view.window, choose, deadline);

    const figures = findFigures(layout, lines).filter(({ face }) => isOwn(translate(face, x, y)));
    const captions = explanation.captions(figures.map((figure) => moved(figure, sheet.bounds)));
    this.namesControls ||= area.extra && accessible.some(({ key, name }) => name === '' && captions.has(key));
    const unexplained = withLabels(figures.filter(({ face }) => !explanation.ownerOf(translate(face, x, y))));
    const listed = area.extra && scope !== 'all' ? [] : tracker.track(inColumnOrder(unexplained));
    const sightings = listed.map((figure) => asSighting(moved(figure, sheet.bounds), area, explanation));
    const covered = !area.extra && source.holes.some((hole) => view.covers.includes(hole));
    const part = {
      sightings,
      captions,
      notes: [note, caveat, covered && COVERED].filter((each) => typeof each === 'string'),
    };
    followed.last = note ? undefined : { basis: basis(), accessible, part };
    return part;
  }
}

function asSighting({ face, look, ...figure }: Keyed, area: Area, explanation: Explanation): Sighting {
  const parent = explanation.hostOf(figure.bounds)?.key;
  return { ...figure, actions: [], parent, popup: area.popup?.handle, extra: area.extra || undefined };
}
