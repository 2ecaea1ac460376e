// GNOME without its extension is as closed to Deskhand as a compositor with no back end.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { extensionFolder } from '../../native/linux/wayland/gnome/install.js';
import { startRig } from '../support/service.js';
import { openProbe } from './probe.js';

let rig, agent, probe;
beforeAll(async () => {
  rig = await startRig({ compositor: 'gnome', size: { width: 800, height: 600 }, session: { extension: false } });
  agent = await rig.connect();
  probe = await openProbe(rig, agent);
});
afterAll(() => rig.close());

test('a window is read and worked through AT-SPI alone', async () => {
  expect(await agent.call('desktop_info')).toContain('compositor: AT-SPI alone');
  expect(await agent.call('list_windows')).toMatch(/only windows that[^]*"Probe"/);
  await agent.call('act', { name: 'Target', action: 'invoke' });
  await probe.noted('clicked').toEqual([true]);
  await agent.call('act', { name: 'Field', action: 'set_value', value: 'set' });
  await probe.noted('text').toEqual(['set']);
});

test.each([
  ['screenshot', {}],
  ['click', { name: 'Target', method: 'pointer' }],
  ['press', { keys: 'a' }],
  ['read_clipboard', {}],
])('%s is unsupported, and says why', async (tool, args) => {
  expect((await agent.try(tool, args)).text).toMatch(/^unsupported: GNOME needs Deskhand's extension/);
});

test('one command installs the extension, and doctor then asks for a new login', async () => {
  const settings = { GSETTINGS_BACKEND: 'keyfile' };
  const entry = join(extensionFolder(rig.env.XDG_DATA_HOME), 'extension.js');
  expect((await rig.cli(['gnome-extension'], settings)).stdout).toContain('Log out and in again');
  expect(existsSync(entry)).toBe(true);
  expect((await rig.cli(['doctor'])).stdout).toContain('installed, but not running. Log out and in again');
  await rig.cli(['gnome-extension', '--remove'], settings);
  expect(existsSync(entry)).toBe(false);
});
