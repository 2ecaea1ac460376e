import { center, overlaps, type Point, type Rect, right, translate } from '../../../native/contract/geometry.js';
import { editDistance } from '../../core/text.js';
import type { Figure } from './controls.js';
import { groupBy } from './group-by.js';
import { sameLook } from './layout/look.js';
import { onOneRow } from './order.js';

export interface Keyed extends Figure {
  key: string;
}

/** How far text may seem to move when only its colours or its neighbours change. */
const JITTER = 3;
const KEPT_DEPARTED = 500;
/** When more than this many lines, and this share of all, are rewritten at once, it is another page. */
const FEW_REWRITES = 3;
const REWRITTEN_SHARE = 0.3;
const COMPARED_LENGTH = 80;
const STILL: Point = { x: 0, y: 0 };

/** A highlight under the pointer makes a button of any text or icon, so those roles are one kind. */
const kindOf = ({ role }: Figure): string => (['text', 'button', 'icon'].includes(role) ? 'face' : role);
const contentOf = (figure: Figure): string => `${kindOf(figure)} ${figure.name}`;
const shiftOf = (from: Figure, to: Figure): Point => ({ x: to.face.x - from.face.x, y: to.face.y - from.face.y });
const isNear = (a: Point, b: Point): boolean => Math.abs(a.x - b.x) <= JITTER && Math.abs(a.y - b.y) <= JITTER;

/**
 * Gives each figure of one area a key that follows it through scrolls and redraws. In doubt it gets a new
 * key: that costs a line of a delta, while a key passed to another thing costs a wrong click.
 */
export class Tracker {
  private present: Keyed[] = [];
  private departed: Keyed[] = [];

  constructor(private readonly nextKey: () => string) {}

  track(figures: readonly Figure[]): Keyed[] {
    const matching = new Matching(this.present, figures);
    matching.pairUnique();
    matching.pairRewritten();
    matching.pairRepeated();
    const kept = new Set(matching.pairs.values());
    const returning = uniqueByContent(this.departed);
    const keyed = figures.map((figure): Keyed => {
      let old = matching.pairs.get(figure);
      if (!old && matching.isUnique(figure)) {
        const candidate = returning.get(contentOf(figure));
        if (candidate && candidate.role === figure.role && sameColumn(candidate.face, figure.face)) old = candidate;
      }
      if (!old) return { ...figure, key: this.nextKey() };
      kept.add(old);
      const shift = shiftOf(old, figure);
      const highlighted = old.role !== figure.role && old.name === figure.name;
      const form = highlighted && { role: old.role, bounds: translate(old.bounds, shift.x, shift.y) };
      return { ...figure, ...form, key: old.key };
    });
    const names = new Set(figures.map(contentOf));
    const left = this.present.filter((old) => matching.isUnique(old));
    this.departed = [...this.departed, ...left]
      .filter((old) => !kept.has(old) && !names.has(contentOf(old)))
      .slice(-KEPT_DEPARTED);
    return (this.present = keyed);
  }
}

function sameColumn(a: Rect, b: Rect): boolean {
  return Math.abs(a.x - b.x) <= JITTER && Math.abs(a.width - b.width) <= JITTER;
}

function uniqueByContent(figures: readonly Keyed[]): Map<string, Keyed> {
  return new Map(
    [...groupBy(figures, contentOf)].flatMap(([content, [one, other]]) => (other ? [] : [[content, one!]])),
  );
}

function areAlike(a: string, b: string): boolean {
  if (a.replace(/\d+/g, '0') === b.replace(/\d+/g, '0') || a.startsWith(b) || b.startsWith(a)) return true;
  const [first, second] = [a.slice(0, COMPARED_LENGTH), b.slice(0, COMPARED_LENGTH)];
  return editDistance(first, second) <= 0.3 * Math.max(first.length, second.length);
}

/** Pairs the figures of one look with those of the look before. */
class Matching {
  readonly pairs = new Map<Figure, Keyed>();
  private readonly taken = new Set<Keyed>();
  private readonly oldGroups: Map<string, Keyed[]>;
  private readonly newGroups: Map<string, Figure[]>;
  /** Figures whose text is unique and unchanged. They show how their neighbourhood has moved. */
  private readonly anchors: Figure[] = [];

  constructor(
    private readonly before: readonly Keyed[],
    private readonly after: readonly Figure[],
  ) {
    this.oldGroups = groupBy(before, contentOf);
    this.newGroups = groupBy(after, contentOf);
  }

  isUnique(figure: Figure): boolean {
    const counts = [this.oldGroups, this.newGroups].map((groups) => groups.get(contentOf(figure))?.length ?? 0);
    return figure.name !== '' && Math.max(...counts) === 1;
  }

  /** The same unique text is the same thing if it stayed, slid along an axis, or moved together with another. */
  pairUnique(): void {
    const candidates = this.after.flatMap((figure) => {
      const old = this.isUnique(figure) ? this.oldGroups.get(contentOf(figure))?.[0] : undefined;
      return old ? [{ figure, old, shift: shiftOf(old, figure) }] : [];
    });
    for (const { figure, old, shift } of candidates) {
      const slid = Math.abs(shift.x) <= JITTER || Math.abs(shift.y) <= JITTER;
      if (!slid && !candidates.some((other) => other.old !== old && isNear(other.shift, shift))) continue;
      this.pair(figure, old);
      this.anchors.push(figure);
    }
  }

  /** Text that changed where it stands. A button with another name is another button. */
  pairRewritten(): void {
    const free = this.before.filter((old) => !this.taken.has(old) && old.name !== '');
    const found = this.after.flatMap((figure) => {
      if (this.pairs.has(figure) || figure.name === '' || free.length === 0) return [];
      const shift = this.shiftNear(figure);
      const here = free.filter((old) => kindOf(old) === kindOf(figure) && inPlace(old, figure, shift));
      const [old] = here;
      return old && here.length === 1 && old.name !== figure.name ? [{ figure, old }] : [];
    });
    const few = found.length <= Math.max(FEW_REWRITES, REWRITTEN_SHARE * this.after.length);
    for (const { figure, old } of found) {
      const text = figure.role === 'text' && old.role === 'text';
      const alike = areAlike(old.name, figure.name);
      const allowed = text
        ? few || (alike && this.anchors.length > 0)
        : few && alike && old.name.length > 2 && !/\d/.test(old.name);
      if (allowed && !this.taken.has(old)) this.pair(figure, old);
    }
  }

  /** One of several alike, such as each row's Delete, is known by its place and by the row that it is in. */
  pairRepeated(): void {
    const landmarks = this.before.filter((old) => this.isUnique(old));
    const successors = new Map([...this.pairs].map(([figure, old]) => [old, figure]));
    for (const figure of this.after) {
      if (this.pairs.has(figure) || this.isUnique(figure)) continue;
      const shift = this.shiftNear(figure);
      const old = this.oldGroups
        .get(contentOf(figure))
        ?.find(
          (each) =>
            !this.taken.has(each) &&
            isNear(shiftOf(each, figure), shift) &&
            (figure.name !== '' || sameLook(each.look, figure.look)),
        );
      if (!old) continue;
      const row = landmarks.filter((mate) => onOneRow(mate.face, old.face));
      const exact = row.filter((mate) => successors.get(mate)?.name === mate.name);
      const grown = row.length === 1 && isSameLabel(row[0]!.name, successors.get(row[0]!)?.name);
      if (row.length === 0 || exact.length >= row.length / 2 || grown) this.pair(figure, old);
    }
  }

  private pair(figure: Figure, old: Keyed): void {
    this.pairs.set(figure, old);
    this.taken.add(old);
  }

  /** How the nearest anchor moved. One on the same row counts as nearer than any other. */
  private shiftNear(figure: Figure): Point {
    let nearest: Figure | undefined;
    let least = Infinity;
    for (const anchor of this.anchors) {
      const across = Math.max(0, anchor.face.x - right(figure.face), figure.face.x - right(anchor.face));
      const down = Math.abs(center(anchor.face).y - center(figure.face).y);
      const distance = down <= JITTER ? across / 1000 : across + down;
      if (distance < least) [nearest, least] = [anchor, distance];
    }
    return nearest ? shiftOf(this.pairs.get(nearest)!, nearest) : STILL;
  }
}

/** Whether a row's only text is still about the same thing: `Apples: 3` and `Apples: 4`, but not `Row 3` and `Row 4`. */
function isSameLabel(before: string, after: string | undefined): boolean {
  const label = /^.+[:=]/.exec(before)?.[0];
  return label !== undefined && after?.startsWith(label) === true;
}

function inPlace(old: Figure, figure: Figure, shift: Point): boolean {
  const moved = translate(old.face, shift.x, shift.y);
  if (!overlaps(moved, figure.face) || !onOneRow(moved, figure.face)) return false;
  const edges = [moved.x - figure.face.x, right(moved) - right(figure.face), center(moved).x - center(figure.face).x];
  return edges.some((distance) => Math.abs(distance) <= Math.max(JITTER, moved.height / 3));
}
