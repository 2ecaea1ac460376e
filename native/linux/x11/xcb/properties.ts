import type { Rect } from '../../../contract/geometry.js';
import type { Connection, Pending } from './connection.js';
import { ATTRIBUTE, Core, EVENT_MASK, NONE, WINDOW_CLASS } from './protocol.js';
import { pack, PACKET_BYTES, packWords, words, type Decoded } from './wire.js';

/** A property's or a selection's content. */
export interface Value {
  type: string;
  /** The size of an item: 8, 16 or 32. */
  bits: number;
  data: Uint8Array;
}

const REPLACE = 0;
const COPY_FROM_PARENT = 0;
const MAX_PROPERTY_WORDS = 16_384;

// Each of these queues its request, and returns what waits for the reply. A missing property is empty.

function askProperty(x: Connection, window: number, name: string): Pending<Decoded<typeof Core.GetProperty.reply>> {
  return x.ask(Core.GetProperty, 0, window, x.atom(name), NONE, 0, MAX_PROPERTY_WORDS);
}

export function askWords(x: Connection, window: number, name: string): () => number[] {
  const pending = askProperty(x, window, name);
  return () => words(0)(pending()?.data ?? Buffer.alloc(0));
}

export function askAtoms(x: Connection, window: number, name: string): () => string[] {
  const pending = askWords(x, window, name);
  return () => pending().map((atom) => x.atomName(atom));
}

export function askText(x: Connection, window: number, name: string): () => string {
  const pending = askProperty(x, window, name);
  return () => {
    const reply = pending();
    return reply?.data.toString(reply.type === x.atom('UTF8_STRING') ? 'utf8' : 'latin1') ?? '';
  };
}

export function setProperty(x: Connection, window: number, property: number, { type, bits, data }: Value): void {
  x.send(Core.ChangeProperty, REPLACE, window, property, x.atom(type), bits, (data.length * 8) / bits, data);
}

export function wordValue(type: string, values: readonly number[]): Value {
  return { type, bits: 32, data: packWords(values) };
}

/** The window that holds the selection, or `NONE`. */
export function ownerOf(x: Connection, selection: string): number {
  return x.call(Core.GetSelectionOwner, x.atom(selection))!.owner;
}

export function selectEvents(x: Connection, window: number, mask: number): void {
  x.send(Core.ChangeWindowAttributes, window, ATTRIBUTE.events, mask);
}

/** An unmapped child of the root. The values follow the order of the mask's bits. */
export function createWindow(x: Connection, area: Rect, windowClass: number, mask: number, values: number[]): number {
  const id = x.newId();
  const place = [area.x, area.y, area.width, area.height, 0];
  const [depth, visual] = [COPY_FROM_PARENT, COPY_FROM_PARENT];
  x.send(Core.CreateWindow, depth, id, x.root, ...place, windowClass, visual, mask, packWords(values));
  return id;
}

/** A window that is never shown, to receive properties and events on. */
export function createMailbox(x: Connection): number {
  const area = { x: 0, y: 0, width: 1, height: 1 };
  return createWindow(x, area, WINDOW_CLASS.inputOnly, ATTRIBUTE.events, [EVENT_MASK.property]);
}

/** The server's clock, which it tells only in events. */
export function serverTime(x: Connection, mailbox: number): number {
  let now = 0;
  const stop = x.on(Core.PropertyNotify, ({ window, time }) => {
    if (window === mailbox) now = time;
  });
  setProperty(x, mailbox, x.atom('_DESKHAND_TIME'), wordValue('CARDINAL', []));
  x.sync();
  stop();
  return now;
}

/** The bytes of an event for SendEvent: its code, its detail byte, and then 32-bit fields. */
export function eventBytes(code: number, detail: number, fields: number[]): Buffer {
  const bytes = Buffer.alloc(PACKET_BYTES);
  pack(bytes, 0, 'BB__*', [code, detail, packWords(fields)]);
  return bytes;
}

/** Sends one of the window's WM_PROTOCOLS to its app. */
export function tellApp(x: Connection, window: number, protocol: string, data: number[]): void {
  const fields = [window, x.atom('WM_PROTOCOLS'), x.atom(protocol), ...data];
  x.send(Core.SendEvent, window, 0, eventBytes(Core.ClientMessage.code, 32, fields));
}

export function tellWindowManager(x: Connection, window: number, message: string, data: number[]): void {
  const event = eventBytes(Core.ClientMessage.code, 32, [window, x.atom(message), ...data]);
  x.send(Core.SendEvent, x.root, EVENT_MASK.substructure | EVENT_MASK.substructureRedirect, event);
}
