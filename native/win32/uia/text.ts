import type { CellPlace, CellRange } from '../../contract/accessibility.js';
import { DesktopError } from '../../contract/errors.js';
import type { Rect } from '../../contract/geometry.js';
import { ENDPOINT, IUIAutomationElement, IUIAutomationTextRange } from '../api/uia.tables.js';
import { IUIAutomationTextRangeArray, UIA_E } from '../api/uia.tables.js';
import { cannot, readCells } from '../branch.js';
import { adopt, type Com } from '../ffi/com.js';
import { createBstr, takeBstr, takeNumbers } from '../ffi/ole.js';
import { scopedAsync, type Own } from '../ffi/scope.js';
import { failedWith, takeElements, type Element, type UiaClient } from './client.js';
import { patternOf, type Pattern } from './patterns.js';
import { Properties, toBounds } from './properties.js';
import { formulaOf } from './sheet.js';

export type Range = Com<typeof IUIAutomationTextRange>;

const NO_LIMIT = -1;
const MAX_MATCHES = 50;
const NUMBERS_IN_A_RECT = 4;
const [FORWARD, IGNORE_CASE] = [0, 1];

export const textOf = async (range: Range): Promise<string> => takeBstr(await range.getAsync('GetText', NO_LIMIT));

export async function wholeRange(pattern: Pattern<'Text'>, own: Own): Promise<Range | undefined> {
  return own(adopt(IUIAutomationTextRange, await pattern.getAsync('get_DocumentRange')));
}

/** Undefined for an element without the Text pattern. */
export function documentText(element: Element): Promise<string | undefined> {
  return scopedAsync(async (own) => {
    const pattern = own(await patternOf(element, 'Text'));
    const range = pattern && (await wholeRange(pattern, own));
    return range && textOf(range);
  });
}

export function rangesText(element: Element, ranges: 'GetSelection' | 'GetVisibleRanges'): Promise<string> {
  return scopedAsync(async (own) => {
    const pattern = own(await patternOf(element, 'Text'));
    const array = pattern && own(adopt(IUIAutomationTextRangeArray, await pattern.getAsync(ranges)));
    let text = '';
    for (let index = 0; array && index < array.get('get_Length').readInt32LE(); index++) {
      const range = own(adopt(IUIAutomationTextRange, array.get('GetElement', index)));
      const piece = range && (await textOf(range));
      // The ranges do not adjoin, so their words must not run together.
      if (piece) text += text === '' || /[\r\n]/.test(text.at(-1)!) ? piece : `\n${piece}`;
    }
    return text;
  });
}

export function locateText(element: Element, text: string): Promise<Rect[]> {
  return scopedAsync(async (own) => {
    const pattern = text === '' ? undefined : own(await patternOf(element, 'Text'));
    const rest = pattern && (await wholeRange(pattern, own));
    const sought = own(createBstr(text));
    const places: Rect[] = [];
    for (let count = 0; rest && count < MAX_MATCHES; count++) {
      const answer = await rest.getAsync('FindText', sought.pointer, FORWARD, IGNORE_CASE);
      const match = own(adopt(IUIAutomationTextRange, answer));
      if (!match) break;
      // A rectangle for each line that it spans, and none when it is scrolled away.
      const numbers = takeNumbers(await match.getAsync('GetBoundingRectangles'));
      if (numbers.length >= NUMBERS_IN_A_RECT) places.push(toBounds(numbers.slice(0, NUMBERS_IN_A_RECT)));
      await rest.callAsync('MoveEndpointByRange', ENDPOINT.Start, match.pointer, ENDPOINT.End);
    }
    return places;
  });
}

/** The name of what is selected in a combo box that has no Value pattern. */
export function chosenName(client: UiaClient, element: Element): Promise<string | undefined> {
  return scopedAsync(async (own) => {
    const pattern = own(await patternOf(element, 'Selection'));
    const [chosen] = pattern ? takeElements(await pattern.getAsync('GetCurrentSelection')).map(own) : [];
    const cached = chosen && own(await client.refresh(chosen));
    return cached && Properties.of(cached).text('Name');
  });
}

/** A virtualised cell is a placeholder. Realising it may scroll the app, which a read must not do. */
function loadedCell(client: UiaClient, cell: Element, row: number): Promise<Element | undefined> {
  return client.refresh(cell).catch((error) => {
    if (!failedWith(error, UIA_E.ELEMENTNOTAVAILABLE)) throw error;
    throw new DesktopError('unsupported', `The app has not loaded row ${row + 1}. Scroll to it, and read again.`);
  });
}

function cellText(
  client: UiaClient,
  grid: Pattern<'Grid'>,
  { row, column }: CellPlace,
  formulas: boolean,
): Promise<string> {
  return scopedAsync(async (own) => {
    const cell = own(adopt(IUIAutomationElement, await grid.getAsync('GetItem', row, column)));
    const cached = cell && own(await loadedCell(client, cell, row));
    const properties = cached && Properties.of(cached);
    if (!properties || properties.flag('IsPassword')) return '';
    const formula = formulas && formulaOf(properties);
    if (formula) return formula;
    // A sheet names a cell by its address, and a web table by its text.
    return properties.text('ValueValue') ?? properties.text('Name') ?? '';
  });
}

export function gridCells(
  client: UiaClient,
  element: Element,
  size: { rows: number; columns: number } | undefined,
  range: CellRange,
  formulas: boolean,
): Promise<string[][]> {
  return scopedAsync(async (own) => {
    const grid = own(await patternOf(element, 'Grid'));
    if (!grid || !size) throw cannot('read that element by rows and columns');
    return readCells(range, size, (row, column) => cellText(client, grid, { row, column }, formulas));
  });
}
