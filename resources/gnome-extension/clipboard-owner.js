// A selection source that an extension can make holds one format. Mutter's remote desktop interface offers many,
// and serves the clipboard for a session that is never started.
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import { awaited } from './calls.js';

const MUTTER = 'org.gnome.Mutter.RemoteDesktop';
const MUTTER_PATH = '/org/gnome/Mutter/RemoteDesktop';
const SESSION = `${MUTTER}.Session`;
const USUAL_TIMEOUT = -1;
const CLOSE_BOTH = Gio.OutputStreamSpliceFlags.CLOSE_SOURCE | Gio.OutputStreamSpliceFlags.CLOSE_TARGET;

function call(path, owner, method, signature, ...values) {
  const bus = Gio.DBus.session;
  const args = signature ? new GLib.Variant(signature, values) : null;
  return awaited(
    (done) => bus.call_with_unix_fd_list(MUTTER, path, owner, method, args, null, 0, USUAL_TIMEOUT, null, null, done),
    (result) => bus.call_with_unix_fd_list_finish(result),
  );
}

class ClipboardOwner {
  constructor() {
    this.session = null;
    this.formats = new Map();
    this.fetches = 0;
    this.isOwner = false;
  }

  async offer(formats) {
    this.session ??= await this.open();
    this.formats = formats;
    this.fetches = 0;
    const options = { 'mime-types': new GLib.Variant('as', [...formats.keys()]) };
    await call(this.session, SESSION, 'SetSelection', '(a{sv})', options).catch((error) => {
      this.session = null;
      throw error;
    });
  }

  async open() {
    const [reply] = await call(MUTTER_PATH, MUTTER, 'CreateSession');
    const [session] = reply.deepUnpack();
    Gio.DBus.session.signal_subscribe(MUTTER, SESSION, 'SelectionTransfer', session, null, 0, (...signal) =>
      this.transfer(session, ...signal.at(-1).deepUnpack()).catch(logError),
    );
    Gio.DBus.session.signal_subscribe(MUTTER, SESSION, 'SelectionOwnerChanged', session, null, 0, (...signal) => {
      this.isOwner = signal.at(-1).recursiveUnpack()[0]['session-is-owner'] === true;
    });
    await call(session, SESSION, 'EnableClipboard', '(a{sv})', {});
    return session;
  }

  async transfer(session, type, serial) {
    this.fetches++;
    const source = Gio.MemoryInputStream.new_from_bytes(this.formats.get(type) ?? new GLib.Bytes([]));
    const [, descriptors] = await call(session, SESSION, 'SelectionWrite', '(u)', serial);
    const pipe = new Gio.UnixOutputStream({ fd: descriptors.steal_fds()[0], close_fd: true });
    await awaited(
      (done) => pipe.splice_async(source, CLOSE_BOTH, GLib.PRIORITY_DEFAULT, null, done),
      (result) => pipe.splice_finish(result),
    );
    await call(session, SESSION, 'SelectionWriteDone', '(ub)', serial, true);
  }
}

export const clipboardOwner = new ClipboardOwner();
