import { CUT_FORMULA, isCutFormula, type CellRange } from '../../../native/contract/accessibility.js';
import type { Actor } from '../../action/course/actor.js';
import type { LocatedElement } from '../../action/course/aim.js';
import { isSheet } from '../../action/target/documents.js';
import { columnName, otherSheetTab, parseRange, splitSheet } from '../../action/target/tables.js';
import { ToolError, unless } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { plural, quote } from '../../core/text.js';
import { describe, elementLine } from '../../perception/describe.js';
import type { Call } from '../tool.js';

/** Leaves room for the escapes that quoting adds. */
export const PAGE = 12_000;
const PAGE_CELLS = 2000;
const DEFAULT_COLUMNS = 26;
const DEFAULT_ROWS = 50;
const CELL_LENGTH = 1000;

/** Reading a whole formula may move the sheet's cursor, which no other call's input must meet. */
async function withFormulas(actor: Actor, { look, element }: LocatedElement, range: CellRange): Promise<string[][]> {
  const ref = { window: look.window, id: element.key };
  const told = await actor.accessibility.cells(ref, range, 'told');
  if (!told.flat().some(isCutFormula)) return told;
  const whole = actor.gate.turn(() => actor.accessibility.cells(ref, range, 'whole'));
  return (await unless(whole, 'paused', 'busy')) ?? told;
}

export async function readCells(
  { actor, reply }: Call,
  { look, element }: LocatedElement,
  { range: text, formulas }: { range?: string; formulas?: boolean },
  start: number,
): Promise<void> {
  const { table } = element;
  if (!table) throw new ToolError('unsupported', `${describe(element)} is not a table, so it has no range.`);
  const address = text === undefined ? undefined : splitSheet(text);
  const tab = otherSheetTab(look, address?.sheet);
  if (tab) throw new ToolError('unsupported', `Only the sheet that shows can be read. Click ${describe(tab)} first.`);
  reply.line(elementLine(element));
  if (table.rows === 0 || table.columns === 0) return;
  const everything = {
    firstRow: 0,
    firstColumn: 0,
    lastRow: isSheet(element) ? DEFAULT_ROWS - 1 : table.rows - 1,
    lastColumn: isSheet(element) ? DEFAULT_COLUMNS - 1 : table.columns - 1,
  };
  const range = address ? parseRange(address.cells) : everything;
  if (range.firstRow >= table.rows || range.firstColumn >= table.columns) {
    throw new ToolError(
      'invalid_argument',
      `That range lies outside the table, which ends at ${columnName(table.columns - 1)}${table.rows}.`,
    );
  }
  const lastColumn = Math.min(range.lastColumn, table.columns - 1);
  const lastRow = Math.min(range.lastRow, table.rows - 1);
  const width = lastColumn - range.firstColumn + 1;
  if (width > LIMITS.rangeColumns)
    throw new ToolError('invalid_argument', `That is ${width} columns, and the limit is ${LIMITS.rangeColumns}.`);
  const firstRow = Math.min(lastRow, Math.max(range.firstRow, start));
  const pageEnd = Math.min(lastRow, firstRow + Math.ceil(PAGE_CELLS / width) - 1);
  const page = { ...range, firstRow, lastRow: pageEnd, lastColumn };
  const cells = await (formulas && isSheet(element)
    ? withFormulas(actor, { look, element }, page)
    : actor.accessibility.cells({ window: look.window, id: element.key }, page));
  if (formulas && cells.flat().some(isCutFormula))
    reply.line(`Left out: the end of each formula with ${CUT_FORMULA}. Click one cell of the sheet, and read again.`);

  const rows = cells
    .map((row, index) => ({ row: row.slice(0, row.findLastIndex(Boolean) + 1), index: firstRow + index }))
    .filter(({ row }) => row.length > 0);
  const toLine = ({ row, index }: (typeof rows)[number]): string =>
    `${columnName(range.firstColumn)}${index + 1}: ${row.map((cell) => quote(cell, Math.min(CELL_LENGTH, Math.floor(PAGE / 2 / row.length)))).join(' ')}`;
  const more = (next: number): string => {
    reply.data.cursor = String(next);
    return `${plural(lastRow - next + 1, 'more row')}: read with cursor "${next}"`;
  };
  const count = reply.lines(rows, toLine, (left) => more(left[0]!.index));
  reply.data.cells = cells.slice(0, (rows[count]?.index ?? Infinity) - firstRow);
  if (rows.length === 0) reply.line(`rows ${firstRow + 1} to ${pageEnd + 1} are empty`);
  if (count === rows.length && pageEnd < lastRow) reply.line(more(pageEnd + 1));
}
