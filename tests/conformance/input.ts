import assert from 'node:assert/strict';
import { center } from '../../native/contract/geometry.js';
import { becomes, chord, click, waitFor, whileCovered, withEditor } from './driving.js';
import type { Check } from './fixture.js';

const UNICODE = 'Grüße 你好 🙂 É Привет\n\t<a href="x">{~^`|\\}';

export const INPUT_CHECKS: Check[] = [
  {
    name: 'types any Unicode',
    run: withEditor('', async (editor) => {
      await editor.send({ type: 'text', text: UNICODE });
      await editor.holds(UNICODE);
    }),
  },
  {
    name: 'types exactly with Caps Lock on',
    run: withEditor('', async (editor) => {
      await editor.send(chord('capslock'));
      try {
        await editor.send({ type: 'text', text: 'MiXed Case ü' });
      } finally {
        await editor.send(chord('capslock'));
      }
      await editor.holds('MiXed Case ü');
    }),
  },
  {
    name: 'presses named keys, characters and chords',
    run: withEditor('one', async (editor) => {
      await editor.send(chord('end'), chord('backspace'), chord('!'), chord('enter'), chord('T'), chord('shift', 'w'));
      await editor.send(chord('o'), chord('ctrl', 'home'), chord('delete'), chord('numpadadd'));
      await editor.holds('+n!\nTWo');
    }),
  },
  {
    name: 'holds a key across calls until it is released',
    run: withEditor('', async (editor, _, { desktop }) => {
      await editor.send({ type: 'key', key: 'shift', down: true });
      await editor.send(chord('a'));
      await desktop.releaseInput();
      await editor.send(chord('b'), { type: 'key', key: 'ctrl', down: false });
      await editor.holds('Ab');
    }),
  },
  {
    name: 'moves the pointer and clicks',
    run: withEditor('first', async (editor, display) => {
      const point = center(editor.window.bounds);
      await editor.send(chord('ctrl', 'home'), click(point));
      assert.deepEqual(await display.pointer(), point);
      await editor.send({ type: 'text', text: ' last' });
      await editor.holds('first last');
    }),
  },
  {
    name: 'turns the wheel',
    run: withEditor(Array.from({ length: 300 }, (_, line) => `line ${line}`).join('\n'), async (editor, display) => {
      const point = center(editor.window.bounds);
      const lineUnderPointer = async () => {
        await display.writeClipboard('');
        await editor.send(click(point), chord('end'), chord('shift', 'home'), chord('ctrl', 'c'), chord('end'));
        return Number((await waitFor('the line', async () => (await display.readClipboard()).text)).split(' ')[1]);
      };
      const before = await lineUnderPointer();
      const { version } = await display.changes(undefined);
      // Far enough from the last click not to make a double one.
      point.x += 40;
      await editor.send({ type: 'move', ...point }, { type: 'wheel', dx: 0, dy: 5 });
      // A scroll bar may appear beside the text before that glides, and a key press would stop the glide.
      await waitFor('the text to move and come to rest', async () => {
        const moves = (await display.changes(version)).changes.filter(
          ({ rect }) => rect.height > 30 && rect.x < point.x,
        );
        return moves.length > 0 && moves.every(({ ageMs }) => ageMs > 300);
      });
      assert((await lineUnderPointer()) > before);
    }),
  },
  {
    name: 'sends nothing when a guard fails',
    run: withEditor('kept', (editor, display, { fixture }) =>
      whileCovered(display, fixture, editor, async () => {
        const { handle, bounds } = editor.window;
        const events = [...click({ x: bounds.x + 30, y: center(bounds).y }), ...chord('x')];
        assert.equal(await display.input(events, { focus: handle }), 'focus');
        assert.equal(await display.input(events, { under: { point: center(bounds), window: handle } }), 'under');
        assert.equal(await display.focusWindow(handle), true);
        await editor.send(chord('end'), chord('1'));
        await editor.holds('kept1');
      }),
    ),
  },
  {
    name: 'lets go of held keys when a broker is killed',
    run: withEditor('', async (editor, _, { desktop }) => {
      await editor.send({ type: 'key', key: 'shift', down: true });
      const { pids, restarts } = desktop.brokers();
      for (const pid of pids) process.kill(pid, 'SIGKILL');
      await becomes(() => desktop.brokers().restarts > restarts && desktop.held().length === 0, true);
      await editor.send(chord('a'));
      await editor.holds('a');
    }),
  },
];
