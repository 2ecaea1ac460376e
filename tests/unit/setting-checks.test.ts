import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isHotkey } from '../../main/settings/accelerator.js';
import { flawOf, loadSettings, saveSetting, SETTING_NAMES, variableOf } from '../../main/settings/load.js';
import { scratchFolder } from './supervision/rig.js';

test.each([
  ['host', 'localhost:80'],
  ['host', '1.2.3'],
  ['allowed_hosts', 'http://desk'],
  ['virtual_size', '000x000'],
  ['virtual_size', 'large'],
  ['stop_key', 'banana'],
  ['tools', '[]'],
  ['port', '-1'],
  ['audit_rows', 'many'],
])('%s = %j is refused alike as a flag, a variable and a saved value, with an example', (name, value) => {
  const folder = scratchFolder();
  expect(() => loadSettings(folder, { [name]: value }, {})).toThrow(/cannot be .*such as/);
  expect(() => loadSettings(folder, {}, { [variableOf(name)]: value })).toThrow(/cannot be .*such as/);
  expect(() => saveSetting(folder, name, value)).toThrow(/cannot be .*such as/);
  expect(existsSync(folder.config)).toBe(false);
});

test.each(SETTING_NAMES)("a wrong %s is never answered in the validator's words", (name) => {
  expect(() => saveSetting(scratchFolder(), name, { a: 1 })).toThrow(/cannot be .*\. (It|Each) must be /);
});

test('a file with values that 0.1.0 started with still opens, and their flaws are known', () => {
  const folder = scratchFolder();
  writeFileSync(folder.config, 'version = 1\nstop_key = "banana"\ntools = []\nocr_models = "gone"\n');
  const { settings } = loadSettings(folder, {}, {});
  expect(settings).toMatchObject({ stop_key: 'banana', tools: [] });
  expect(flawOf('stop_key', settings.stop_key)).toMatch(/such as Control/);
  saveSetting(folder, 'stop_key', 'F9');
  expect(loadSettings(folder, {}, {}).settings.stop_key).toBe('F9');
});

test('a stop key is one that typing would not press', () => {
  expect(['Control+Alt+Shift+S', 'ctrl+alt+Plus', 'CmdOrCtrl+num0', 'F12', 'Shift+F9'].filter(isHotkey)).toHaveLength(
    5,
  );
  expect(['', 'S', 'Shift+S', 'Control+Alt', 'Control+A+B', 'Control+banana', 'F25'].filter(isHotkey)).toEqual([]);
});
