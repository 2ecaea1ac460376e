// Tables that make their cells on demand: a sheet, a GTK tree view, a Qt item view.
import { isDeepStrictEqual } from 'node:util';
import type { CellPlace as Cell, CellRange } from '../../../contract/accessibility.js';
import { bottom, center, intersect, isEmpty, type Point, type Rect, right } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { type Child, type Facts, closest, isPlaced, isSheet, type Item } from '../cache/item.js';
import { Accessible, Component, has, pathOf, ROLE, STATE, Table, Text } from '../bus/protocol.js';
import { unproject } from '../listing/projection.js';

/** A table with no more cells than this is read whole, so that rows out of view can be found by name. */
const SMALL_TABLE_CELLS = 200;
const MAX_CELLS_IN_VIEW = 6000;
const MIN_CELL_PIXELS = 8;
/** Keeps a probe off the table's border. */
const EDGE_PIXELS = 2;
/** GTK names no cell beneath its headers, which are no taller than this. */
const HEADER_PIXELS = 64;
const LETTERS = 26;

/** `B10` is row 9, column 1. A translated name may have more words around it. */
export function parseCellName(name: string): Cell | undefined {
  const [, letters, digits] = /\b([A-Z]{1,3})(\d+)\b/.exec(name) ?? [];
  if (!letters) return undefined;
  const column = [...letters].reduce((sum, letter) => sum * LETTERS + letter.charCodeAt(0) - 'A'.charCodeAt(0) + 1, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

function cellsIn({ firstRow, lastRow, firstColumn, lastColumn }: CellRange): Cell[] {
  const cells: Cell[] = [];
  for (let row = firstRow; row <= lastRow; row++) {
    for (let column = firstColumn; column <= lastColumn; column++) cells.push({ row, column });
  }
  return cells;
}

export async function cellPath(app: App, table: string, { row, column }: Cell): Promise<string | undefined> {
  return pathOf(await app.get(table, Table.cell(row, column)));
}

/** The headers and cells in view. */
export async function childrenInView(app: App, path: string, facts: Facts): Promise<Child[]> {
  const range = await rangeInView(app, path, facts, false);
  if (!range) return [];
  const headers = cellsIn({ ...range, firstRow: 0, lastRow: 0 }).map(({ column }) => Table.header(column));
  const cells = cellsIn(range)
    .slice(0, MAX_CELLS_IN_VIEW)
    .map(({ row, column }) => Table.cell(row, column));
  const paths = (await app.ask(path, [...headers, ...cells])).flatMap((found) => pathOf(found) ?? []);
  return paths.map((found) => ({ key: found, path: found }));
}

/**
 * The cells in view that have text or the focus. Each costs three calls, so while the view has not scrolled only
 * those under `changed` are asked about, and the others are given as the items that they are.
 */
export async function sheetCells(app: App, sheet: Item, facts: Facts, changed: Rect[] | undefined): Promise<Child[]> {
  const range = (facts.inView = await rangeInView(app, sheet.path, facts, true));
  if (!range) return [];
  const patches =
    changed && isDeepStrictEqual(range, sheet.facts.inView) ? await rangesUnder(app, sheet, range, changed) : [range];
  const known = new Map(sheet.children.map((child) => [child.key, child]));
  const readCell = async (cell: Cell): Promise<Child | undefined> => {
    const key = `${sheet.path}/${cell.row}/${cell.column}`;
    if (!patches.some((patch) => isIn(cell, patch))) return known.get(key);
    const path = await cellPath(app, sheet.path, cell);
    const [text, states] = path ? await app.ask(path, [Text.whole, Accessible.states]) : [];
    return path && (text || (states && has(states, STATE.focused))) ? { key, path, cell } : undefined;
  };
  const cells = await Promise.all(cellsIn(range).slice(0, MAX_CELLS_IN_VIEW).map(readCell));
  return cells.filter((cell) => cell !== undefined);
}

function isIn({ row, column }: Cell, range: CellRange): boolean {
  return row >= range.firstRow && row <= range.lastRow && column >= range.firstColumn && column <= range.lastColumn;
}

async function rangesUnder(app: App, sheet: Item, inView: CellRange, changed: Rect[]): Promise<CellRange[]> {
  const { path, bounds, facts } = sheet;
  const { extents } = facts;
  if (!bounds || !extents) return [inView];
  const projection = { scale: bounds.width / extents.width, x: bounds.x, y: bounds.y };
  const cellUnder = (point: Point): Promise<Cell | undefined> => {
    const { x, y } = unproject(projection, point);
    return cellAt(app, path, extents.x + x, extents.y + y, true);
  };
  const rangeUnder = async (part: Rect): Promise<CellRange> => {
    const farCorner = { x: right(part) - 1, y: bottom(part) - 1 };
    const [first, last] = await Promise.all([cellUnder(part), cellUnder(farCorner)]);
    if (!first || !last) return inView;
    return { firstRow: first.row, lastRow: last.row, firstColumn: first.column, lastColumn: last.column };
  };
  return Promise.all(changed.flatMap((region) => intersect(region, bounds) ?? []).map(rangeUnder));
}

async function rangeInView(app: App, path: string, facts: Facts, sheet: boolean): Promise<CellRange | undefined> {
  const { table, extents } = facts;
  if (!table || !isPlaced(extents) || isEmpty(extents)) return undefined;
  const whole = { firstRow: 0, lastRow: table.rows - 1, firstColumn: 0, lastColumn: table.columns - 1 };
  return table.rows * table.columns <= SMALL_TABLE_CELLS ? whole : rangeWithin(app, path, extents, whole, sheet);
}

/** Asks what lies along each edge. An edge with no cell on it is past that end of the table. */
async function rangeWithin(app: App, path: string, view: Rect, whole: CellRange, sheet: boolean): Promise<CellRange> {
  const xs = [view.x + EDGE_PIXELS, center(view).x, right(view) - EDGE_PIXELS];
  const ys = [view.y + EDGE_PIXELS, view.y + HEADER_PIXELS, center(view).y, bottom(view) - EDGE_PIXELS];
  const grid = await Promise.all(ys.map((y) => Promise.all(xs.map((x) => cellAt(app, path, x, y, sheet)))));
  const rowAlong = (edge: number): number | undefined => grid[edge]!.find((cell) => cell)?.row;
  const columnAlong = (edge: number): number | undefined => grid.find((row) => row[edge])?.[edge]?.column;
  const maxRows = Math.ceil(view.height / MIN_CELL_PIXELS);
  const firstRow = rowAlong(0) ?? Math.max(0, (rowAlong(1) ?? 0) - HEADER_PIXELS / MIN_CELL_PIXELS);
  const firstColumn = columnAlong(0) ?? 0;
  return {
    firstRow,
    lastRow: Math.min(rowAlong(3) ?? whole.lastRow, firstRow + maxRows),
    firstColumn,
    lastColumn: columnAlong(2) ?? Math.min(whole.lastColumn, firstColumn + Math.ceil(view.width / MIN_CELL_PIXELS)),
  };
}

async function cellAt(app: App, table: string, x: number, y: number, sheet: boolean): Promise<Cell | undefined> {
  const path = pathOf(await app.get(table, Component.at(x, y, app.toolkit.coordinates)));
  if (!path || path === table) return undefined;
  // A sheet's cell index overflows 32 bits after row 131,072.
  if (sheet) return parseCellName((await app.get(path, Accessible.name)) ?? '');
  const index = await app.get(path, Accessible.index);
  if (index === undefined || index < 0) return undefined;
  const [row = -1, column = -1] = await app.ask(table, [Table.rowOf(index), Table.columnOf(index)]);
  return row < 0 || column < 0 ? undefined : { row, column };
}

/** The text of a range, cut to the table's size. `instead` may give another text for a sheet's cell. */
export function readCells(
  app: App,
  table: Item,
  range: CellRange,
  instead?: (path: string) => Promise<string | undefined>,
): Promise<string[][]> {
  const isInDocument = !!closest(table, ({ facts }) => facts.role === ROLE.documentText);
  const size = table.facts.table ?? { rows: 0, columns: 0 };
  const lastColumn = Math.min(range.lastColumn, size.columns - 1);
  const textAt = async (cell: Cell): Promise<string> => {
    const path = await cellPath(app, table.path, cell);
    if (!path) return '';
    // A sheet's cell is named by its address, so an empty one has no other text to give.
    if (isSheet(table)) return (await instead?.(path)) ?? (await app.get(path, Text.whole)) ?? '';
    return isInDocument ? paragraphsIn(app, path) : cellText(app, path);
  };
  const rows = cellsIn({ ...range, lastRow: Math.min(range.lastRow, size.rows - 1), lastColumn: range.firstColumn });
  return Promise.all(
    rows.map(({ row }) => Promise.all(cellsIn({ ...range, firstRow: row, lastRow: row, lastColumn }).map(textAt))),
  );
}

/** A cell of a table in Writer is named by its address too. */
async function paragraphsIn(app: App, path: string): Promise<string> {
  const parts = (await app.get(path, Accessible.children)) ?? [];
  const textOf = async (part: string): Promise<string> => (await app.get(part, Text.whole)) ?? paragraphsIn(app, part);
  return (await Promise.all(parts.map(([, part]) => textOf(part)))).join('\n');
}

/** A GTK column with an icon and a text is a nameless cell that holds one cell for each. */
export async function cellText(app: App, path: string): Promise<string> {
  const name = await app.get(path, Accessible.name);
  if (name) return name;
  const parts = (await app.get(path, Accessible.children)) ?? [];
  return (await Promise.all(parts.map(([, part]) => cellText(app, part)))).filter(Boolean).join(' ');
}
