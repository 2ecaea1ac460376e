// Nothing is put on the session bus, which sandboxed apps reach. The socket lies beside the compositor's own, in a
// folder that only this user can enter and that no sandbox shares.
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import { awaited, Refusal } from './calls.js';
import { Capture } from './capture.js';
import { Input } from './input.js';
import { selectionMethods } from './selections.js';
import { windowMethods } from './windows.js';

const PROTOCOL = 1;
const OWNER_ONLY = 0o600;
const LOCKED = 'The screen is locked.';

/** Returns what stops it. */
export function serve(shell) {
  const path = `${GLib.get_user_runtime_dir()}/${GLib.getenv('WAYLAND_DISPLAY')}.deskhand`;
  const stopped = new Gio.Cancellable();
  const service = new Gio.SocketService();
  GLib.unlink(path);
  service.add_address(Gio.UnixSocketAddress.new(path), Gio.SocketType.STREAM, Gio.SocketProtocol.DEFAULT, null);
  Gio.File.new_for_path(path).set_attribute_uint32('unix::mode', OWNER_ONLY, Gio.FileQueryInfoFlags.NONE, null);
  service.connect('incoming', (_, connection) => {
    converse(connection, shell, stopped).catch((error) => stopped.is_cancelled() || logError(error));
    return true;
  });
  return () => {
    stopped.cancel();
    service.stop();
    service.close();
    GLib.unlink(path);
  };
}

async function converse(connection, shell, stopped) {
  const isLocked = () => shell.main.sessionMode.isLocked;
  const capture = new Capture();
  const input = new Input(shell);
  const methods = {
    protocol: () => PROTOCOL,
    obstacle: () => (isLocked() ? LOCKED : null),
    send: (events) => input.send(events),
    ...windowMethods(shell.main),
    ...selectionMethods,
    changes: (whole) => capture.changes(whole),
  };
  const run = async ({ method, args }) => {
    if (!Object.hasOwn(methods, method)) throw new Refusal('unsupported', `The extension has no ${method}.`);
    const releases = method === 'send' && args[0].every(({ down }) => down === false);
    if (isLocked() && !releases && method !== 'protocol' && method !== 'obstacle') throw new Refusal('denied', LOCKED);
    return methods[method](...args);
  };

  const lines = new Gio.DataInputStream({ base_stream: connection.input_stream });
  const output = connection.output_stream;
  const write = async (answer) => {
    for (let rest = new GLib.Bytes(new TextEncoder().encode(`${JSON.stringify(answer)}\n`)); rest.get_size() > 0;) {
      const written = await awaited(
        (done) => output.write_bytes_async(rest, GLib.PRIORITY_DEFAULT, stopped, done),
        (result) => output.write_bytes_finish(result),
      );
      rest = rest.new_from_bytes(written, rest.get_size() - written);
    }
  };
  let writing = Promise.resolve();
  try {
    for (;;) {
      const [line] = await awaited(
        (done) => lines.read_line_async(GLib.PRIORITY_DEFAULT, stopped, done),
        (result) => lines.read_line_finish_utf8(result),
      );
      if (line === null) return;
      const { id, ...request } = JSON.parse(line);
      run(request)
        .then(
          (value) => ({ id, value }),
          ({ refusal = 'unsupported', message }) => ({ id, error: { code: refusal, message } }),
        )
        // A broker that has gone needs no answer.
        .then((answer) => (writing = writing.then(() => write(answer)).catch(() => connection.socket.close())));
    }
  } finally {
    capture.close();
    await input.close();
    connection.socket.close();
  }
}
