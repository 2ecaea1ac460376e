import type { AuditRow, ExportFormat } from '../supervisor/api.js';
import { inertJson } from '../inert-text.js';

// prettier-ignore
const FIELDS: (keyof AuditRow)[] = [
  'id', 'time', 'client', 'tool', 'arguments', 'target', 'decision', 'decidedBy', 'outcome', 'durationMs', 'parent',
];
/** Without it, Excel reads a CSV file in the local code page. */
const BYTE_ORDER_MARK = '\ufeff';
/**
 * A spreadsheet runs a cell that starts like a formula, after blanks too. One that splits at semicolons or tabs
 * ignores our quotes, and starts a cell after each of those and on each line.
 */
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

function csvCell(value: string | number | null): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${value.replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}

export function exportHeader(format: ExportFormat): string {
  return format === 'csv' ? `${BYTE_ORDER_MARK}${FIELDS.join(',')}\r\n` : '';
}

export function exportLine(row: AuditRow, format: ExportFormat): string {
  if (format === 'csv') return `${FIELDS.map((field) => csvCell(row[field])).join(',')}\r\n`;
  return `${inertJson({ ...row, arguments: JSON.parse(row.arguments) as unknown })}\n`;
}
