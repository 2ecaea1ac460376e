import assert from 'node:assert/strict';
import { center, containsRect } from '../../native/contract/geometry.js';
import { becomes, chord, limit, stillness, waitFor, whileCovered, withEditor } from './driving.js';
import type { Check } from './fixture.js';

export const WINDOW_CHECKS: Check[] = [
  {
    name: 'lists monitors and the paths in use',
    async run(desktop) {
      const display = desktop.display(limit());
      const monitors = await display.monitors();
      assert.equal(monitors.filter(({ primary }) => primary).length, 1);
      for (const { bounds, workArea, scale } of monitors) assert(containsRect(bounds, workArea) && scale > 0);
      assert((await display.paths()).some(({ name }) => name === 'capture'));
    },
  },
  {
    name: 'describes a new window',
    run: withEditor('', async ({ window }, display, { fixture }) => {
      const { app, kind, state, modal, focused, owner } = window;
      assert.deepEqual(
        { app, kind, state, modal, focused, owner },
        { app: fixture.editorApp, kind: 'normal', state: 'normal', modal: false, focused: true, owner: undefined },
      );
      assert(containsRect(window.frame, window.bounds));
      assert.equal(await display.focusedWindow(), window.handle);
      assert.equal(await display.windowAt(center(window.bounds)), window.handle);
      assert.equal(await display.windowAt({ x: center(window.frame).x, y: window.frame.y + 5 }), window.handle);
      assert.equal(await display.responds(window.handle, 20_000), true);
      assert.equal(await display.inputObstacle(window.handle), undefined);
    }),
  },
  {
    name: 'moves, maximizes, minimizes and restores',
    run: withEditor('', async ({ window: { handle }, now }, display) => {
      const bounds = { x: 130, y: 110, width: 610, height: 420 };
      await display.setWindowBounds(handle, bounds);
      await becomes(async () => (await now())?.bounds, bounds);
      for (const state of ['maximized', 'normal', 'minimized'] as const) {
        await display.setWindowState(handle, state);
        await becomes(async () => (await now())?.state, state);
        // Wine reports a state before X has it, and takes X's late echo of an earlier one for a new order.
        await stillness(display);
      }
      assert.notEqual(await display.windowAt(center(bounds)), handle);
      assert.equal(await display.focusWindow(handle), true);
      await becomes(async () => (await now())?.bounds, bounds);
    }),
  },
  {
    name: 'keeps the stacking order, and raises on focus',
    run: withEditor('', (editor, display, { fixture }) =>
      whileCovered(display, fixture, editor, async (cover) => {
        const [below, above] = [editor.window.handle, cover.window.handle];
        const order = async () =>
          (await display.windows()).map(({ handle }) => handle).filter((each) => [below, above].includes(each));
        assert.deepEqual(await order(), [above, below]);
        assert.equal(await display.focusWindow(below), true);
        assert.equal(await display.focusedWindow(), below);
        await becomes(order, [below, above]);
        assert.equal(await display.windowAt(center(editor.window.bounds)), below);
      }),
    ),
  },
  {
    name: 'lists a dialog with its owner',
    run: withEditor('', async (editor, display, { fixture }) => {
      await editor.send(chord(...fixture.openDialogKeys));
      const dialog = await waitFor('the dialog', async () =>
        (await display.windows()).find(({ kind, focused }) => kind === 'dialog' && focused),
      );
      assert.deepEqual([dialog.owner, dialog.modal, dialog.pid], [editor.window.handle, true, editor.window.pid]);
      await display.closeWindow(dialog.handle);
      await becomes(() => display.focusedWindow(), editor.window.handle);
    }),
  },
  {
    name: 'lists a menu with its owner',
    run: withEditor('', async (editor, display, { fixture }) => {
      const openMenu = async () => (await display.windows()).find(({ kind }) => kind === 'menu');
      await editor.send(chord(...fixture.openMenuKeys));
      const menu = await waitFor('the menu', openMenu);
      assert.deepEqual([menu.owner, menu.focused], [editor.window.handle, false]);
      await becomes(() => display.windowAt(center(menu.bounds)), menu.handle);
      await editor.send(chord('escape'));
      await becomes(openMenu, undefined);
    }),
  },
  {
    name: 'closes a window, and calls it stale after',
    run: withEditor('', async ({ window: { handle }, now }, display) => {
      await display.closeWindow(handle);
      await becomes(now, undefined);
      await assert.rejects(display.closeWindow(handle), { code: 'stale' });
      await assert.rejects(display.setWindowState(handle, 'maximized'), { code: 'stale' });
    }),
  },
  {
    name: 'never forces a window with unsaved work',
    run: withEditor('', async (editor, display) => {
      // One key, because Windows lets the request to close overtake later ones, which would then answer the question.
      await editor.send({ type: 'text', text: 'a' });
      await waitFor('the title to show the change', async () => (await editor.now())?.title !== editor.window.title);
      await display.closeWindow(editor.window.handle);
      await waitFor('the question', async () =>
        (await display.windows()).some(({ owner }) => owner === editor.window.handle),
      );
      assert(await editor.now());
    }),
  },
  {
    name: 'leaves an excluded window out of lists and hit-tests',
    run: withEditor('', (editor, display, { fixture }) =>
      whileCovered(display, fixture, editor, async (cover) => {
        try {
          await display.excludeWindows([cover.window.handle]);
          assert.equal(await cover.now(), undefined);
          assert.equal(await display.windowAt(center(editor.window.bounds)), editor.window.handle);
        } finally {
          await display.excludeWindows([]);
        }
        assert(await cover.now());
      }),
    ),
  },
];
