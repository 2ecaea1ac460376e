import type { DisplayBackend, SavedClipboard, Selection } from '../../contract/display.js';
import { bequeath } from '../x11/clipboard-heir.js';
import { SECRET_TARGET } from '../x11/clipboard.js';
import { MAX_CLIPBOARD_BYTES, tooLarge } from '../x11/selection-reader.js';
import type { Formats, Selections } from './compositor.js';

/** Best first. */
const TEXT_TYPES = ['text/plain;charset=utf-8', 'UTF8_STRING', 'text/plain'];
const IMAGE_TYPES = ['image/png', 'image/jpeg'];
/** Xwayland passes on targets that are commands or that describe the selection. */
const NOT_CONTENT = /^(TARGETS|TIMESTAMP|MULTIPLE|SAVE_TARGETS|DELETE|INSERT_\w+)$/;

type Clipboard = Pick<
  DisplayBackend,
  `${'read' | 'write' | 'save' | 'restore' | 'owns'}Clipboard` | 'clipboardFetches'
>;
export type Offered = Partial<Record<Selection, SavedClipboard>>;

export const toSaved = (formats: Formats): SavedClipboard => [...formats].map(([format, data]) => ({ format, data }));
const toFormats = (saved: SavedClipboard): Formats => new Map(saved.map(({ format, data }) => [format, data]));

/** `leave` hands on what would be lost with this broker. */
export function clipboardOver(selections: Selections): Clipboard & { leave: () => Promise<void> } {
  /** What was last written for an agent. Anything else that is held is the person's, and was only put back. */
  let written: Formats | undefined;
  return {
    async readClipboard(selection = 'clipboard') {
      const types = await selections.types(selection);
      if (types.includes(SECRET_TARGET)) return { secret: true };
      const first = async (wanted: string[]): Promise<Uint8Array | undefined> => {
        const type = wanted.find((each) => types.includes(each));
        return type === undefined ? undefined : selections.fetch(selection, type);
      };
      const [text, image] = [await first(TEXT_TYPES), await first(IMAGE_TYPES)];
      // A secret may have been copied between the two requests.
      if ((await selections.types(selection)).includes(SECRET_TARGET)) return { secret: true };
      return { ...(text && { text: Buffer.from(text).toString() }), ...(image && { image }) };
    },
    writeClipboard(text, selection = 'clipboard') {
      const data = Buffer.from(text);
      const formats = new Map(TEXT_TYPES.map((type) => [type, data]));
      if (selection === 'clipboard') written = formats;
      return selections.offer(selection, formats);
    },
    async saveClipboard(selection = 'clipboard') {
      const formats: Formats = new Map();
      let bytes = 0;
      for (const type of new Set(await selections.types(selection))) {
        if (NOT_CONTENT.test(type)) continue;
        const data = await selections.fetch(selection, type);
        // Apps offer the same bytes under many names.
        const twin = [...formats.values()].find((other) => Buffer.compare(other, data) === 0);
        if (!twin && (bytes += data.length) > MAX_CLIPBOARD_BYTES) throw tooLarge();
        formats.set(type, twin ?? data);
      }
      return toSaved(formats);
    },
    restoreClipboard: (saved, selection = 'clipboard') => selections.offer(selection, toFormats(saved)),
    clipboardFetches: (selection = 'clipboard') => selections.fetches(selection),
    ownsClipboard: () => selections.owns(),
    async leave() {
      const held = await selections.held?.('clipboard');
      // A password manager empties the clipboard after a while only if it still owns it.
      if (!held || held === written || held.has(SECRET_TARGET)) return;
      await selections.offer('clipboard', new Map());
      await bequeath(toSaved(held));
    },
  };
}

/** What a dead broker offered went with it. Something copied since then is newer, and stays. */
export async function offerAgain(selections: Selections, offered: Offered): Promise<void> {
  for (const selection of ['clipboard', 'primary'] as const) {
    const saved = offered[selection];
    if (saved && (await selections.types(selection)).length === 0) await selections.offer(selection, toFormats(saved));
  }
}
