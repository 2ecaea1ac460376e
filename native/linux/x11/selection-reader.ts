import { DesktopError } from '../../contract/errors.js';
import type { Connection } from './xcb/connection.js';
import { createMailbox, serverTime, type Value } from './xcb/properties.js';
import { Core, NONE } from './xcb/protocol.js';

export const MAX_CLIPBOARD_BYTES = 128 * 1024 * 1024;
const ANSWER_TIMEOUT_MS = 5000;
const DELETE = 1;

export function tooLarge(): DesktopError {
  return new DesktopError('unsupported', `The clipboard holds more than ${MAX_CLIPBOARD_BYTES / 1024 / 1024} MB.`);
}

/** Asks a selection's owner for one format. Undefined when it refuses, or there is no owner. */
export async function readSelection(
  x: Connection,
  selection: string,
  target: string,
  signal?: AbortSignal,
): Promise<Value | undefined> {
  // A window for each request, so that a late answer to an earlier one cannot be taken for this one's.
  const window = createMailbox(x);
  const property = x.atom('_DESKHAND_SELECTION');
  let answer: number | undefined;
  let written = false;
  const stops = [
    x.on(Core.SelectionNotify, (event) => {
      if (event.requestor === window) answer = event.property;
    }),
    x.on(Core.PropertyNotify, (event) => {
      written ||= event.window === window && event.property === property && !event.deleted;
    }),
  ];
  const take = async (ready: () => boolean): Promise<Value | undefined> => {
    if (!(await x.until(ready, ANSWER_TIMEOUT_MS, signal))) {
      throw new DesktopError('app_hung', 'The app that holds the clipboard does not answer.');
    }
    written = false;
    const reply = x.call(Core.GetProperty, DELETE, window, property, NONE, 0, MAX_CLIPBOARD_BYTES / 4 + 1);
    if (reply && reply.data.length > MAX_CLIPBOARD_BYTES) throw tooLarge();
    return reply?.type ? { type: x.atomName(reply.type), bits: reply.bits, data: reply.data } : undefined;
  };

  try {
    x.send(Core.ConvertSelection, window, x.atom(selection), x.atom(target), property, serverTime(x, window));
    const first = await take(() => answer !== undefined);
    if (answer === NONE) return undefined;
    if (first?.type !== 'INCR') return first;

    const pieces: Uint8Array[] = [];
    for (let bytes = 0; bytes <= MAX_CLIPBOARD_BYTES;) {
      const piece = await take(() => written);
      if (piece?.data.length === 0) return { ...piece, data: Buffer.concat(pieces) };
      if (piece) pieces.push(piece.data);
      bytes += piece?.data.length ?? 0;
    }
    throw tooLarge();
  } finally {
    for (const stop of stops) stop();
    x.send(Core.DestroyWindow, window);
  }
}
