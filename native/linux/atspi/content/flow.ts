// Writer's body as a chain of pieces. A piece is a paragraph, or the part of one that lies on one page.
import type { Span } from '../../../contract/accessibility.js';
import type { App } from '../bus/app.js';
import { Accessible, COORDINATES, Component, pathOf, RELATION, ROLE, Text } from '../bus/protocol.js';
import { parseCellName } from './tables.js';

export interface Piece {
  path: string;
  text: string;
  /** The path of the document, or of the table cell that it is in. */
  holder: string | undefined;
  cell?: { row: number; column: number };
  /** Whether its paragraph goes on in the next piece. */
  runsOn: boolean;
  selection?: Span;
}

export type Side = 'before' | 'after';

/** No line is broken straight after a short word with such an end, so no page is. */
const CLOSED = /(^|\n|(^|\s)\S{0,30}[.,:;\d])$/;
const CLOSED_LENGTH = 40;

export async function neighbour(app: App, path: string, side: Side): Promise<string | undefined> {
  const relation = side === 'before' ? RELATION.flowsFrom : RELATION.flowsTo;
  return pathOf((await app.get(path, Accessible.relations))?.find(([kind]) => kind === relation)?.[1][0]);
}

/** The paths on one side of a piece, nearest first, up to and with the first that is `last`. */
export async function follow(app: App, from: string, side: Side, last?: (path: string) => boolean): Promise<string[]> {
  const paths = new Set([from]);
  for (let at = await neighbour(app, from, side); at && !paths.has(at); at = await neighbour(app, at, side)) {
    paths.add(at);
    if (last?.(at)) break;
  }
  return [...paths].slice(1);
}

/** The first of these that the app still has. */
export async function survivor(app: App, paths: string[]): Promise<string | undefined> {
  for (const path of paths) if ((await app.get(path, Accessible.role)) !== undefined) return path;
  return undefined;
}

/** The paths of all the pieces, in order, by way of one of them. */
export async function chainThrough(app: App, path: string): Promise<string[]> {
  const [before, after] = await Promise.all([follow(app, path, 'before'), follow(app, path, 'after')]);
  return [...before.reverse(), path, ...after];
}

/** The first piece of the body that is in view. Headers, footers and frames have roles of their own. */
export async function firstInView(app: App, holder: string): Promise<string | undefined> {
  for (const [, path] of (await app.get(holder, Accessible.children)) ?? []) {
    const role = await app.get(path, Accessible.role);
    if (role === ROLE.paragraph || role === ROLE.heading) return path;
    const inner = (role === ROLE.table || role === ROLE.tableCell) && (await firstInView(app, path));
    if (inner) return inner;
  }
  return undefined;
}

/** Undefined if one of them has gone, as a piece does when it is scrolled out of view. */
export async function readPieces(app: App, document: string, paths: string[]): Promise<Piece[] | undefined> {
  const read = await Promise.all(paths.map((path) => readPiece(app, document, path)));
  const pieces = read.filter((piece) => piece !== undefined);
  if (pieces.length < paths.length) return undefined;
  // Measuring lays a paragraph out, at the cost of another's layout, so every text is read first.
  await Promise.all(pieces.map(async (piece) => (piece.runsOn = await runsOn(app, piece))));
  return pieces;
}

async function readPiece(app: App, document: string, path: string): Promise<Piece | undefined> {
  const calls = [Text.whole, Accessible.parent, Text.selections, Text.caret] as const;
  const [text, parent, selections, caret = -1] = await app.ask(path, calls);
  if (text === undefined) return undefined;
  const holder = pathOf(parent);
  const name = holder && holder !== document ? await app.get(holder, Accessible.name) : undefined;
  const [from = caret, to = caret] = (selections ? await app.get(path, Text.selection(0)) : undefined) ?? [];
  const selection = from < 0 ? undefined : { start: Math.min(from, to), end: Math.max(from, to) };
  return { path, text, holder, cell: parseCellName(name ?? ''), runsOn: false, selection };
}

/** The place behind a piece's last character is on that character's line, unless it is on the next page. */
async function runsOn(app: App, { path, text }: Piece): Promise<boolean> {
  if (CLOSED.test(text.slice(-CLOSED_LENGTH))) return false;
  const boxAt = (offset: number): ReturnType<typeof Text.characterExtents> =>
    Text.characterExtents(offset, COORDINATES.window);
  const [last, behind] = await app.ask(path, [boxAt(text.length - 1), boxAt(text.length)]);
  if (!last || !behind) return false;
  const [[, lastY, , height], [, behindY]] = [last, behind];
  return Math.abs(behindY - lastY) > height;
}

/** Where a piece's first character lies within it. For one whose text is lost, it is where its last one does. */
export async function startOf(app: App, { path }: Piece): Promise<{ x: number; isOnTop: boolean }> {
  const calls = [Text.characterExtents(0, COORDINATES.window), Component.extents(COORDINATES.window)] as const;
  const [[x, y, , height] = [0, 0, 0, 0], [left, top] = [0, 0]] = await app.ask(path, calls);
  return { x: x - left, isOnTop: y - top < height };
}

/** What stands between two pieces in the body's text: a row's cells have tabs. */
export function gapBetween(former: Piece, next: Piece): string {
  if (former.runsOn) return '';
  const isBeside = former.cell && next.cell?.row === former.cell.row && next.cell.column > former.cell.column;
  return isBeside ? '\t' : '\n';
}
