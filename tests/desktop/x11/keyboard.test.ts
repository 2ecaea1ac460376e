import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { Core, Xkb } from '../../../native/linux/x11/xcb/protocol.js';
import { becomes, chord, openApp, openEditor, type App } from '../../conformance/driving.js';
import { Rig } from './rig.js';

const rig = new Rig();

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
/** More distinct characters than a keymap has spare keys for, several times over. */
const HAN = String.fromCodePoint(...Array.from({ length: 120 }, (_, index) => 0x4e00 + 7 * index));
const TEXT = `Grüße 你好 🙂 É ß aa!! Привет Ёж 👩‍💻 e\u0301 € ${ASCII}${HAN}`;
const LAYOUTS = [
  { layout: 'us', capsLock: false },
  { layout: 'de', capsLock: true },
  { layout: 'fr', capsLock: false },
  { layout: 'ru', capsLock: true },
  { layout: 'us,ru', capsLock: false, group: 1 },
];
const CORE_KEYBOARD = 0x100;
const CAPS_LOCK = 2;
const LockState = { ...Xkb.LatchLockState, layout: 'SBBBB______' };

function setKeyboard({ layout = 'us', capsLock = false, group = 0 }): void {
  rig.run('setxkbmap', layout);
  rig.x.call(Xkb.UseExtension, 1, 0);
  rig.x.send(LockState, CORE_KEYBOARD, CAPS_LOCK, capsLock ? CAPS_LOCK : 0, 1, group);
  rig.x.sync();
}

const keyboardState = () => ({
  keymap: rig.run('xkbcomp', rig.env.DISPLAY!, '-'),
  locks: rig.x.call(Xkb.GetState, CORE_KEYBOARD),
  down: rig.x.call(Core.QueryKeymap)!.down.some(Boolean),
});

/** An app whose whole text can be replaced, and then read from the app itself. */
type Target = { app: App; replace(text: string): Promise<void> };

async function editorTarget(editor = rig.fixture.editor): Promise<Target> {
  const app = await openEditor(rig.display, { folder: rig.fixture.folder, editor }, 'old');
  return {
    app,
    async replace(text) {
      await app.send(chord('ctrl', 'a'), { type: 'text', text: `${text}\n` });
      await app.holds(`${text}\n`);
    },
  };
}

const TARGETS: Record<string, () => Promise<Target>> = {
  GTK: editorTarget,
  Qt: () => editorTarget((file) => ({ command: 'featherpad', args: ['--standalone', file] })),

  async xterm() {
    const file = join(rig.fixture.folder, 'typed.txt');
    writeFileSync(file, '');
    const app = await openApp(rig.display, { command: 'xterm', args: ['-e', 'tee', file] });
    return {
      app,
      async replace(text) {
        await app.send({ type: 'text', text: 'erased' }, chord('ctrl', 'u'), { type: 'text', text: `${text}\n` });
        await becomes(() => readFileSync(file, 'utf8').split('\n').at(-2), text);
      },
    };
  },

  async Chromium() {
    const page = `<!doctype html><textarea id="field" autofocus onfocus="document.title = 'ready'"></textarea><script>
      onkeydown = (event) => {
        if (!event.ctrlKey || event.key !== 's' || event.code !== 'KeyS') return;
        event.preventDefault();
        fetch('/', { method: 'POST', body: field.value });
      }</script>`;
    let saved = '';
    const server = createServer(async (request, response) => {
      if (request.method === 'POST') saved = await readAll(request);
      response.setHeader('content-type', 'text/html').end(page);
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const args = [
      ...(process.getuid!() === 0 ? ['--no-sandbox'] : []),
      ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run'],
      '--password-store=basic',
      ...['--disable-quic', '--disable-gpu', `--app=http://127.0.0.1:${(server.address() as AddressInfo).port}/`],
    ];
    const app = await openApp(rig.display, { command: 'chromium', args }, ({ title }) => title === 'ready');
    return {
      app,
      async replace(text) {
        await app.send(chord('ctrl', 'a'), { type: 'text', text }, chord('ctrl', 's'));
        await becomes(() => saved, text);
      },
    };
  },
};

afterEach(() => setKeyboard({}));

test.each(Object.keys(TARGETS))('typing and shortcuts are exact in %s under every layout', async (name) => {
  const { app, replace } = await TARGETS[name]!();
  onTestFinished(() => app.end());
  for (const keyboard of LAYOUTS) {
    setKeyboard(keyboard);
    const before = keyboardState();
    await replace(`${keyboard.layout} ${TEXT}.`);
    await becomes(keyboardState, before);
  }
});

describe('in an editor', () => {
  async function editor() {
    const opened = await openEditor(rig.display, rig.fixture);
    onTestFinished(() => opened.end());
    return opened;
  }

  test('a thousand characters arrive from one burst', async () => {
    const app = await editor();
    const text = ASCII.repeat(11).slice(0, 1000);
    await app.send({ type: 'text', text });
    await app.holds(text);
  });

  test('a character that no key types is refused before anything is sent', async () => {
    const app = await editor();
    for (const text of ['a\u0007b', 'half \ud83d']) {
      await expect(app.send(chord('x'), { type: 'text', text })).rejects.toMatchObject({ code: 'invalid_argument' });
    }
    await expect(app.send(chord('nosuchkey'))).rejects.toThrow(/nosuchkey/);
    await app.send({ type: 'text', text: 'one\r\ntwo' });
    await app.holds('one\ntwo');
  });

  test('an app that reads its keys late still gets the right characters', async () => {
    const app = await editor();
    const before = keyboardState();
    process.kill(app.window.pid, 'SIGSTOP');
    await app.send({ type: 'text', text: '你好 🙂' });
    expect(keyboardState()).not.toEqual(before);
    process.kill(app.window.pid, 'SIGCONT');
    await app.holds('你好 🙂');
    await becomes(keyboardState, before);
  });

  test('a stopped app does not keep others from being typed in', async () => {
    const stopped = await editor();
    process.kill(stopped.window.pid, 'SIGSTOP');
    await stopped.send({ type: 'text', text: '你' });
    const other = await editor();
    await other.send({ type: 'text', text: HAN });
    await other.holds(HAN);
  });

  test('the keymap and Caps Lock are put right after a broker is killed in mid-text', async () => {
    const app = await editor();
    setKeyboard({ layout: 'ru', capsLock: true });
    const before = keyboardState();
    process.kill(app.window.pid, 'SIGSTOP');
    const typing = expect(app.send({ type: 'text', text: HAN })).rejects.toMatchObject({ code: 'unknown_outcome' });
    await becomes(() => keyboardState().keymap !== before.keymap, true);
    expect(keyboardState().locks).not.toEqual(before.locks);
    await rig.killBrokers();
    await typing;
    await becomes(keyboardState, before);
  });
});
