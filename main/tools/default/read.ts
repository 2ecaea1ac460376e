import { area, type Rect } from '../../../native/contract/geometry.js';
import type { LocatedElement, Target } from '../../action/course/aim.js';
import { chooseWindow } from '../../action/target/choose-window.js';
import { columnName, parseRange } from '../../action/target/tables.js';
import { hasTarget, locateElement } from '../../action/target/target.js';
import { regionShot, screenRegion } from '../../action/target/view.js';
import { ToolError, unless } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { cut, plural, quote } from '../../core/text.js';
import { describe, describeRect, describeWindow, elementLine, shownStates } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { frameOf } from '../../perception/image-store.js';
import { crop } from '../../perception/imaging/bitmap.js';
import { takesText } from '../../perception/roles.js';
import { elementData } from '../reply.js';
import * as shape from '../shapes.js';
import { defineTool, type Call } from '../tool.js';

/** Leaves room for the escapes that quoting adds. */
const PAGE = 12_000;
const PAGE_CELLS = 2000;
const DEFAULT_COLUMNS = 26;
const DEFAULT_ROWS = 50;
const CELL_LENGTH = 1000;
const MORE_STATES = ['collapsed', 'required', 'busy', 'default'];

export const read = defineTool({
  name: 'read',
  description:
    "Read one element whole: states, value, a document's text and selection, or a table's range. With no target, the window's document. With x, y, width, height, OCR of that region.",
  effect: 'read',
  input: { ...shape.target, ...shape.region, range: shape.name.optional().describe('A1:D20'), cursor: shape.cursor },
  logged: [...shape.TARGET, ...shape.REGION, 'range', 'cursor'],
  async run(args, call): Promise<void> {
    const region = shape.regionOf(args);
    const start = Number(args.cursor ?? 0);
    if (region) return readRegion(call, region, args.image, start);
    if (!hasTarget(args)) return readWindow(call, args, args.range, start);
    const suits = args.range === undefined ? undefined : (each: Element): boolean => each.table !== undefined;
    return readElement(call, await locateElement(call.actor, args, { partial: true, suits }), args.range, start);
  },
});

async function readWindow(call: Call, { window }: Target, range: string | undefined, start: number): Promise<void> {
  const look = await call.actor.look(await chooseWindow(call.actor, window));
  const isDocument = (each: Element): boolean =>
    each.role === 'document' || each.role === 'terminal' || (each.role === 'edit' && each.states.includes('multiline'));
  const candidates = look.elements.filter(
    (each) =>
      each.source === 'accessibility' && !each.states.includes('offscreen') && (range ? each.table : isDocument(each)),
  );
  const element = candidates.sort((a, b) => area(b.bounds) - area(a.bounds))[0];
  call.actor.workIn(look.window);
  if (element) return readElement(call, { look, element }, range, start);
  if (range) throw new ToolError('not_found', `${describeWindow(look.window)} has no table to read a range of.`);
  call.reply.line(describeWindow(look.window));
  tellPage(call, textOf(look.elements), start);
  if (look.elements.some(({ source, role }) => source !== 'accessibility' || role === 'canvas'))
    call.reply.line('Left out: drawn text that is not in view. Scroll, and read again.');
  for (const note of look.notes) call.reply.line(note);
}

const textOf = (elements: readonly Element[]): string =>
  elements
    .filter((each) => !each.structural && (each.name || each.value))
    .map(({ name, value }) => [name, value].filter(Boolean).join(': '))
    .join('\n');

async function readElement(
  call: Call,
  { look, element }: LocatedElement,
  range: string | undefined,
  start: number,
): Promise<void> {
  const { actor, reply } = call;
  reply.data.elements = [elementData(element)];
  actor.attention.shownNames.set(element.mark, element.name);
  actor.workIn(look.window);
  if (range !== undefined || element.table) return readCells(call, { look, element }, range, start);

  const ref = { window: look.window, id: element.key };
  const hasText =
    element.source === 'accessibility' &&
    !element.states.includes('password') &&
    (takesText(element) || ['edit', 'document'].includes(element.role) || element.valueLength !== undefined);
  const [detail, page] = await Promise.all([
    element.source === 'accessibility' ? actor.accessibility.node(ref) : undefined,
    hasText ? unless(actor.accessibility.text(ref, start, PAGE), 'unsupported') : undefined,
  ]);
  const isShort =
    !page || (start === 0 && page.end >= page.length && page.text === (element.value ?? '') && page.length <= 200);
  const states = element.states.filter((state) => MORE_STATES.includes(state) && !shownStates(element).includes(state));
  const facts = [
    elementLine(isShort ? element : { ...element, value: undefined }),
    ...states,
    element.range && `from ${element.range.min} to ${element.range.max}`,
    detail?.automationId && `id ${quote(detail.automationId, 100)}`,
    element.url && `url ${quote(element.url, 300)}`,
  ];
  reply.line(facts.filter(Boolean).join(' '));
  reply.data.text = page?.text ?? element.value ?? element.name;
  if (page?.selected) reply.line(`selected ${quote(page.selected, PAGE / 6)}`);
  if (page && !isShort) tellText(call, page.text, start, page.end, page.length);
  if (page?.leftOut) reply.line(`Left out: ${page.leftOut}. Scroll there, and observe.`);
  if (page && !isShort) return;

  const family = new Family(look.elements);
  const inside = page
    ? ''
    : textOf(look.elements.filter((each) => family.ancestors(each).some(({ mark }) => mark === element.mark)));
  const long = [
    element.name.length > 300 ? element.name : '',
    !page && (element.value?.length ?? 0) > 200 ? element.value : '',
    inside,
  ];
  if (long.some(Boolean)) tellPage(call, long.filter(Boolean).join('\n'), start);
}

function tellPage(call: Call, whole: string, start: number): void {
  const text = cut(whole.slice(start), PAGE);
  tellText(call, text, start, start + text.length, whole.length);
}

function tellText({ reply }: Call, text: string, start: number, end: number, length: number): void {
  let piece = text;
  while (quote(piece).length > reply.room) piece = cut(piece, Math.floor(piece.length * 0.8));
  const next = piece === text ? end : start + piece.length;
  reply.line(quote(piece));
  reply.data.text = piece;
  if (next >= length) return;
  reply.data.cursor = String(next);
  reply.line(`${plural(length - next, 'more character')}: read with cursor "${next}"`);
}

async function readCells(
  { actor, reply }: Call,
  { look, element }: LocatedElement,
  text: string | undefined,
  start: number,
): Promise<void> {
  const { table } = element;
  if (!table) throw new ToolError('unsupported', `${describe(element)} is not a table, so it has no range.`);
  reply.line(elementLine(element));
  if (table.rows === 0 || table.columns === 0) return;
  const isSheet = table.columns > 4 * DEFAULT_COLUMNS;
  const everything = {
    firstRow: 0,
    firstColumn: 0,
    lastRow: isSheet ? DEFAULT_ROWS - 1 : table.rows - 1,
    lastColumn: isSheet ? DEFAULT_COLUMNS - 1 : table.columns - 1,
  };
  const range = text === undefined ? everything : parseRange(text);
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
  const cells = await actor.accessibility.cells(
    { window: look.window, id: element.key },
    { ...range, firstRow, lastRow: pageEnd, lastColumn },
  );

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

async function readRegion(call: Call, given: Rect, image: string | undefined, start: number): Promise<void> {
  const { actor } = call;
  const region = screenRegion(actor, given, image);
  const frame =
    image === undefined
      ? (await regionShot(actor, region)).frame
      : crop(await frameOf(actor.images.get(actor.client, image)), region);
  const lines = await call.services.pixels.readText(frame, actor.deadline);
  call.reply.line(`${plural(lines.length, 'line')} at ${describeRect(frame.bounds)}, by OCR`);
  tellPage(call, lines.map(({ text }) => text).join('\n'), start);
}
