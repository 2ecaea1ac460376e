// A Writer document's body as one text, which can be read and selected in wherever the view is.
import type { Excerpt, Passage, Span } from '../../../contract/accessibility.js';
import { DesktopError } from '../../../contract/errors.js';
import type { LiveNode } from '../acting/live-node.js';
import type { App } from '../bus/app.js';
import { Component, Text } from '../bus/protocol.js';
import type { Item } from '../cache/item.js';
import { Blanks } from './blanks.js';
import { Chain } from './chain.js';
import { chainThrough, firstInView, follow, gapBetween, type Piece, readPieces, survivor } from './flow.js';
import { stretchOver, Sweep } from './sweep.js';
import { View } from './view.js';

/** How many pieces on either side of an edit are read again. */
const MARGIN = 2;
/** A piece dies when it leaves the view, so a walk may have to start again. */
const WALKS = 3;
const SWEEPS = 3;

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
  private turn: Promise<unknown> = Promise.resolve();
  private readonly blanks: Blanks;
  private readonly chain: Chain;
  private readonly view: View;

  private constructor(
    private readonly app: App,
    private readonly path: string,
  ) {
    this.blanks = new Blanks(app);
    this.chain = new Chain(app, path);
    this.view = new View(app, path, this.chain, this.blanks);
  }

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
    return this.inTurn(async () => (near && (await this.readNear(near))) || this.readAll(signal));
  }

  /** Reads only what is in view, which becomes the last reading. Undefined for a body that Writer keeps whole. */
  excerpt({ command }: LiveNode, share?: number): Promise<Excerpt | undefined> {
    const { chain } = this;
    return this.inTurn(async () => {
      if (!(await chain.isLong())) return undefined;
      const goal = share === undefined ? undefined : await chain.at(share);
      if (goal && (await command(goal, Component.focus))) await this.view.mend();
      const pieces = await this.view.read();
      if (!pieces?.length) return undefined;
      this.keep(pieces);
      this.readAt = -1;
      const isFilled = pieces.every(({ text, selection }) => text === '' || selection?.end === text.length);
      return { ...this.passage, isAllSelected: isFilled && (await chain.isAllSelected()) };
    });
  }

  /** Whether something that is in view was misreported, and has been put right. */
  mendView(): Promise<boolean> {
    return this.inTurn(() => this.view.mend());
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

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => undefined);
    return done;
  }

  private indexAt(offset: number): number {
    return this.starts.findLastIndex((start) => start <= offset);
  }

  private async readAll(signal: AbortSignal): Promise<boolean> {
    const { app } = this;
    const count = eventsOf(app);
    await app.catchUp();
    const { events } = count;
    let pieces = await this.walk((await firstInView(app, this.path)) ?? (await survivor(app, this.chain.paths)));
    for (let sweeps = 0; pieces; sweeps++) {
      const lost = await this.blanks.firstLost(pieces);
      if (!lost) break;
      pieces = sweeps < SWEEPS ? await this.recover(pieces, lost, signal) : undefined;
    }
    if (!pieces) return false;
    this.keep(pieces);
    this.chain.paths = pieces.map(({ path }) => path);
    this.readAt = events;
    return true;
  }

  private async walk(from: string | undefined): Promise<Piece[] | undefined> {
    const { app } = this;
    for (let [walks, start] = [0, from]; start && walks < WALKS; walks++, start = await firstInView(app, this.path)) {
      const pieces = await readPieces(app, this.path, await chainThrough(app, start));
      if (pieces) return pieces;
    }
    return undefined;
  }

  /** Sweeps only where pieces are lost, so that a call goes on where one that ran out of time stopped. */
  private async recover(lossy: Piece[], lost: Piece, signal: AbortSignal): Promise<Piece[] | undefined> {
    const { app, blanks } = this;
    const sweep = await Sweep.of(app, this.path);
    if (!sweep) return undefined;
    const paths = lossy.map(({ path }) => path);
    const home = paths.indexOf((await firstInView(app, this.path))!);
    const from = lossy.indexOf(lost);
    const to = lossy.indexOf((await blanks.firstLost(lossy.slice(from).reverse())) ?? lost);
    const [first, last] = stretchOver(lossy, home, from, to);
    const reached = await sweep.run(paths, first, last, signal);
    const nearest = [...paths.keys()].sort((a, b) => Math.abs(a - home) - Math.abs(b - home));
    const near = await survivor(
      app,
      nearest.map((at) => paths[at]!),
    );
    await sweep.restore(near);
    if (signal.aborted) return void blanks.trust(paths.slice(first, reached));
    const pieces = await this.walk((await firstInView(app, this.path)) ?? near);
    const stillBlank = pieces?.filter(({ text }, at) => text === '' && lossy[at]?.text === '') ?? [];
    blanks.trust(stillBlank.map(({ path }) => path));
    return pieces;
  }

  /** Reads from a paragraph's start before the span to one after it. False if that cannot be done. */
  private async readNear({ start, end }: Span): Promise<boolean> {
    const { app, pieces } = this;
    const opens = (at: number): boolean => !pieces[at - 1]?.runsOn;
    const earlier = pieces.slice(0, Math.max(0, this.indexAt(start) - MARGIN) + 1).filter((_, at) => opens(at));
    const from = await survivor(
      app,
      earlier.reverse().map(({ path }) => path),
    );
    if (!from) return false;
    const beyond = this.indexAt(end) + MARGIN;
    const later = new Map(pieces.flatMap(({ path }, at) => (at > beyond && opens(at) ? [[path, at] as const] : [])));
    const paths = [from, ...(await follow(app, from, 'after', (path) => later.has(path)))];
    const resumes = later.get(paths.at(-1)!);
    const fresh = await readPieces(app, this.path, resumes === undefined ? paths : paths.slice(0, -1));
    if (!fresh || (await this.blanks.firstLost(fresh))) return false;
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
