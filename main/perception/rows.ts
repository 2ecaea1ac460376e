import type { Role } from '../../native/contract/accessibility.js';
import { bottom, center, containsPoint, isEmpty, overlaps, right, type Rect } from '../../native/contract/geometry.js';
import type { Element } from './element.js';
import type { Family } from './family.js';
import { isControl } from './roles.js';

/** One line of a table, a list or a tree. */
export interface Row {
  /** The element that is the row, or where the toolkit has none, one of its cells. */
  anchor: Element;
  /** It is known only by its cells lying level. */
  flat: boolean;
  /** The table, list or tree. */
  collection: Element | undefined;
}

const COLLECTIONS: readonly Role[] = ['table', 'tree', 'list'];
const ROWS: readonly Role[] = ['row', 'listitem', 'treeitem'];
const CELLS: readonly Role[] = ['cell', 'header', 'listitem', 'treeitem', 'checkbox'];
/** These show a row's data. Other controls are the same in every row. */
const DATA: readonly Role[] = ['cell', 'header', 'listitem', 'treeitem', 'link'];

const spans = (band: Rect, other: Rect): boolean => band.y <= center(other).y && center(other).y < bottom(band);

/** Cells that are scrolled away may all be given one place, so those that overlap are not level. */
const areLevel = (a: Rect, b: Rect): boolean =>
  !isEmpty(a) &&
  !isEmpty(b) &&
  spans(a, b) &&
  spans(b, a) &&
  !containsPoint(a, center(b)) &&
  !containsPoint(b, center(a));

export function isSameRow(a: Row | undefined, b: Row | undefined): boolean {
  if (!a || !b) return false;
  if (a.anchor.key === b.anchor.key) return true;
  return a.flat && b.flat && a.collection === b.collection && areLevel(a.anchor.bounds, b.anchor.bounds);
}

/** For text read from pixels, where no tree tells of rows: each lies on a line that has a text in the other's column. */
export function areOnOtherRows(a: Element, b: Element, elements: readonly Element[]): boolean {
  if (a.source === 'accessibility' || b.source === 'accessibility' || spans(a.bounds, b.bounds)) return false;
  const inColumn = (one: Rect, other: Rect): boolean => one.x < right(other) && other.x < right(one);
  const crosses = (line: Element, column: Element): boolean =>
    elements.some(
      ({ source, mark, bounds }) =>
        source !== 'accessibility' &&
        mark !== line.mark &&
        spans(line.bounds, bounds) &&
        inColumn(column.bounds, bounds),
    );
  return !inColumn(a.bounds, b.bounds) && crosses(a, b) && crosses(b, a);
}

/** Which of a window's elements share a row. */
export class Rows {
  private readonly known = new Map<string, Row[]>();

  constructor(
    private readonly elements: readonly Element[],
    private readonly family: Family,
  ) {}

  /** The innermost row that it lies in. A column's heading lies in none. */
  of(element: Element): Row | undefined {
    const [row] = this.around(element);
    const isHeading = [element, ...this.family.ancestors(element)].some(({ role }) => role === 'header');
    return row && isHeading && !this.members(row).some(({ role }) => role === 'cell') ? undefined : row;
  }

  /** The row that holds it and lies in no other. */
  outermost(element: Element): Row | undefined {
    return this.of(element) && this.around(element).at(-1);
  }

  /** Whether the element belongs to that row. */
  holds(row: Row, element: Element): boolean {
    const [own, ...outer] = this.around(element);
    // A cell's editor floats over its row.
    if (!own)
      return row.flat && spans(row.anchor.bounds, element.bounds) && overlaps(row.collection!.bounds, element.bounds);
    if (isSameRow(own, row)) return true;
    // A row may keep its buttons, or its tags, in a list of their own.
    const isAside = ({ anchor, flat }: Row): boolean => !flat && anchor.role === 'listitem';
    if (isAside(own) && isSameRow(outer[0], row)) return own.anchor.role !== row.anchor.role || !this.hasText(own);
    return isAside(row) && own.anchor.role === 'row' && isSameRow(this.around(row.anchor)[1], own);
  }

  /** What names the row wherever it is sorted to: its first text that no other row has, words before numbers. */
  keyOf(row: Row): Element | undefined {
    const members = new Set(this.members(row));
    const elsewhere = new Set(
      this.elements
        .filter((each) => !members.has(each) && this.around(each).some((other) => other.collection === row.collection))
        .map(({ name }) => name),
    );
    const own = [...members].filter(
      (each) =>
        each.name && !each.structural && (!isControl(each) || DATA.includes(each.role)) && !elsewhere.has(each.name),
    );
    // A number in a row's heading is its position.
    return own.find(({ name }) => /\p{L}/u.test(name)) ?? own.find(({ role }) => role !== 'header');
  }

  private hasText(row: Row): boolean {
    return this.members(row).some(({ role, structural }) => role === 'text' && !structural);
  }

  private members(row: Row): Element[] {
    return this.elements.filter((each) => isSameRow(this.around(each)[0], row));
  }

  /** Innermost first. */
  private around(element: Element): Row[] {
    let rows = this.known.get(element.key);
    if (rows) return rows;
    const holder = this.family.get(element.parent);
    rows = holder ? this.around(holder) : [];
    const flat = CELLS.includes(element.role) && (holder?.role === 'table' || holder?.role === 'tree');
    if (flat || ROWS.includes(element.role)) {
      const collection = this.family.ancestors(element).find(({ role }) => COLLECTIONS.includes(role));
      rows = [{ anchor: element, flat, collection }, ...rows];
    }
    this.known.set(element.key, rows);
    return rows;
  }
}
