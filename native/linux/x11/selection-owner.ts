import type { Connection } from './xcb/connection.js';
import {
  createMailbox,
  eventBytes,
  ownerOf,
  selectEvents,
  serverTime,
  setProperty,
  wordValue,
  type Value,
} from './xcb/properties.js';
import { Core, EVENT_MASK, NONE } from './xcb/protocol.js';
import { words, type Decoded } from './xcb/wire.js';

/** A selection's content in each format, by the name of its target. */
export type Offer = Map<string, Value>;

/** Fits in one request. Anything longer goes piece by piece, by the INCR protocol. */
const PIECE_BYTES = 256_000;
const MAX_MULTIPLE_WORDS = 2048;
const BUILT_IN_TARGETS = ['TARGETS', 'TIMESTAMP', 'MULTIPLE'];

/** Holds a selection, which means answering each app that asks for it. */
export class SelectionOwner {
  private readonly window: number;
  private offer: Offer | undefined;
  private since = 0;
  /** What is left to send, by requestor and property. */
  private readonly transfers = new Map<string, Value>();

  constructor(
    private readonly x: Connection,
    private readonly selection: string,
    private readonly listener: { fetched(target: string, requestor: number): void; lost(): void },
  ) {
    this.window = createMailbox(x);
    x.on(Core.SelectionRequest, (request) => this.answer(request));
    x.on(Core.SelectionClear, () => {
      // The event may be older than our latest claim.
      if (!this.offer || this.isOwner()) return;
      this.offer = undefined;
      listener.lost();
    });
    x.on(Core.PropertyNotify, ({ window, property, deleted }) => {
      if (deleted) this.sendNextPiece(window, property);
    });
    x.on(Core.DestroyNotify, ({ window }) => {
      for (const key of this.transfers.keys()) if (key.startsWith(`${window} `)) this.transfers.delete(key);
    });
  }

  /** The selection's content, if it is ours. */
  current(): Offer | undefined {
    this.x.sync();
    return this.offer;
  }

  /** An empty offer empties the selection. Returns whether the server agreed. */
  claim(offer: Offer): boolean {
    this.since = serverTime(this.x, this.window);
    this.x.send(Core.SetSelectionOwner, offer.size > 0 ? this.window : NONE, this.x.atom(this.selection), this.since);
    this.offer = this.isOwner() ? offer : undefined;
    return this.offer !== undefined || offer.size === 0;
  }

  private isOwner(): boolean {
    return ownerOf(this.x, this.selection) === this.window;
  }

  private answer({ time, requestor, selection, target, property }: Decoded<typeof Core.SelectionRequest.fields>): void {
    // The oldest apps name no property, and look under the target's name.
    const into = property || target;
    const given =
      target === this.x.atom('MULTIPLE') ? this.giveEach(requestor, into) : this.give(requestor, target, into);
    const notice = eventBytes(Core.SelectionNotify.code, 0, [time, requestor, selection, target, given ? into : NONE]);
    this.x.send(Core.SendEvent, requestor, 0, notice);
  }

  private giveEach(requestor: number, property: number): boolean {
    const list = this.x.call(Core.GetProperty, 0, requestor, property, NONE, 0, MAX_MULTIPLE_WORDS);
    if (!list) return false;
    const pairs = words(0)(list.data);
    for (let at = 0; at + 1 < pairs.length; at += 2) {
      if (!this.give(requestor, pairs[at]!, pairs[at + 1]!)) pairs[at + 1] = NONE;
    }
    setProperty(this.x, requestor, property, wordValue('ATOM_PAIR', pairs));
    return true;
  }

  private give(requestor: number, target: number, property: number): boolean {
    const name = this.x.atomName(target);
    const value = this.valueOf(name);
    if (!value) return false;
    if (value.data.length <= PIECE_BYTES) {
      setProperty(this.x, requestor, property, value);
    } else {
      selectEvents(this.x, requestor, EVENT_MASK.property | EVENT_MASK.structure);
      this.transfers.set(`${requestor} ${property}`, value);
      setProperty(this.x, requestor, property, wordValue('INCR', [value.data.length]));
    }
    this.listener.fetched(name, requestor);
    return true;
  }

  private valueOf(target: string): Value | undefined {
    if (!this.offer) return undefined;
    if (target === 'TIMESTAMP') return wordValue('INTEGER', [this.since]);
    if (target !== 'TARGETS') return this.offer.get(target);
    const targets = [...BUILT_IN_TARGETS, ...this.offer.keys()].map((name) => this.x.atom(name));
    return wordValue('ATOM', targets);
  }

  /** The requestor asks for each piece by deleting the last. An empty one ends the transfer. */
  private sendNextPiece(requestor: number, property: number): void {
    const key = `${requestor} ${property}`;
    const left = this.transfers.get(key);
    if (!left) return;
    setProperty(this.x, requestor, property, { ...left, data: left.data.subarray(0, PIECE_BYTES) });
    if (left.data.length === 0) this.transfers.delete(key);
    else this.transfers.set(key, { ...left, data: left.data.subarray(PIECE_BYTES) });
  }
}
