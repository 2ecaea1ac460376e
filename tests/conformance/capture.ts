import assert from 'node:assert/strict';
import { center, enclose, inflate, overlaps } from '../../native/contract/geometry.js';
import { limit, samePixels, waitFor, whileCovered, withEditor } from './driving.js';
import type { Check } from './fixture.js';

/** Lines that fill the editor, so that a blank capture cannot pass for its picture. */
const PAGE = 'The quick brown fox jumps over the lazy dog.\n'.repeat(15);
const colours = (rgba: Uint8Array): number => new Set(new Uint32Array(Uint8Array.from(rgba).buffer)).size;

export const CAPTURE_CHECKS: Check[] = [
  {
    name: 'clips a capture to the desktop',
    async run(desktop) {
      const display = desktop.display(limit());
      const whole = enclose((await display.monitors()).map(({ bounds }) => bounds));
      const { bounds, rgba } = await display.capture(inflate(whole, 50));
      assert.deepEqual(bounds, whole);
      assert.equal(rgba.length, whole.width * whole.height * 4);
      assert.equal(rgba.at(-1), 255);
      await assert.rejects(display.capture({ ...whole, x: whole.x + whole.width }), { code: 'invalid_argument' });
    },
  },
  {
    name: 'reports where pixels changed',
    run: withEditor('', async (editor, display) => {
      const { version } = await display.changes(undefined);
      await editor.send({ type: 'text', text: `${'\n'.repeat(4)}${'W'.repeat(30)}` });
      // Far to the right of the caret, which blinks by itself.
      const { bounds } = editor.window;
      const ink = { x: bounds.x + 150, y: bounds.y + 60, width: 20, height: bounds.height - 120 };
      await waitFor('a change where the text is', async () =>
        (await display.changes(version)).changes.some(({ rect }) => overlaps(rect, ink)),
      );
      assert.equal(await display.input([], { unchanged: { region: ink, since: version } }), 'unchanged');
    }),
  },
  {
    name: 'captures a covered window',
    run: withEditor(PAGE, async (editor, display, { fixture }) => {
      const { handle, bounds } = editor.window;
      const patch = inflate({ ...center(bounds), width: 0, height: 0 }, 50);
      const before = await waitFor('the text to be drawn', async () => {
        const frame = await display.capture(patch);
        return colours(frame.rgba) > 1 && samePixels(frame, await display.capture(patch)) ? frame : undefined;
      });
      await whileCovered(display, fixture, editor, async () => {
        await waitFor('the cover to be drawn', async () => !samePixels(before, await display.capture(patch)));
        const own = await display.captureWindow(handle);
        assert.deepEqual(own?.bounds, bounds);
        // Some themes dim a window that has lost the focus, so only light and dark are compared.
        let differing = 0;
        for (let y = 0; y < patch.height; y++) {
          for (let x = 0; x < patch.width; x++) {
            const green = own.rgba[((patch.y - bounds.y + y) * bounds.width + patch.x - bounds.x + x) * 4 + 1]!;
            if (Math.abs(green - before.rgba[(y * patch.width + x) * 4 + 1]!) > 100) differing++;
          }
        }
        assert.equal(differing, 0);
      });
    }),
  },
];
