// Writes a sheet's cells by address. Each is pasted, since a sheet completes and corrects what is typed.
import { CUT_FORMULA, type CellPlace, type Formulas } from '../../native/contract/accessibility.js';
import { recheck, type Act } from '../action/course/act.js';
import type { Actor } from '../action/course/actor.js';
import type { Target } from '../action/course/aim.js';
import { checkNoKeyHeld, checkReceptive, hasKeyboard, isSteady } from '../action/course/readiness.js';
import { Entry } from '../action/keyboard/entry.js';
import { focusedIn, tellsFocus } from '../action/keyboard/focus.js';
import { isSheet, largest } from '../action/target/documents.js';
import { cellName, otherSheetTab, parseRange, splitSheet } from '../action/target/tables.js';
import { locateOrWindow } from '../action/target/target.js';
import { Disappointment, PROVEN, unprovable } from '../action/verdict/outcome.js';
import { ToolError, unless } from '../core/errors.js';
import { plural, quote } from '../core/text.js';
import { describe, describeWindow } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import type { Look } from '../perception/screen-model.js';
import { showsValue } from './sheet.js';
import { plainLines } from './text/text-match.js';

/** About as many as one call has time for. */
const MAX_CELLS = 1000;
const BY_HAND = 'Go there with its own go-to box, and pass only window to type.';
const SHEET_MS = 2500;
const CLEAR_MS = 1500;

interface Cell extends CellPlace {
  text: string;
}

/** Tabs go to the next column, and line breaks to the next row. An empty value empties its cell. */
export function cellsAct(target: Target, address: string, given: string): Act {
  const { sheet: sheetName, cells: corner } = splitSheet(address);
  const { firstRow, firstColumn, lastRow, lastColumn } = parseRange(corner);
  const text = plainLines(given).toWellFormed();
  const rows = text.replace(/\n$/, '').split('\n');
  const cells = rows.flatMap((line, row) =>
    line.split('\t').map((value, column): Cell => ({ row: firstRow + row, column: firstColumn + column, text: value })),
  );
  if (cells.length > MAX_CELLS)
    throw new ToolError('invalid_argument', `That is ${cells.length} cells, and the limit is ${MAX_CELLS} in a call.`);
  const end = { row: cells.at(-1)!.row, column: Math.max(...cells.map(({ column }) => column)) };
  const block = [...new Set([cellName(cells[0]!), cellName(end)])].join(':');
  if (corner.includes(':') && (end.row !== lastRow || end.column !== lastColumn))
    throw new ToolError(
      'invalid_argument',
      `The text fills ${block}, not ${quote(corner, 40)}. Pass the first cell alone.`,
    );

  return {
    async aim(actor) {
      const { look, element = largest(look, isSheet)[0] } = await locateOrWindow(actor, target, { suits: isSheet });
      if (!element || !isSheet(element)) {
        const what = element ? `${describe(element)} is no sheet` : `${describeWindow(look.window)} shows no sheet`;
        throw new ToolError('unsupported', `${what}. Name the cell as a target instead.`);
      }
      const { rows: height, columns } = element.table!;
      if (end.row >= height || end.column >= columns) {
        const last = cellName({ row: height - 1, column: columns - 1 });
        throw new ToolError('invalid_argument', `${block} lies outside the sheet, which ends at ${last}.`);
      }
      return { look, element, intent: { kind: 'text', window: look.window, element, elements: look.elements, text } };
    },
    async attempt(actor, aim, tried) {
      const [look, sheet] = [aim.look!, aim.element!];
      checkNoKeyHeld(actor);
      await checkReceptive(actor, look);
      if (!(await hasKeyboard(actor, look, tried)) || !(await isSteady(actor, look, tried))) return undefined;
      const focused = focusedIn(look);
      if (!focused && tried.may('checkCaret'))
        return void (await actor.deadline.poll(SHEET_MS, async () => focusedIn(await actor.lookAgain(look.window))));
      // Calc's formula bar is in no tree.
      if (!focused || (tellsFocus(focused) && focused.states.includes('multiline')))
        throw new ToolError('busy', 'A cell is being edited. Press enter or escape first.');
      const tab = otherSheetTab(look, sheetName);
      if (tab) return void (await openSheet(actor, look, tab));

      const writer = new CellWriter(actor, look, sheet, `typed into ${block} of ${describe(sheet)}`);
      for (const cell of cells) await writer.write(cell);
      const { did, reformatted } = writer;
      const why = `${plural(reformatted.length, 'cell')} in a format of the sheet's own: ${reformatted.slice(0, 3).join(', ')}`;
      const lines =
        cells.length === 1 && text.startsWith('=') ? [`${block}: ${quote(await writer.shown(cells[0]!), 200)}`] : [];
      return { did, typed: text, lines, proof: reformatted.length > 0 ? unprovable(why) : PROVEN };
    },
  };
}

async function openSheet(actor: Actor, { window }: Look, tab: Element): Promise<void> {
  const way = `Click ${describe(tab)} first.`;
  await recheck(actor, { kind: 'control', window, element: tab, action: 'select' }, way, 'denied');
  const isOpen = async (): Promise<boolean> => {
    const look = await actor.lookAgain(window, { ocr: 'never' });
    return !otherSheetTab(look, tab.name) && largest(look, isSheet)[0]?.name.endsWith(tab.name) === true;
  };
  if (!(await actor.ask(window, tab, 'select')) || !(await actor.deadline.poll(SHEET_MS, isOpen)))
    throw new ToolError('unsupported', `That sheet did not open, so nothing was typed. ${way}`);
}

/** A sheet rewrites a formula's case, spaces and separators. */
const plainFormula = (formula: string): string => formula.replace(/\s/g, '').replaceAll(';', ',').toUpperCase();

function holds(held: string, typed: string): boolean {
  if (!typed.startsWith('=')) return held === typed || (!held.startsWith('=') && showsValue(held, typed));
  return plainFormula(held) === plainFormula(typed);
}

class CellWriter {
  /** What each cell shows that may or may not be what was typed. */
  readonly reformatted: string[] = [];
  private readonly entry: Entry;
  private written = 0;

  constructor(
    private readonly actor: Actor,
    private readonly look: Look,
    private readonly sheet: Element,
    readonly did: string,
  ) {
    this.entry = new Entry(actor, look, sheet);
  }

  async write(cell: Cell): Promise<void> {
    const { actor, entry } = this;
    const { text } = cell;
    actor.deadline.doing = `typing into ${cellName(cell)}, after ${plural(this.written, 'cell')}`;
    const moved = actor.accessibility.moveToCell({ window: this.look.window, id: this.sheet.key }, cell);
    if (
      !(await unless(
        moved.then(() => true),
        'unsupported',
      ))
    )
      throw this.written > 0
        ? this.stop(cell, 'could not be made the current cell')
        : new ToolError('unsupported', `The app did not go to ${cellName(cell)}, so nothing was typed. ${BY_HAND}`);
    const former = await this.shown(cell, 'whole');
    let held = former;
    const hasChanged = async (): Promise<boolean> => (held = await this.shown(cell, 'whole')) !== former;
    if (text === '' && former !== '') {
      await entry.strike(['delete']);
      await actor.deadline.poll(CLEAR_MS, hasChanged);
    } else if (text !== '' && !(text.startsWith('=') && former === text)) await entry.paste(text, hasChanged);
    // The text may have arrived between the asking for a formula and for a value.
    if (!holds(held, text)) await hasChanged();
    const isHeld = holds(held, text);
    // A number or a date may rightly show as it did before.
    const mayStay = isHeld || (/^[^=]*\d/.test(text) && /\d/.test(held));
    const isRefused = held === former && held !== text && (!mayStay || (await this.isAsking()));
    if (isRefused || (!isHeld && (text === '' || held === ''))) throw this.stop(cell, `holds ${quote(held, 200)}`);
    if (!isHeld)
      this.reformatted.push(`${cellName(cell)} ${held.endsWith(CUT_FORMULA) ? 'starts' : 'shows'} ${quote(held, 60)}`);
    this.written++;
  }

  async shown({ row, column }: CellPlace, formulas?: Formulas): Promise<string> {
    const range = { firstRow: row, lastRow: row, firstColumn: column, lastColumn: column };
    const rows = await this.actor.accessibility.cells(
      { window: this.look.window, id: this.sheet.key },
      range,
      formulas,
    );
    return rows[0]?.[0] ?? '';
  }

  /** A sheet answers a protected cell or a broken rule with a dialog. */
  private async isAsking(): Promise<boolean> {
    return (await this.actor.display.focusedWindow()) !== this.look.window.handle;
  }

  private stop(cell: CellPlace, what: string): Error {
    const message = `${cellName(cell)} ${what}. Typing stopped there, after ${plural(this.written, 'cell')}.`;
    return new Disappointment({ did: this.did, looks: [], target: this.sheet }, message);
  }
}
