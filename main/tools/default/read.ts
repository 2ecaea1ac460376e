import { PASSAGE_LIMIT } from '../../../native/contract/accessibility.js';
import type { Rect } from '../../../native/contract/geometry.js';
import type { LocatedElement, Target } from '../../action/course/aim.js';
import { chooseWindow } from '../../action/target/choose-window.js';
import { documentOf, isSheet, largest, mayBeWindowed, textsOf, WINDOWED } from '../../action/target/documents.js';
import { parseLines, spanOfLines } from '../../action/target/phrases.js';
import { hasTarget, locateElement } from '../../action/target/target.js';
import { regionShot, screenRegion } from '../../action/target/view.js';
import { ToolError, unless } from '../../core/errors.js';
import { cut, plural, quote } from '../../core/text.js';
import { describe, describeRect, describeWindow, elementLine, shownStates } from '../../perception/describe.js';
import type { Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import { unpack } from '../../perception/pictures.js';
import { takesText } from '../../perception/roles.js';
import { elementData } from '../reply.js';
import * as shape from '../shapes.js';
import { defineTool, type Call } from '../tool.js';
import { PAGE, readCells } from './read-cells.js';

const MORE_STATES = ['collapsed', 'required', 'busy', 'default'];

/** Which part of a thing is read. */
interface Part {
  range?: string;
  formulas?: boolean;
  lines?: string;
  selection?: boolean;
}

export const read = defineTool({
  name: 'read',
  description:
    "Read one element whole: states, value, a document's text, lines or selection, or a table's range. With no target, the window's document. With x, y, width, height, OCR of that region.",
  effect: 'read',
  input: {
    ...shape.target,
    ...shape.region,
    range: shape.name.optional().describe('A1:D20'),
    formulas: shape.flag,
    lines: shape.name.optional().describe('12-20'),
    selection: shape.flag,
    cursor: shape.cursor,
  },
  logged: [...shape.TARGET, ...shape.REGION, 'range', 'lines', 'cursor'],
  async run(args, call): Promise<void> {
    const region = shape.regionOf(args);
    const start = Number(args.cursor ?? 0);
    if ([region, wantsCells(args), args.lines, args.selection].filter(Boolean).length > 1)
      throw new ToolError('invalid_argument', 'Pass only one of a region, range, lines and selection.');
    if (region) return readRegion(call, region, args.image, start);
    if (!hasTarget(args)) return readWindow(call, args, start);
    const suits = wantsCells(args) ? (each: Element): boolean => each.table !== undefined : undefined;
    return readElement(call, await locateElement(call.actor, args, { partial: true, suits }), args, start);
  },
});

const wantsCells = ({ range, formulas }: Part): boolean => range !== undefined || !!formulas;

async function readWindow(call: Call, args: Target & Part, start: number): Promise<void> {
  const look = await call.actor.look(await chooseWindow(call.actor, args.window));
  const range = wantsCells(args);
  const editor = args.lines === undefined ? undefined : textsOf(look)[0];
  const element = range
    ? largest(look, ({ table }) => table)[0]
    : (largest(look, isSheet)[0] ?? editor ?? documentOf(look));
  call.actor.workIn(look.window);
  if (element) return readElement(call, { look, element }, args, start);
  if (args.lines !== undefined || args.selection)
    throw new ToolError('not_found', `${describeWindow(look.window)} has no document. Name a field.`);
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

async function readElement(call: Call, { look, element }: LocatedElement, part: Part, start: number): Promise<void> {
  const { actor, reply } = call;
  reply.data.elements = [elementData(element)];
  actor.attention.shownNames.set(element.mark, element.name);
  actor.workIn(look.window);
  if (part.lines !== undefined || part.selection) return readPart(call, { look, element }, part.lines, start);
  if (wantsCells(part) || element.table) return readCells(call, { look, element }, part, start);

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
  if (page) await tellLeftOut(call, { look, element }, page);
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

/** Some lines of a text, by number, or else what is selected in it. */
async function readPart(
  call: Call,
  { look, element }: LocatedElement,
  lines: string | undefined,
  start: number,
): Promise<void> {
  const { actor, reply } = call;
  if (element.source !== 'accessibility' || element.states.includes('password') || element.table)
    throw new ToolError('unsupported', `${describe(element)} has no text to read a part of.`);
  const ref = { window: look.window, id: element.key };
  const whole = await actor.accessibility.text(ref, 0, lines === undefined ? 1 : PASSAGE_LIMIT);
  reply.line(elementLine({ ...element, value: undefined }));
  if (lines === undefined) {
    if (whole.selected) tellPage(call, whole.selected, start);
    else reply.line('Nothing is selected.');
  } else {
    const span = spanOfLines(whole.text, lines, describe(element));
    const { first } = parseLines(lines);
    const all = whole.text.slice(span.start, span.end).split('\n');
    const wanted = all.map((text, at) => ({ text, line: first + at })).filter(({ line }) => line >= start);
    const more = (left: readonly { line: number }[]): string => {
      reply.data.cursor = String(left[0]!.line);
      return `${plural(left.length, 'more line')}: read with cursor "${reply.data.cursor}"`;
    };
    const shown = wanted.slice(
      0,
      reply.lines(wanted, ({ text, line }) => `${line}: ${quote(text, PAGE / 2)}`, more),
    );
    reply.data.text = shown.map(({ text }) => text).join('\n');
    if (shown.some(({ text }) => text.length > PAGE / 2))
      reply.line('Left out: the end of a long line. Read without lines.');
  }
  await tellLeftOut(call, { look, element }, lines === undefined ? {} : whole);
}

async function tellLeftOut(
  { actor, reply }: Call,
  { look, element }: LocatedElement,
  { leftOut }: { leftOut?: string },
): Promise<void> {
  if (leftOut) reply.line(`Left out: ${leftOut}. Scroll there, and observe.`);
  if (await mayBeWindowed(actor, look, element)) reply.line(`Left out: ${WINDOWED}.`);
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

async function readRegion(call: Call, given: Rect, image: string | undefined, start: number): Promise<void> {
  const { actor } = call;
  const region = screenRegion(actor, given, image);
  const frame =
    image === undefined
      ? (await regionShot(actor, region)).frame
      : await unpack(actor.images.get(actor.client, image).frame, region);
  const lines = await call.services.pixels.readText(frame, actor.deadline);
  call.reply.line(`${plural(lines.length, 'line')} at ${describeRect(frame.bounds)}, by OCR`);
  if (lines[0]?.caveat) call.reply.line(lines[0].caveat);
  tellPage(call, lines.map(({ text }) => text).join('\n'), start);
}
