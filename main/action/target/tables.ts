import type { CellPlace, CellRange } from '../../../native/contract/accessibility.js';
import { ToolError } from '../../core/errors.js';
import { quote } from '../../core/text.js';
import type { Element } from '../../perception/element.js';
import { fold } from '../../perception/names.js';
import type { Look } from '../../perception/screen-model.js';

const LETTERS = 26;

const columnOf = (letters: string): number =>
  [...letters].reduce((sum, letter) => sum * LETTERS + letter.charCodeAt(0) - 64, 0) - 1;

export function columnName(index: number): string {
  return (
    (index >= LETTERS ? columnName(Math.floor(index / LETTERS) - 1) : '') + String.fromCharCode(65 + (index % LETTERS))
  );
}

export const cellName = ({ row, column }: CellPlace): string => `${columnName(column)}${row + 1}`;

/** `Costs!A1`, `$Costs.A1` and `'Two words'!A1` name their sheet. */
export function splitSheet(address: string): { sheet?: string; cells: string } {
  const [, sheet, cells = address] = /^\s*\$?(.+)[.!]([^.!]+)$/.exec(address) ?? [];
  return { sheet: sheet?.replace(/^'(.*)'$/, '$1').replaceAll("''", "'"), cells };
}

/** The tab of the sheet with this name, unless that sheet shows. */
export function otherSheetTab({ elements, window }: Look, name: string | undefined): Element | undefined {
  if (name === undefined) return undefined;
  const tabs = elements.filter(({ role }) => role === 'tab');
  const tab = tabs.find((each) => fold(each.name) === fold(name));
  if (tab) return tab.states.includes('selected') ? undefined : tab;
  const names = tabs.map((each) => quote(each.name, 40)).join(', ');
  throw new ToolError('not_found', `${window.id} has no sheet ${quote(name, 80)}.${names && ` There are: ${names}.`}`);
}

/** `A1:D20`, or one cell. */
export function parseRange(text: string): CellRange {
  const parts = /^([A-Z]{1,3})([1-9]\d{0,7})(?::([A-Z]{1,3})([1-9]\d{0,7}))?$/.exec(
    text.toUpperCase().replace(/[\s$]/g, ''),
  );
  if (!parts) throw new ToolError('invalid_argument', `${quote(text, 40)} is not a range. Write it as A1:D20.`);
  const rows = [Number(parts[2]) - 1, Number(parts[4] ?? parts[2]) - 1];
  const columns = [columnOf(parts[1]!), columnOf(parts[3] ?? parts[1]!)];
  return {
    firstRow: Math.min(...rows),
    lastRow: Math.max(...rows),
    firstColumn: Math.min(...columns),
    lastColumn: Math.max(...columns),
  };
}
