import type { CellRange } from '../../../native/contract/accessibility.js';
import { ToolError } from '../../core/errors.js';
import { quote } from '../../core/text.js';

const LETTERS = 26;

const columnOf = (letters: string): number =>
  [...letters].reduce((sum, letter) => sum * LETTERS + letter.charCodeAt(0) - 64, 0) - 1;

export function columnName(index: number): string {
  return (
    (index >= LETTERS ? columnName(Math.floor(index / LETTERS) - 1) : '') + String.fromCharCode(65 + (index % LETTERS))
  );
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
