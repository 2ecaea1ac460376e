import assert from 'node:assert/strict';
import { becomes, chord, withEditor } from './driving.js';
import type { Check } from './fixture.js';

const TEXT = 'Grüße 你好 🙂';

export const CLIPBOARD_CHECKS: Check[] = [
  {
    name: 'writes text that an app pastes',
    run: withEditor('', async (editor, display) => {
      await display.writeClipboard(TEXT);
      assert.equal((await display.readClipboard()).text, TEXT);
      const before = await display.clipboardFetches();
      await editor.send(chord('ctrl', 'v'));
      if (before !== undefined) await becomes(async () => (await display.clipboardFetches())! > before, true);
      await becomes(async () => (await editor.now())?.title !== editor.window.title, true);
      await editor.holds(TEXT);
    }),
  },
  {
    name: 'reads, saves and restores what an app copied',
    run: withEditor(TEXT, async (editor, display) => {
      await display.writeClipboard('before');
      assert.equal(await display.ownsClipboard(), true);
      await editor.send(chord('ctrl', 'a'), chord('ctrl', 'c'));
      await becomes(async () => (await display.readClipboard()).text, TEXT);
      assert.equal(await display.ownsClipboard(), false);
      const formats = async () =>
        new Map((await display.saveClipboard()).map(({ format, data }) => [format, Buffer.from(data).toString('hex')]));
      const [saved, before] = [await display.saveClipboard(), await formats()];
      await display.writeClipboard('meanwhile');
      await display.restoreClipboard(saved);
      assert.deepEqual(await formats(), before);
      assert.equal((await display.readClipboard()).text, TEXT);
      await display.restoreClipboard([]);
      assert.equal((await display.readClipboard()).text, undefined);
    }),
  },
];
