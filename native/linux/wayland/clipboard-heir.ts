import type { SavedClipboard } from '../../contract/display.js';
import { offerAgain, type Offered } from './clipboard.js';
import { DataControlSelections } from './data-control.js';
import { compositorSocket } from './session.js';
import { Connection } from './wire/connection.js';

/** Offers the content, unless there is newer, and calls `end` once it is no longer the clipboard's. */
export async function inherit(clipboard: SavedClipboard, end: () => void): Promise<void> {
  const wayland = new Connection(compositorSocket(process.env), end);
  await wayland.sync();
  const selections = new DataControlSelections(wayland, { remember: (held) => (held as Offered).clipboard ?? end() });
  await offerAgain(selections, { clipboard });
  if (!(await selections.held('clipboard'))) end();
}
