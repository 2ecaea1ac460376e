import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import { awaited, base64Of, Refusal, sleep } from './calls.js';
import { clipboardOwner } from './clipboard-owner.js';

const TYPES = { clipboard: Meta.SelectionType.SELECTION_CLIPBOARD, primary: Meta.SelectionType.SELECTION_PRIMARY };
const TEXT = 'text/plain;charset=utf-8';
const SILENCE_MS = 3000;
/** A byte more than Deskhand takes, so that it sees the excess. */
const MAX_BYTES = 128 * 1024 * 1024 + 1;

export const selectionMethods = {
  selectionTypes: (name) => global.display.get_selection().get_mimetypes(TYPES[name]),
  selectionFetches: (name) => (name === 'clipboard' ? clipboardOwner.fetches : null),
  ownsClipboard: () => clipboardOwner.isOwner,

  async fetchSelection(name, type) {
    const selection = global.display.get_selection();
    const stream = Gio.MemoryOutputStream.new_resizable();
    const patience = new Gio.Cancellable();
    sleep(SILENCE_MS).then(() => patience.cancel());
    await awaited(
      (done) => selection.transfer_async(TYPES[name], type, MAX_BYTES, stream, patience, done),
      (result) => selection.transfer_finish(result),
    ).catch((error) => {
      throw patience.is_cancelled()
        ? new Refusal('app_hung', 'The app that holds the clipboard does not answer.')
        : error;
    });
    return base64Of(stream);
  },

  offerSelection(name, entries) {
    const formats = new Map(entries.map(([type, data]) => [type, new GLib.Bytes(GLib.base64_decode(data))]));
    if (name === 'clipboard' && formats.size > 0) return clipboardOwner.offer(formats);
    const selection = global.display.get_selection();
    const [type, bytes] = [...formats].find(([each]) => each === TEXT) ?? [...formats][0] ?? [TEXT, new GLib.Bytes([])];
    // Mutter would bring back the last content of a clipboard that has no owner, so an empty one holds an empty text.
    return selection.set_owner(TYPES[name], Meta.SelectionSourceMemory.new(type, bytes));
  },
};
