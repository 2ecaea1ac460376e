import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import message from 'dbus-native/lib/message.js';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../../native/linux/atspi/bus/connection.js';
import { Peer } from '../../../native/linux/atspi/bus/peer.js';
import {
  decode,
  encode,
  encodedLength,
  messageLength,
  method,
  valuesOf,
} from '../../../native/linux/atspi/bus/wire.js';

const SEEDED = { seed: 7, numRuns: 200 };
const path = fc.stringMatching(/^(\/[a-z0-9_]{1,9}){1,5}$/);
const text = fc.string({ unit: 'grapheme' }).filter((value) => !value.includes('\0'));

describe('framing, against dbus-native', () => {
  test('a call reads back as it was meant', () => {
    const member = fc.stringMatching(/^[A-Z][a-z]{0,12}$/);
    fc.assert(
      fc.property(path, member, fc.nat(), text, (path, member, name, value) => {
        const call = method<[], [string, number]>('a.b', member, 'si')(value, -1);
        const out = Buffer.alloc(3 + encodedLength(`:1.${name}`, path, call));
        encode(out, 3, 9, `:1.${name}`, path, call);
        expect(messageLength(out, 3)).toBe(out.length - 3);
        const expected = { serial: 9, path, member, interface: 'a.b', destination: `:1.${name}`, body: [value, -1] };
        expect(message.unmarshall(out.subarray(3))).toMatchObject(expected);
      }),
      SEEDED,
    );
  });

  test('a signal is read wherever it starts', () => {
    fc.assert(
      fc.property(path, text, fc.nat(9), (path, value, at) => {
        const sent = { type: 4, serial: 1, path, interface: 'a.b', member: 'M', sender: ':1.2', signature: 'sd' };
        const signal = decode(Buffer.concat([Buffer.alloc(at), message.marshall({ ...sent, body: [value, 0.5] })]), at);
        expect([signal.path, signal.member, signal.sender, valuesOf(signal)]).toEqual([
          path,
          'M',
          ':1.2',
          [value, 0.5],
        ]);
      }),
      SEEDED,
    );
  });
});

describe.runIf(process.platform === 'linux')('a real bus', () => {
  const DAEMON = 'org.freedesktop.DBus';

  test.each(['path', 'abstract'])(
    'answers thousands of calls on a %s socket, and fails them when it dies',
    async (kind) => {
      const folder = mkdtempSync(join(tmpdir(), 'deskhand-bus-'));
      const daemon = spawn('dbus-daemon', ['--session', '--print-address', `--address=unix:${kind}=${folder}/bus`]);
      onTestFinished(() => void (daemon.kill(), rmSync(folder, { recursive: true })));
      const connection = new Connection(String((await once(daemon.stdout, 'data'))[0]).trim());
      const peer = new Peer(DAEMON, 'The bus');
      const [name, missing] = await peer.ask(connection, '/', [
        method<string>(DAEMON, 'Hello')(),
        method(DAEMON, 'Nothing')(),
      ]);
      expect(missing).toBeUndefined();
      const owned = method<boolean, [string]>(DAEMON, 'NameHasOwner', 's');
      const calls = Array.from({ length: 3000 }, (_, i) => owned(i % 2 ? name! : `a.b${i}`));
      expect(await peer.ask(connection, '/', calls)).toEqual(calls.map((_, i) => i % 2 === 1));
      daemon.kill('SIGKILL');
      await once(daemon, 'exit');
      await expect(peer.ask(connection, '/', calls)).rejects.toMatchObject({ code: 'stale' });
    },
  );

  test('an address that would leave the machine is refused', () => {
    expect(() => new Connection('tcp:host=127.0.0.1,port=1')).toThrow(/no Unix socket/);
  });
});
