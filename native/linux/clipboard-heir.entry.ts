// Holds a person's clipboard after the broker has gone, until something else is copied or the display closes.
import { buffer } from 'node:stream/consumers';
import { deserialize } from 'node:v8';
import type { SavedClipboard } from '../contract/display.js';
import { isWaylandSession } from './wayland/session.js';

const STAY_ALIVE_MS = 2 ** 30;
const end = (): never => process.exit(0);

const content = deserialize(await buffer(process.stdin)) as SavedClipboard;
if (isWaylandSession(process.env)) {
  await (await import('./wayland/clipboard-heir.js')).inherit(content, end);
} else {
  const [{ Clipboard }, { Connection }] = [await import('./x11/clipboard.js'), await import('./x11/xcb/connection.js')];
  new Clipboard(new Connection(process.env.DISPLAY, end), 'CLIPBOARD', (held) => held ?? end()).recover(content);
}
// An X connection does not keep a process alive.
setInterval(() => undefined, STAY_ALIVE_MS);
