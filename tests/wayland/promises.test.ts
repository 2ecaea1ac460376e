// The same promises on each compositor, under a Russian layout.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openBrokers } from '../desktop/x11/rig.js';
import { startRig } from '../support/service.js';
import { expectRightPixels, openProbe } from './probe.js';

const RUSSIAN = {
  sway: 'input type:keyboard xkb_layout ru',
  gnome: "[org/gnome/desktop/input-sources]\nsources=[('xkb', 'ru')]\n",
};
const SHIFT = 0xffe1;
const patiently = () => ({ signal: AbortSignal.timeout(60_000), remainingMs: 60_000 });
const last = (all) => all.at(-1);

describe.each(['sway', 'gnome'] as const)('%s', (compositor) => {
  let rig, agent;
  beforeAll(async () => {
    rig = await startRig({ compositor, size: { width: 1280, height: 900 }, session: { config: RUSSIAN[compositor] } });
    agent = await rig.connect();
  });
  afterAll(() => rig.close());

  describe('a window with shadows', () => {
    let probe;
    beforeAll(async () => (probe = await openProbe(rig, agent)));
    afterAll(() => probe.close());

    test('clicks, pictures and menus land on the right pixel', () => expectRightPixels(agent, probe));

    test('any text is typed, also more characters than a keymap holds, and with Caps Lock on', async () => {
      const many = Array.from({ length: 110 }, (_, index) => String.fromCodePoint(0x4e00 + index)).join('');
      const text = `Grüße, Привет {a|B} 🙂 ${many}`;
      await agent.call('press', { window: probe.window, keys: 'capslock' });
      await agent.call('type', { name: 'Field', text, method: 'keys' });
      await probe.noted('text', last).toBe(text);
      await agent.call('press', { keys: 'capslock' });
    });

    test('a chord opens a menu', async () => {
      await agent.call('click', { window: probe.window, name: 'Field' });
      expect(await agent.call('press', { keys: 'shift+f10' })).toMatch(/^\+ .*menuitem "Select All"/m);
      await agent.call('press', { keys: 'escape' });
    });

    test('a paste puts back every format of the clipboard', async () => {
      const desktop = await openBrokers(rig.env);
      const display = desktop.display(patiently());
      const copied = [
        { format: 'text/html', data: Buffer.from('<b>kept</b>') },
        { format: 'application/x-own', data: Buffer.alloc(300_000, 7) },
        { format: 'text/plain;charset=utf-8', data: Buffer.from('kept') },
      ];
      const plain = (saved) => saved.map(({ format, data }) => [format, Buffer.from(data).toString('hex')]).sort();
      try {
        await display.restoreClipboard(copied);
        await agent.call('type', { name: 'Field', text: 'pasted ü', method: 'paste' });
        await probe.noted('text', last).toBe('pasted ü');
        expect(plain(await display.saveClipboard())).toEqual(plain(copied));
      } finally {
        await desktop.close();
      }
    });

    test('what a password manager has copied is not read', async () => {
      const desktop = await openBrokers(rig.env);
      onTestFinished(() => desktop.close());
      await desktop.display(patiently()).restoreClipboard([
        { format: 'text/plain;charset=utf-8', data: Buffer.from('hunter2') },
        { format: 'x-kde-passwordManagerHint', data: Buffer.from('secret') },
      ]);
      const refusal = 'denied: A password manager has marked what is on the clipboard as secret.';
      expect((await agent.try('read_clipboard')).text).toBe(refusal);
      await agent.call('type', { name: 'Field', text: 'over a secret', method: 'paste' });
      expect((await agent.try('read_clipboard')).text).toBe(refusal);
    });

    test("a person's clipboard that a paste has put back outlives the service", async () => {
      await agent.call('type', { name: 'Field', text: 'mine' });
      await agent.call('press', { keys: 'ctrl+a ctrl+c' });
      await expect.poll(() => agent.call('read_clipboard')).toBe('"mine"');
      await agent.call('type', { name: 'Field', text: 'borrowed', method: 'paste' });
      await rig.restart();
      agent = await rig.connect();
      await expect.poll(() => agent.call('read_clipboard'), { timeout: 20_000 }).toBe('"mine"');
    });

    test('doctor finds the display, capture and input in order', async () => {
      const { checks } = JSON.parse((await rig.cli(['doctor', '--json'])).stdout);
      const names = ['display', 'capture', 'input', 'accessibility', 'compositor'];
      expect(names.map((name) => checks.find((check) => check.name === name).status)).toEqual(names.map(() => 'ok'));
    });

    test('a held key is released when the service is killed', async () => {
      await agent.call('press', { window: 'Probe', keys: 'shift', hold: 'down' });
      await probe.noted('down', last).toBe(SHIFT);
      const before = probe.values('up').length;
      await rig.stop('SIGKILL');
      await probe.noted('up', (all) => all.slice(before)).toEqual([SHIFT]);
      await rig.start();
      agent = await rig.connect();
    });
  });
});
