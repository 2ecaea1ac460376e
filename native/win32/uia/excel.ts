// Excel's grid holds only what is in view, with the headings as its first row and column, so a cell goes by its address.
import type { CellRange } from '../../contract/accessibility.js';
import { DesktopError } from '../../contract/errors.js';
import { readCells } from '../branch.js';
import { scopedAsync } from '../ffi/scope.js';
import type { Element, UiaClient } from './client.js';
import { Properties } from './properties.js';
import { formulaOf } from './sheet.js';

interface Place {
  row: number;
  column: number;
}

export const EXCEL_SHEET = { rows: 2 ** 20, columns: 2 ** 14 };

const LETTERS = 26;
const BEFORE_A = 64;
/** Some versions quote the letters, as in `"B" 4`. A merged cell names both its corners. */
const ADDRESS = /\b([A-Z]{1,3})"? ?(\d+)\b/g;

export const isExcelGrid = (properties: Properties): boolean => properties.text('ClassName') === 'XLSpreadsheetGrid';
export const isExcelCell = (properties: Properties): boolean => properties.text('ClassName') === 'XLSpreadsheetCell';

const lettersOf = (column: number): string =>
  column < 0
    ? ''
    : lettersOf(Math.floor(column / LETTERS) - 1) + String.fromCharCode(BEFORE_A + 1 + (column % LETTERS));

const addressOf = ({ row, column }: Place): string => `${lettersOf(column)}${row + 1}`;

function placesIn(text = ''): Place[] {
  return [...text.matchAll(ADDRESS)].map(([, letters = '', digits]) => ({
    row: Number(digits) - 1,
    column: [...letters].reduce((sum, letter) => sum * LETTERS + letter.charCodeAt(0) - BEFORE_A, 0) - 1,
  }));
}

interface Shown {
  first: Place;
  last: Place;
  text: string;
}

/** The cells of a formatted table lie in an element of their own. */
function cellsInView(client: UiaClient, holder: Element, formulas: boolean): Promise<Shown[]> {
  return scopedAsync(async (own) => {
    const cells: Shown[] = [];
    for (const child of (await client.children(holder)).map(own)) {
      const properties = Properties.of(child);
      if (isExcelCell(properties)) {
        const named = placesIn(properties.text('Name'));
        const [first, last = first] = named.length > 0 ? named : placesIn(properties.text('AutomationId'));
        const text = (formulas && formulaOf(properties)) || (properties.text('ValueValue') ?? '');
        if (first && last) cells.push({ first, last, text });
      } else if (properties.number('GridRowCount') !== undefined)
        cells.push(...(await cellsInView(client, child, formulas)));
    }
    return cells;
  });
}

/** Scrolling is input, which a read must not send, so a cell that is not in view is refused. */
export async function excelCells(
  client: UiaClient,
  grid: Element,
  range: CellRange,
  formulas: boolean,
): Promise<string[][]> {
  const shown = await cellsInView(client, grid, formulas);
  const texts = new Map(shown.map(({ first, text }) => [addressOf(first), text]));
  const isMerged = ({ row, column }: Place): boolean =>
    shown.some(
      ({ first, last }) => row >= first.row && row <= last.row && column >= first.column && column <= last.column,
    );
  return readCells(range, EXCEL_SHEET, async (row, column) => {
    const text = texts.get(addressOf({ row, column }));
    if (text !== undefined || isMerged({ row, column })) return text ?? '';
    const corner = (pick: (...numbers: number[]) => number): string =>
      addressOf({
        row: pick(...shown.map(({ last }) => last.row)),
        column: pick(...shown.map(({ last }) => last.column)),
      });
    const view = shown.length > 0 ? `, now within ${corner(Math.min)}:${corner(Math.max)}` : '';
    const way = 'Read a range of those, or go to it with ctrl+g first.';
    const message = `${addressOf({ row, column })} is hidden or out of view. Excel gives only the cells that show${view}. ${way}`;
    throw new DesktopError('unsupported', message);
  });
}
