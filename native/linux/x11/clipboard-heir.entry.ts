// Holds a person's clipboard after the broker has gone, until something else is copied or the display closes.
import type { SavedClipboard } from '../../contract/display.js';

const STAY_ALIVE_MS = 2 ** 30;
const end = (): never => process.exit(0);

async function hold(content: SavedClipboard): Promise<void> {
  const [{ Clipboard }, { Connection }] = await Promise.all([import('./clipboard.js'), import('./xcb/connection.js')]);
  new Clipboard(new Connection(process.env.DISPLAY, end), 'CLIPBOARD', (held) => held ?? end()).recover(content);
}

process.once('message', (content: SavedClipboard) => {
  // The connection does not keep a process alive.
  setInterval(() => undefined, STAY_ALIVE_MS);
  hold(content).catch(end);
});
