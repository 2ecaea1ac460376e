// Searches what a window holds beyond its elements: the whole of its texts, and the rows of its tables.
import type { CellPlace } from '../../../native/contract/accessibility.js';
import { unless } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { fold } from '../../perception/names.js';
import type { Look } from '../../perception/screen-model.js';
import { iconViewOf, isSheet, largest, mayBeWindowed, textsOf, WINDOWED } from './documents.js';
import { describePlace, placesOf } from './phrases.js';
import { byPattern } from './search.js';
import type { Sight } from './sight.js';
import { columnName } from './tables.js';

export interface Sought {
  name?: string;
  regex?: string;
  role?: string;
  within?: number;
  /** The row of a table to go on from. */
  cursor?: string;
}

/** What one text or table holds, and what was not searched. */
export interface Findings {
  holder: Element;
  count: number;
  lines: string[];
  note?: string;
}

const SHOWN = 30;
const TEXTS = 8;
const CHUNK_CELLS = 2000;
const TABLE_MS = 8000;
/** A sheet does not say where its content ends. Its width is taken from its top, and its end from a gap. */
const SHEET = { topRows: 30, topColumns: 52, spareColumns: 2, gapRows: 200 };
const ROW_ROLES = ['cell', 'listitem', 'treeitem', 'row'];

export async function searchContent(sight: Sight, look: Look, sought: Sought): Promise<Findings[]> {
  const { role, within } = sought;
  const family = new Family(look.elements);
  const isMeant = (each: Element): boolean =>
    within === undefined || [each, ...family.ancestors(each)].some(({ mark }) => mark === within);
  const texts = role === undefined ? textsOf(look).filter(isMeant).slice(0, TEXTS) : [];
  const tables = role === undefined || ROW_ROLES.includes(role) ? partlyListed(look).filter(isMeant) : [];
  const findings: (Findings | undefined)[] = [];
  for (const text of texts) findings.push(await unless(inText(sight, look, text, sought), 'unsupported', 'stale'));
  for (const table of tables) findings.push(await unless(inTable(sight, look, table, sought), 'unsupported', 'stale'));
  const icons = role === undefined && iconViewOf(look);
  const note = 'Not searched: files out of view, which this view does not list. click and menu reach any by its name.';
  if (icons) findings.push({ holder: icons, count: 0, lines: [], note });
  return findings.filter((each) => each !== undefined);
}

/** The tables that have rows which are not among the elements. */
export function partlyListed(look: Look): Element[] {
  const family = new Family(look.elements);
  const isInDocument = (each: Element): boolean => family.ancestors(each).some(({ role }) => role === 'document');
  const listedRows = ({ key }: Element): number => {
    const parts = look.elements.filter(({ parent, role }) => parent === key && role !== 'header');
    const away = parts.filter(({ states }) => states.includes('offscreen'));
    return away.length > parts.length / 2 ? parts.length : new Set(parts.map(({ bounds }) => bounds.y)).size;
  };
  return largest(
    look,
    (each) => each.table && (isSheet(each) || (!isInDocument(each) && listedRows(each) < each.table.rows)),
  );
}

async function inText(sight: Sight, look: Look, holder: Element, { name, regex }: Sought): Promise<Findings> {
  const { text, leftOut } = await sight.accessibility.text({ window: look.window, id: holder.key }, 0, 2 ** 30);
  let places = name === undefined ? [] : placesOf(text, name, true);
  if (name === undefined) {
    const lines = [...text.matchAll(/.+/g)];
    const starts = byPattern(lines, regex!, ([line]) => [line]).map(({ index }) => index);
    places = starts.map((start) => ({ start, end: start }));
  }
  const missed = (await mayBeWindowed(sight, look, holder)) ? WINDOWED : leftOut;
  const lines = places.slice(0, SHOWN).map((place) => describePlace(text, place));
  return { holder, count: places.length, lines, note: missed && `Not searched in [${holder.mark}]: ${missed}.` };
}

async function inTable(sight: Sight, look: Look, holder: Element, sought: Sought): Promise<Findings> {
  const { name, regex, cursor } = sought;
  const wanted = fold(name ?? '');
  const found: Findings = { holder, count: 0, lines: [] };
  const columns = isSheet(holder) ? await filledColumns(sight, look, holder) : holder.table!.columns;
  const first = Number(cursor ?? 0);
  const started = performance.now();
  let [next, filled] = [first, first];
  for await (const { row, cells } of rowsOf(sight, look, holder, { row: first, column: 0 }, columns)) {
    const texts = cells.flatMap((line, at) => line.flatMap((text, column) => (text ? { text, at, column } : [])));
    const named = texts.filter(({ text }) => fold(text).includes(wanted));
    for (const { text, at, column } of regex === undefined ? named : byPattern(named, regex, (each) => [each.text])) {
      const beside = cells[at]!.filter((other, index) => other && index !== column).join(' | ');
      const line = `${columnName(column)}${row + at + 1}: ${quote(text, 120)}${beside && ` beside ${quote(beside, 80)}`}`;
      if (found.count++ < SHOWN) found.lines.push(line);
    }
    next = row + cells.length;
    if (texts.length > 0) filled = row + texts.at(-1)!.at + 1;
    if ((isSheet(holder) && next - filled >= SHEET.gapRows) || performance.now() - started > TABLE_MS) break;
  }
  const range = `A${first + 1}:${columnName(columns - 1)}${next}`;
  const left = holder.table!.rows - next;
  if (left > 0) found.note = `Searched ${range} of [${holder.mark}]. For ${plural(left, 'more row')}: cursor "${next}"`;
  return found;
}

async function filledColumns(sight: Sight, { window }: Look, { key }: Element): Promise<number> {
  const top = { firstRow: 0, lastRow: SHEET.topRows - 1, firstColumn: 0, lastColumn: SHEET.topColumns - 1 };
  const rows = await sight.accessibility.cells({ window, id: key }, top);
  return Math.max(...rows.map((row) => row.findLastIndex(Boolean))) + 1 + SHEET.spareColumns;
}

/** A table's cells from one corner down, some rows at a time. */
export async function* rowsOf(
  sight: Sight,
  { window }: Look,
  { key, table }: Element,
  corner: CellPlace,
  columns: number,
): AsyncGenerator<{ row: number; cells: string[][] }> {
  const height = Math.ceil(CHUNK_CELLS / Math.max(1, columns));
  const across = { firstColumn: corner.column, lastColumn: corner.column + columns - 1 };
  for (let { row } = corner; row < table!.rows; row += height) {
    const range = { ...across, firstRow: row, lastRow: Math.min(row + height, table!.rows) - 1 };
    yield { row, cells: await sight.accessibility.cells({ window, id: key }, range) };
  }
}
