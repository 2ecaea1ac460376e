import type { CellPlace } from '../../contract/accessibility.js';
import { IUIAutomationElement } from '../api/uia.tables.js';
import { cannot } from '../branch.js';
import { adopt } from '../ffi/com.js';
import { scopedAsync } from '../ffi/scope.js';
import type { Element, UiaClient } from './client.js';
import { optional } from './failures.js';
import { patternOf } from './patterns.js';
import { Properties } from './properties.js';

export const formulaOf = (cell: Properties): string | undefined =>
  cell.text('SpreadsheetItemFormula')?.replace(/^(?=[^={])/, '=');

/** Selects one cell of a grid alone, and checks that it is. */
export function moveToCell(client: UiaClient, table: Element, { row, column }: CellPlace): Promise<void> {
  return scopedAsync(async (own) => {
    const grid = own(await patternOf(table, 'Grid'));
    const cell = grid && own(adopt(IUIAutomationElement, await grid.getAsync('GetItem', row, column)));
    const item = cell && own(await patternOf(cell, 'SelectionItem'));
    if (!item) throw cannot('go to that cell');
    const scroller = own(await patternOf(cell, 'ScrollItem'));
    if (scroller) await optional(scroller.callAsync('ScrollIntoView'));
    await item.callAsync('Select');
    await optional(cell.callAsync('SetFocus'));
    const now = own(await client.refresh(cell));
    if (!now || !Properties.of(now).flag('SelectionItemIsSelected')) throw cannot('go to that cell');
  });
}
