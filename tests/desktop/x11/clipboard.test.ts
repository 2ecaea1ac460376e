import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SelectionOwner } from '../../../native/linux/x11/selection-owner.js';
import { readSelection } from '../../../native/linux/x11/selection-reader.js';
import { Connection } from '../../../native/linux/x11/xcb/connection.js';
import { createMailbox, eventBytes } from '../../../native/linux/x11/xcb/properties.js';
import { Core, CURRENT_TIME } from '../../../native/linux/x11/xcb/protocol.js';
import { becomes, chord, limit, openApp, openEditor } from '../../conformance/driving.js';
import { openBrokers, Rig } from './rig.js';

const rig = new Rig();

/** Beyond what GTK and Deskhand each send in one piece. */
const LARGE = Array.from({ length: 8000 }, (_, line) => `${line} Grüße 你好 ${'x'.repeat(50)}`).join('\n');

const fetched = async (target: string) => Buffer.from((await readSelection(rig.x, 'CLIPBOARD', target))?.data ?? []);

function otherClient(): Connection {
  const x = new Connection(rig.env.DISPLAY, () => undefined);
  onTestFinished(() => x.close());
  return x;
}

test('a large text goes to an app and comes back', async () => {
  const editor = await openEditor(rig.display, rig.fixture);
  onTestFinished(() => editor.end());
  await rig.display.writeClipboard(LARGE);
  expect(await rig.display.clipboardFetches()).toBe(0);
  await editor.send(chord('ctrl', 'v'));
  await becomes(async () => (await editor.now())?.title.startsWith('*'), true);
  await editor.holds(LARGE);
  expect(await rig.display.clipboardFetches()).toBeGreaterThan(0);

  await rig.display.writeClipboard('other');
  await editor.send(chord('ctrl', 'a'), chord('ctrl', 'c'));
  await becomes(async () => (await rig.display.readClipboard()).text === LARGE, true);
});

test('an image and a private format are read, saved and put back', async () => {
  const [image, secret] = [randomBytes(3_000_000), randomBytes(12)];
  const owner = new SelectionOwner(otherClient(), 'CLIPBOARD', { fetched() {}, lost() {} });
  const formats = [
    ['image/png', { type: 'image/png', bits: 8, data: image }],
    ['application/x-private', { type: 'INTEGER', bits: 32, data: secret }],
  ] as const;
  owner.claim(new Map<string, (typeof formats)[number][1]>(formats));
  const content = await rig.display.readClipboard();
  expect([content.text, image.equals(content.image!)]).toEqual([undefined, true]);

  const saved = await rig.display.saveClipboard();
  await rig.display.writeClipboard('meanwhile');
  expect((await fetched('image/png')).length).toBe(0);
  await rig.display.restoreClipboard(saved);
  expect((await fetched('image/png')).equals(image)).toBe(true);
  expect(await readSelection(rig.x, 'CLIPBOARD', 'application/x-private')).toEqual(formats[1][1]);
});

test('xterm pastes the primary selection, and the clipboard is left alone', async () => {
  const file = join(rig.fixture.folder, 'pasted.txt');
  writeFileSync(file, '');
  const xterm = await openApp(rig.display, { command: 'xterm', args: ['-e', 'tee', file] });
  onTestFinished(() => xterm.end());
  await rig.display.writeClipboard('kept');
  await rig.display.writeClipboard('Grüße 你好\n', 'primary');
  await xterm.send(chord('shift', 'insert'));
  await becomes(() => readFileSync(file, 'utf8'), 'Grüße 你好\n');
  expect([await rig.display.clipboardFetches('primary'), await rig.display.clipboardFetches()]).toEqual([1, 0]);
  expect(String(await fetched('UTF8_STRING'))).toBe('kept');
});

test('an owner that has stopped is an error, not an empty clipboard', async () => {
  const editor = await openEditor(rig.display, rig.fixture, 'copied');
  onTestFinished(() => editor.end());
  await editor.send(chord('ctrl', 'a'), chord('ctrl', 'c'));
  await becomes(async () => (await rig.display.readClipboard()).text, 'copied');
  process.kill(editor.window.pid, 'SIGSTOP');
  await expect(rig.display.saveClipboard()).rejects.toMatchObject({ code: 'app_hung' });
});

test("what Deskhand holds survives a broker's death, and what it has lost does not come back", async () => {
  await rig.display.writeClipboard('survivor');
  await rig.killBrokers();
  expect(String(await fetched('UTF8_STRING'))).toBe('survivor');

  rig.x.send(Core.SetSelectionOwner, 0, rig.x.atom('CLIPBOARD'), CURRENT_TIME);
  rig.x.sync();
  expect(await rig.display.readClipboard()).toEqual({});
  await rig.killBrokers();
  expect(await rig.display.readClipboard()).toEqual({});
});

test('a clipboard manager is given the content on close', async () => {
  const manager = otherClient();
  let kept: string | undefined;
  manager.on(Core.SelectionRequest, async ({ time, requestor, selection, target, property }) => {
    if (manager.atomName(target) === 'SAVE_TARGETS') kept = String(await fetched('UTF8_STRING'));
    const done = eventBytes(Core.SelectionNotify.code, 0, [time, requestor, selection, target, property]);
    manager.send(Core.SendEvent, requestor, 0, done);
  });
  manager.send(Core.SetSelectionOwner, createMailbox(manager), manager.atom('CLIPBOARD_MANAGER'), CURRENT_TIME);
  manager.sync();

  const desktop = await openBrokers(rig.env);
  await desktop.display(limit()).writeClipboard('handed over');
  await desktop.close();
  expect(kept).toBe('handed over');
});
