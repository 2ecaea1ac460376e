// A Writer document's body as one text, which can be read and selected in wherever the view is.
import type { Passage, Span } from '../../../contract/accessibility.js';
import { DesktopError } from '../../../contract/errors.js';
import type { LiveNode } from '../acting/live-node.js';
import type { App } from '../bus/app.js';
import { Component, Text } from '../bus/protocol.js';
import type { Item } from '../cache/item.js';
import { firstInView, follow, gapBetween, type Piece, readPieces, startOf } from './flow.js';
import { Sweep } from './sweep.js';

/** How many pieces on either side of an edit are read again. */
const MARGIN = 2;
/** A piece dies when it leaves the view, so a walk may have to start again. */
const WALKS = 3;

const bodies = new WeakMap<Item, Body>();
const heard = new WeakMap<App, { events: number }>();

function eventsOf(app: App): { events: number } {
  const known = heard.get(app);
  if (known) return known;
  const count = { events: 0 };
  app.listeners.add(() => count.events++);
  heard.set(app, count);
  return count;
}

export class Body {
  text = '';
  private pieces: Piece[] = [];
  /** Where each piece starts in the text. */
  private starts: number[] = [];
  /** How many events the app had sent when all was last read. */
  private readAt = -1;
  /** The pieces that are known to be empty, and not lost. */
  private blanks = new Set<string>();
  private turn: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly app: App,
    private readonly path: string,
  ) {}

  static of(app: App, document: Item): Body {
    return bodies.get(document) ?? bodies.set(document, new Body(app, document.path)).get(document)!;
  }

  /** Undefined unless the app gives one unbroken selection, or a caret. */
  get selection(): Span | undefined {
    const spans = this.pieces.flatMap(({ selection }, at) =>
      selection ? { at, start: this.starts[at]! + selection.start, end: this.starts[at]! + selection.end } : [],
    );
    const isUnbroken = spans.every(({ start }, index) => {
      const former = spans[index - 1];
      return !former || /^\s*$/.test(this.text.slice(former.end, start));
    });
    return spans.length > 0 && isUnbroken ? { start: spans[0]!.start, end: spans.at(-1)!.end } : undefined;
  }

  get passage(): Passage {
    return { scope: 'whole', text: this.text, selection: this.selection, before: '', after: '' };
  }

  /** Reads all of it, or only what is `near` a span of the last reading. False when none of it can be reached. */
  read(signal: AbortSignal, near?: Span): Promise<boolean> {
    const work = this.turn.then(async () => (near && (await this.readNear(near))) || this.readAll(signal));
    this.turn = work.catch(() => undefined);
    return work;
  }

  /** Whether the app has told of no change since all was read. */
  async isCurrent(): Promise<boolean> {
    await this.app.catchUp();
    return this.readAt === eventsOf(this.app).events;
  }

  /** Selects as much of a span of the last reading as lies in its first piece, which is all that Writer offers. */
  async select({ command }: LiveNode, { start, end }: Span): Promise<boolean> {
    const at = this.indexAt(start);
    const piece = this.pieces[at];
    if (!piece || (await this.app.get(piece.path, Text.whole)) !== piece.text)
      throw new DesktopError('stale', 'The document has changed. Call again.');
    const last = this.pieces[this.indexAt(end)]!;
    // A selection that leaves a cell takes whole cells.
    if (piece.holder !== last.holder && (piece.cell || last.cell)) return false;
    const [from, to] = [start - this.starts[at]!, Math.min(end - this.starts[at]!, piece.text.length)];
    await command(piece.path, Component.focus);
    // Unlike a caret, an empty selection also ends the one before it.
    const isSelecting = !!(await this.app.get(piece.path, Text.selections));
    const calls = [Text.addSelection(from, to), Text.setSelection(0, from, to)];
    if (isSelecting) calls.reverse();
    return (await command(piece.path, calls[0]!)) || command(piece.path, calls[1]!);
  }

  private indexAt(offset: number): number {
    return this.starts.findLastIndex((start) => start <= offset);
  }

  private async readAll(signal: AbortSignal): Promise<boolean> {
    const { app } = this;
    const count = eventsOf(app);
    await app.catchUp();
    const { events } = count;
    const top = await firstInView(app, this.path);
    let pieces = await this.walk(top ?? (await this.survivor(this.pieces)));
    if (pieces && (await this.hasLost(pieces))) pieces = await this.recover(pieces, top, signal);
    if (!pieces) return false;
    this.keep(pieces);
    this.readAt = events;
    return true;
  }

  private async walk(from: string | undefined): Promise<Piece[] | undefined> {
    const { app } = this;
    for (let [walks, start] = [0, from]; start && walks < WALKS; walks++, start = await firstInView(app, this.path)) {
      const [before, after] = await Promise.all([follow(app, start, 'before'), follow(app, start, 'after')]);
      const pieces = await readPieces(app, this.path, [...before.reverse(), start, ...after]);
      if (pieces) return pieces;
    }
    return undefined;
  }

  /** The first of these that the app still has. */
  private async survivor(pieces: Piece[]): Promise<string | undefined> {
    for (const { path } of pieces) if ((await this.app.get(path, Text.length)) !== undefined) return path;
    return undefined;
  }

  /** An empty piece is taken at its word only if it starts where the text before it does. */
  private async hasLost(pieces: Piece[]): Promise<boolean> {
    let model = pieces.find(({ text }) => text !== '');
    for (const piece of pieces) {
      if (piece.text !== '') model = piece;
      else if (model && !this.blanks.has(piece.path)) {
        const [own, usual] = await Promise.all([startOf(this.app, piece), startOf(this.app, model)]);
        if (own.x !== usual.x || !own.isOnTop) return true;
        this.blanks.add(piece.path);
      }
    }
    return false;
  }

  private async recover(lossy: Piece[], top: string | undefined, signal: AbortSignal): Promise<Piece[] | undefined> {
    const sweep = await Sweep.of(this.app, this.path);
    if (!sweep) return undefined;
    const pieces = await this.walk(await sweep.run(lossy[0]!.path, signal));
    const home = lossy.findIndex(({ path }) => path === top);
    await sweep.restore(pieces?.[home]?.path);
    if (!pieces || signal.aborted) return undefined;
    // The pieces of the last page died as the view left it.
    const settled = await this.walk((await firstInView(this.app, this.path)) ?? (await this.survivor(pieces)));
    if (!settled || settled.some(({ text }, at) => text === '' && pieces[at]?.text)) return pieces;
    this.blanks = new Set(settled.filter(({ text }) => text === '').map(({ path }) => path));
    return settled;
  }

  /** Reads from a paragraph's start before the span to one after it. False if that cannot be done. */
  private async readNear({ start, end }: Span): Promise<boolean> {
    const { app, pieces } = this;
    const opens = (at: number): boolean => !pieces[at - 1]?.runsOn;
    const earlier = pieces.slice(0, Math.max(0, this.indexAt(start) - MARGIN) + 1).filter((_, at) => opens(at));
    const from = await this.survivor(earlier.reverse());
    if (!from) return false;
    const beyond = this.indexAt(end) + MARGIN;
    const later = new Map(pieces.flatMap(({ path }, at) => (at > beyond && opens(at) ? [[path, at] as const] : [])));
    const paths = [from, ...(await follow(app, from, 'after', (path) => later.has(path)))];
    const resumes = later.get(paths.at(-1)!);
    const fresh = await readPieces(app, this.path, resumes === undefined ? paths : paths.slice(0, -1));
    if (!fresh || (await this.hasLost(fresh))) return false;
    const unselected = (part: Piece[]): Piece[] => part.map((piece) => ({ ...piece, selection: undefined }));
    const first = pieces.findIndex(({ path }) => path === from);
    this.keep([...unselected(pieces.slice(0, first)), ...fresh, ...unselected(pieces.slice(resumes ?? Infinity))]);
    this.readAt = -1;
    return true;
  }

  private keep(pieces: Piece[]): void {
    let text = '';
    this.starts = pieces.map((piece, at) => {
      if (at > 0) text += gapBetween(pieces[at - 1]!, piece);
      const start = text.length;
      text += piece.text;
      return start;
    });
    [this.pieces, this.text] = [pieces, text];
  }
}
