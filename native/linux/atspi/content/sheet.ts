// A table's cursor, and the formulas of a Calc sheet.
import { isDeepStrictEqual } from 'node:util';
import type { CellPlace, CellRange, Formulas } from '../../../contract/accessibility.js';
import { CUT_FORMULA, isCutFormula } from '../../../contract/accessibility.js';
import type { LiveNode } from '../acting/live-node.js';
import type { App } from '../bus/app.js';
import { Accessible, Component, has, ROLE, Selection, STATE, Text } from '../bus/protocol.js';
import { closest, isSheet, type Item, subtree } from '../cache/item.js';
import { cellPath, parseCellName, readCells } from './tables.js';

/** The path of the formula bar's line, by the name box beside it. */
const lines = new WeakMap<Item, string>();

/** Resolves with whether the app says that its cursor is on the cell. */
export async function moveToCell({ app, item, command }: LiveNode, cell: CellPlace): Promise<boolean> {
  const path = await cellPath(app, item.path, cell);
  if (!path) return false;
  // Calc moves its cursor and keeps a selected range, which Delete would then empty.
  if (isSheet(item)) await command(item.path, Selection.clear);
  if (!(await command(path, Component.focus))) return false;
  const states = await app.get(path, Accessible.states);
  return !!states && (has(states, STATE.focused) || (!isSheet(item) && has(states, STATE.selected)));
}

/** A sheet's cells. With `formulas`, one that has a formula gives that. */
export async function readSheet(live: LiveNode, range: CellRange, formulas?: Formulas): Promise<string[][]> {
  const { app, item } = live;
  const formulaOf = async (path: string): Promise<string | undefined> => {
    const { Formula: escaped } = (await app.get(path, Accessible.attributes)) ?? {};
    return escaped ? unescaped(escaped) : undefined;
  };
  const [rows, bar] = await Promise.all([readCells(app, item, range, formulas && formulaOf), formulaBar(live)]);
  if (!bar) return rows;
  const { home } = bar;
  // The current cell goes on giving its text after Delete, until the cursor leaves it.
  const current = rows[home.row - range.firstRow];
  if (current?.[home.column - range.firstColumn] && (await bar.text()) === '')
    current[home.column - range.firstColumn] = '';

  const cut = rows.flatMap((cells, row) =>
    cells.flatMap((text, column) => (formulas === 'whole' && isCutFormula(text) ? { row, column } : [])),
  );
  let at = home;
  const visit = async (cell: CellPlace): Promise<boolean> => {
    if (isDeepStrictEqual(cell, at)) return true;
    const path = await cellPath(app, item.path, (at = cell));
    return !!path && live.command(path, Component.focus);
  };
  try {
    for (const { row, column } of cut) {
      const whole =
        (await visit({ row: range.firstRow + row, column: range.firstColumn + column })) && (await bar.text());
      if (whole && /^\{?=/.test(whole)) rows[row]![column] = whole;
    }
  } finally {
    await visit(home);
  }
  return rows;
}

/** LibreOffice escapes a colon or a semicolon, and its bridge still cuts the attribute there. */
function unescaped(escaped: string): string {
  const formula = escaped.replace(/\\(.?)/gs, (_, character: string) => character || CUT_FORMULA);
  return `${formula.startsWith('=') ? '{' : '='}${formula}`;
}

/** Undefined unless it shows the current cell: the window is in front, one cell is selected, and none is being edited. */
async function formulaBar({
  app,
  item,
}: LiveNode): Promise<{ home: CellPlace; text(): Promise<string | undefined> } | undefined> {
  const all = subtree(closest(item, ({ parent }) => !parent)!);
  const barOf = (part: Item): Item | undefined => closest(part, ({ facts }) => facts.role === ROLE.toolBar);
  const boxes = all.filter((part) => part.facts.role === ROLE.text && barOf(part));
  const names = await Promise.all(boxes.map(({ path }) => app.get(path, Text.whole)));
  const at = names.findLastIndex((name) => /^[A-Z]{1,3}\d+$/.test(name ?? ''));
  const box = boxes[at];
  const line = box && (lines.get(box) ?? (await paragraphHolder(app, barOf(box)!.path)));
  if (!line) return undefined;
  lines.set(box, line);
  // The line's paragraphs are made anew as its text changes.
  const paragraphs = async (): Promise<string[]> =>
    ((await app.get(line, Accessible.children)) ?? []).map(([, path]) => path);
  const editors = all.filter(({ facts }) => facts.role === ROLE.paragraph).map(({ path }) => path);
  // The line claims the focus whether or not it has it, so the sheet is asked.
  const states = await Promise.all([item.path, ...editors].map((path) => app.get(path, Accessible.states)));
  const [isOnSheet, ...areEditing] = states.map((each) => !!each && has(each, STATE.focused));
  if (!isOnSheet || areEditing.includes(true)) return undefined;
  const text = async (): Promise<string | undefined> => {
    const texts = await Promise.all((await paragraphs()).map((path) => app.get(path, Text.whole)));
    return texts.length === 0 || texts.includes(undefined) ? undefined : texts.join('\n');
  };
  return { home: parseCellName(names[at]!)!, text };
}

/** The formula bar's line claims to be defunct, so it is in no tree. */
async function paragraphHolder(app: App, path: string): Promise<string | undefined> {
  for (const [, child] of (await app.get(path, Accessible.children)) ?? []) {
    const role = await app.get(child, Accessible.role);
    const holder = role === ROLE.paragraph ? path : role !== ROLE.comboBox && (await paragraphHolder(app, child));
    if (holder) return holder;
  }
  return undefined;
}
