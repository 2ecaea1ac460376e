import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { center, containsRect } from '../../../native/contract/geometry.js';
import { type AppWindow, eventually, useSession } from './session.js';

const session = useSession();

describe('gtk3-widget-factory', () => {
  let app: AppWindow;
  beforeAll(async () => void (app = await session.launch(['gtk3-widget-factory'], /widget-factory/)));
  afterAll(() => app.quit());

  test('lists what is shown, parents first, inside the window', async () => {
    const nodes = await app.nodes();
    expect(nodes.length).toBeGreaterThan(100);
    expect(new Set(nodes.map(({ id }) => id)).size).toBe(nodes.length);
    expect(nodes.filter((node, index) => node.parent >= index)).toEqual([]);
    expect(nodes.filter(({ role }) => role === 'menuitem')).toEqual([]);
    const buttons = nodes.filter(({ role }) => role === 'button');
    expect(buttons.filter(({ bounds }) => !containsRect(app.window.frame, bounds))).toEqual([]);
    expect(
      buttons
        .filter(({ name }) => name === 'togglebutton')
        .map(({ states }) => states.filter((state) => state !== 'focusable')),
    ).toEqual([
      ['checkable'],
      ['disabled', 'checkable'],
      ['checkable', 'checked'],
      ['disabled', 'checkable', 'checked'],
    ]);
  });

  test('changes each kind of control', async () => {
    const box = await app.find(
      'checkbox',
      'checkbutton',
      ({ states }) => !states.some((state) => /disabled|checked|mixed/.test(state)),
    );
    await app.perform(box, 'toggle');
    await app.becomes(box, 'checked');
    for (const [role, value] of [
      ['slider', '77'],
      ['spinbutton', '12'],
      ['edit', 'Grüße 🙂'],
    ] as const) {
      const node = await app.find(role);
      await app.perform(node, 'set_value', value);
      await app.becomes(node, value);
    }
    const combo = await app.find('combobox', '', ({ value }) => value === 'Left');
    await app.perform(combo, 'select', 'right');
    await app.becomes(combo, 'Right');
    for (const node of [await app.find('tab', 'page 2'), await app.find('cell', 'Otto')]) {
      await app.perform(node, 'select');
      await app.becomes(node, 'selected');
    }
    await app.agreesWithApp();
  });

  test('refuses what it cannot do, and says why', async () => {
    const refusal = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
    await expect(app.perform(await app.find('text', 'Inset'), 'invoke')).rejects.toMatchObject(
      refusal('unsupported', /invoke/),
    );
    const off = await app.find('button', 'togglebutton', ({ states }) => states.includes('disabled'));
    await expect(app.perform(off, 'invoke')).rejects.toMatchObject(refusal('unsupported', /disabled/));
    await expect(app.perform(await app.find('slider'), 'set_value', '101')).rejects.toMatchObject(
      refusal('invalid_argument', /1 to 100/),
    );
    const combo = await app.find('combobox', '', ({ value }) => value === 'Middle');
    await expect(app.perform(combo, 'select', 'Up')).rejects.toMatchObject(refusal('not_found', /"Left", "Middle"/));
  });

  test('joins a drop-down and a context menu to the tree while they are open', async () => {
    await app.perform(await app.find('combobox', '', ({ value }) => value === 'Middle'), 'expand');
    await app.find('menuitem', 'Left', ({ popup }) => popup);
    await session.press('escape');
    await eventually(async () =>
      expect((await app.nodes()).filter(({ popup, role }) => popup || role === 'menuitem')).toEqual([]),
    );
    await session.click(await app.find('edit'), 'right');
    await app.find('menuitem', 'Select All', ({ popup }) => popup);
    await session.press('escape');
  });

  test('knows that a popover covers what lies beneath', async () => {
    const menu = await app.find('button', 'Menu');
    await app.perform(menu, 'invoke');
    await eventually(async () => {
      const entry = await app.find('button', /^About/);
      expect((await session.backend.hitTest(app.window, center(entry.bounds)))?.[0]).toBe(entry.id);
    });
    await app.perform(menu, 'invoke');
  });

  test('finds a row that is scrolled away, and brings it into view', async () => {
    await app.perform(await app.find('radio', 'Page 2'), 'select');
    const row = await app.find('text', /^Row/, ({ states }) => states.includes('offscreen'));
    expect((await app.nodes()).filter(({ name }) => name === 'Inset')).toEqual([]);
    await app.perform(row, 'scroll_into_view');
    await app.find('text', row.name, ({ states }) => !states.includes('offscreen'));
  });
});

describe('mousepad', () => {
  let app: AppWindow;
  beforeAll(async () => void (app = await session.launch(['mousepad', '--disable-server'], /mousepad/)));

  test('pages a text full of emoji in UTF-16 units, from any offset', async () => {
    const edit = await app.find('edit');
    const text = 'a🙂🙂 é'.repeat(40);
    await app.perform(edit, 'set_value', text);
    const piece = (start: number) => session.backend.text(app.ref(edit), start, 17);
    for (let at = 0; at < text.length;) {
      const { text: got, end, length } = await piece(at);
      expect([got, length - end]).toEqual([text.slice(at, end), [...text.slice(end)].length]);
      expect(end).toBeGreaterThan(at);
      at = end;
    }
    for (const at of [70, 77, 7]) expect((await piece(at)).text).toBe(text.slice(at, at + 17));
  });

  test('pages, locates and selects a long text', async () => {
    const edit = await app.find('edit');
    const text = `🙂 Needle ${'hay '.repeat(1000)}end`;
    await app.perform(edit, 'set_value', text);
    expect(await app.now(edit)).toMatchObject({
      valueLength: [...text].length,
      value: expect.stringMatching(/^🙂 Needle/),
    });
    expect(await session.backend.text(app.ref(edit), 3, 6)).toMatchObject({ text: 'Needle', end: 9 });
    const [place, ...others] = await session.backend.locateText(app.ref(edit), 'NEEDLE');
    expect([others, containsRect(edit.bounds, place!)]).toEqual([[], true]);
    await app.perform(edit, 'set_value', 'Grüße');
    await session.display.focusWindow(app.window.handle);
    await session.press('ctrl', 'a');
    await eventually(async () => expect((await session.backend.text(app.ref(edit), 0, 9)).selected).toBe('Grüße'));
  });

  test('works the modal dialog that an action opens, with only the rows in view of 2,000', async () => {
    const folder = join(process.env.HOME!, 'many');
    mkdirSync(folder);
    for (let i = 1000; i < 3000; i++) writeFileSync(join(folder, `f${i}`), '');
    await app.perform(await app.find('menuitem', 'File', ({ states }) => states.includes('collapsed')), 'expand');
    await app.perform(await app.find('menuitem', /^Save As/, ({ popup }) => popup), 'invoke');
    const dialog = await session.window(/Save As/);
    await dialog.perform(await dialog.find('cell', 'many'), 'invoke');

    let most = 0;
    const table = await eventually(async () => {
      const nodes = await dialog.nodes();
      most = Math.max(most, nodes.length);
      return (
        nodes.find((node) => node.table?.rows === 2000) ?? Promise.reject(new Error('The folder is not listed yet'))
      );
    });
    await dialog.find('cell', 'f1000');
    expect(Math.max(most, (await dialog.nodes()).length)).toBeLessThan(600);
    const [row] = await session.backend.cells(dialog.ref(table), {
      firstRow: 1500,
      lastRow: 1500,
      firstColumn: 0,
      lastColumn: 0,
    });
    expect(row).toEqual(['f2500']);
    await eventually(async () => {
      await session.wheel(table, 5);
      expect((await dialog.nodes()).filter(({ name }) => name === 'f1000')).toEqual([]);
    });
    await dialog.find('cell', /^f1\d+$/, ({ states }) => !states.includes('offscreen'));

    await dialog.perform(await dialog.find('edit'), 'set_value', 'saved.txt');
    await dialog.perform(await dialog.find('button', 'Save'), 'invoke');
    await eventually(() => expect(readFileSync(join(folder, 'saved.txt'), 'utf8')).toBe('Grüße'));
  });
});

test('gives screen pixels for an app drawn at twice the size', async () => {
  const app = await session.launch(['galculator'], /galculator/, { GDK_SCALE: '2' });
  for (const key of ['7', '*', '6', '=']) await session.click(await app.find('button', key));
  await app.find('edit', /^/, ({ value }) => value === '42');
});

test('gives the end of what a terminal shows', async () => {
  const app = await session.launch(['lxterminal', '--no-remote', '-e', 'sh -c "seq 3000; exec cat"'], /lxterminal/);
  await app.find('terminal', /^/, ({ value }) => value?.endsWith('2999\n3000'));
});
