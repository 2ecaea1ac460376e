import { pieceOf, TREE_TEXT_LIMIT, type CellPlace } from '../contract/accessibility.js';
import type { AccessibleNode, CellRange, NodeAction, Passage, Span, State } from '../contract/accessibility.js';
import { DesktopError } from '../contract/errors.js';
import type { Rect } from '../contract/geometry.js';
import type { Releasable } from './ffi/scope.js';

export interface WholeText {
  text: string;
  selected?: string;
}

/** What stands behind a node: a UI Automation element, or a part of a classic control. */
export interface NodeSource extends Releasable {
  read(): Promise<AccessibleNode | undefined>;
  perform(action: NodeAction, value: string | undefined): Promise<void>;
  text(): Promise<WholeText>;
  passage(reach: number, inBrowser: boolean): Promise<Passage>;
  select(span: Span): Promise<void>;
  cells(range: CellRange, formulas: boolean): Promise<string[][]>;
  moveToCell?(cell: CellPlace): Promise<void>;
  locate(text: string): Promise<Rect[]>;
}

export interface Branch {
  node: AccessibleNode;
  source: NodeSource;
  children: Branch[];
}

/** Ends a reading that has grown too large or too slow. */
export class Budget {
  spent = false;
  private start = performance.now();

  constructor(
    private nodes: number,
    private readonly ms: number,
    private readonly signal: AbortSignal,
  ) {}

  /** Counts one more node, unless there is no room for it. */
  take(): boolean {
    this.spent ||= !this.allows(0);
    this.nodes--;
    return !this.spent;
  }

  /** Whether there is time, and room for more than this many nodes. */
  allows(count: number): boolean {
    this.spent ||= this.signal.aborted || performance.now() - this.start > this.ms;
    return !this.spent && this.nodes > count;
  }

  restartClock(): void {
    this.start = performance.now();
  }
}

export function* everyBranch(branch: Branch): Generator<Branch> {
  yield branch;
  for (const child of branch.children) yield* everyBranch(child);
}

export function releaseBranch(branch: Branch): void {
  for (const { source } of everyBranch(branch)) source.release();
}

export type StateFlags = Partial<Record<State, unknown>>;

export const statesOf = (flags: StateFlags): State[] => (Object.keys(flags) as State[]).filter((state) => flags[state]);

/** Edit controls end a line with CR LF, and rich ones with CR. */
export const withNewlines = (text: string): string => text.replace(/\r\n?/g, '\n');

export function valueFields(whole: string): Pick<AccessibleNode, 'value' | 'valueLength'> {
  const text = withNewlines(whole);
  return text.length > TREE_TEXT_LIMIT
    ? { value: pieceOf(text, 0, TREE_TEXT_LIMIT).text, valueLength: text.length }
    : { value: text };
}

export function parseNumber(value: string | undefined, { min, max }: { min: number; max: number }): number {
  const number = value?.trim() ? Number(value) : NaN;
  if (number >= min && number <= max) return number;
  throw new DesktopError('invalid_argument', `That control takes a number from ${min} to ${max}.`);
}

export const cannot = (what: string): DesktopError =>
  new DesktopError('unsupported', `The app offers no way to ${what}.`);
export const gone = (): DesktopError => new DesktopError('stale', 'That element is gone.');
export const secret = (): DesktopError => new DesktopError('denied', "A password field's text is never read.");

export function noSuchOption(value: string): DesktopError {
  return new DesktopError('not_found', `There is no option ${JSON.stringify(value)}.`);
}

/** The rows and columns of `range` that exist. */
export async function readCells(
  range: CellRange,
  { rows, columns }: { rows: number; columns: number },
  cell: (row: number, column: number) => Promise<string>,
): Promise<string[][]> {
  const table: string[][] = [];
  for (let row = range.firstRow; row <= range.lastRow && row < rows; row++) {
    const cells: string[] = [];
    for (let column = range.firstColumn; column <= range.lastColumn && column < columns; column++) {
      cells.push(await cell(row, column));
    }
    table.push(cells);
  }
  return table;
}
