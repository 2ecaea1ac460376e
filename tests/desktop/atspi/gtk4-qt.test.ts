import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bottom } from '../../../native/contract/geometry.js';
import { type AppWindow, eventually, useSession } from './session.js';

const session = useSession();

describe('gtk4-widget-factory', () => {
  let app: AppWindow;
  beforeAll(async () => void (app = await session.launch(['gtk4-widget-factory'], /Widget Factory/)));
  afterAll(() => app.quit());

  test('gives places that a click reaches, and no class names', async () => {
    const box = await app.find(
      'checkbox',
      'checkbutton',
      ({ states }) => !states.some((state) => /disabled|checked|mixed/.test(state)),
    );
    await session.click(box);
    await app.becomes(box, 'checked');
    expect((await app.nodes()).filter(({ name }) => /^Gtk/.test(name))).toEqual([]);
  });

  test('never gives a password', async () => {
    const field = await app.find('edit', /^/, ({ states }) => states.includes('password'));
    await app.perform(field, 'set_value', 'hunter2');
    const seen = [
      await app.read({ fresh: true }),
      await app.now(field),
      await session.backend.text(app.ref(field), 0, 99),
    ];
    expect(JSON.stringify(seen)).not.toContain('hunter2');
  });

  test('places a context menu where its window is', async () => {
    const edit = await app.find('edit', '', ({ value, states }) => value === 'entry' && !states.includes('disabled'));
    await session.click(edit, 'right');
    await session.click(await app.find('menuitem', 'Select All', ({ popup }) => popup));
    await eventually(async () => expect((await session.backend.text(app.ref(edit), 0, 9)).selected).toBe('entry'));
  });

  test('drops a page that is no longer shown', async () => {
    await app.perform(await app.find('tab', 'Page 2'), 'select');
    await app.find('menuitem', 'File');
    await eventually(async () => expect((await app.nodes()).filter(({ name }) => name === 'togglebutton')).toEqual([]));
  });
});

describe('featherpad at 150%', () => {
  let app: AppWindow;
  beforeAll(async () => void (app = await session.launch(['featherpad'], /featherpad/, { QT_SCALE_FACTOR: '1.5' })));

  test('sets text, and cuts it between characters', async () => {
    const edit = await app.find('edit');
    await app.perform(edit, 'set_value', 'a 🙂 b');
    expect(await session.backend.text(app.ref(edit), 0, 3)).toMatchObject({ text: 'a ', end: 2 });
    expect((await session.backend.text(app.ref(edit), 2, 99)).text).toBe('🙂 b');
  });

  test('gives places that a click reaches, in a context menu too', async () => {
    const option = await app.find('checkbox', '', ({ hint }) => hint?.startsWith('Regular'));
    await session.click(option);
    await app.becomes(option, 'checked');
    const edit = await app.find('edit');
    await session.click(edit, 'right');
    await session.click(await app.find('menuitem', /^Select All/, ({ popup }) => popup));
    await eventually(async () => expect((await session.backend.text(app.ref(edit), 0, 9)).selected).toBe('a 🙂 b'));
  });

  test('returns from an action that opens a modal dialog, whose rows under the header are out of view', async () => {
    const folder = join(process.env.HOME!, 'many');
    mkdirSync(folder);
    for (let i = 1000; i < 1300; i++) writeFileSync(join(folder, `f${i}`), '');
    await app.perform(await app.find('menuitem', 'File'), 'expand');
    await app.perform(await app.find('menuitem', 'Open', ({ popup }) => popup), 'invoke');
    const dialog = await session.window(/Open file/);
    await dialog.perform(await dialog.find('edit', 'File name:'), 'set_value', `${folder}/`);
    await dialog.perform(await dialog.find('button', 'Open'), 'invoke');
    await session.wheel(await dialog.find('tree', 'Files', ({ table }) => table?.rows === 300), 10);
    await eventually(async () => {
      const nodes = await dialog.nodes();
      const header = nodes.find(({ role }) => role === 'header')!;
      const [first] = nodes.filter(({ name, states }) => /^f1/.test(name) && !states.includes('offscreen'));
      expect([first!.name, first!.bounds.y]).toEqual(['f1030', expect.closeTo(bottom(header.bounds), -0.7)]);
    });
    const combo = await dialog.find('combobox', '', ({ value }) => value?.startsWith('All'));
    await expect(dialog.perform(combo, 'select', 'Text')).rejects.toMatchObject({ code: 'unsupported' });
  });
});
