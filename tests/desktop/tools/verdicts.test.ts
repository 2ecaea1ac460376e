import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { isAlive, startRig, until } from '../../support/service.js';

const FORM = join(import.meta.dirname, '../../fixtures/slow-form.py');
const UNTOUCHED = {
  Blocking: false,
  Late: false,
  'Very late': false,
  Stopping: false,
  City: 'Rome',
  Note: 'keep me',
  Even: 0,
};

let rig, agent, app;
beforeAll(async () => {
  rig = await startRig();
  agent = await rig.connect();
});
afterEach(async () => {
  if (isAlive(app.pid)) process.kill(app.pid, 'SIGKILL');
  await until(async () => !(await agent.call('list_windows')).includes(`${app.window} `), 'the window to go');
});
afterAll(() => rig.close());

const stateFile = () => join(rig.folder, 'form.json');
const openForm = async () => (app = await agent.launch('/usr/bin/python3', [FORM, stateFile()]));
const holds = (changes: object) =>
  expect
    .poll(() => JSON.parse(readFileSync(stateFile(), 'utf8')), { timeout: 20_000 })
    .toEqual({ ...UNTOUCHED, ...changes });
const fill = (name: string, value: unknown) => agent.try('fill_form', { fields: [{ name, value }] });

describe('a field that is late to change has not failed', () => {
  test.each([
    ['Blocking', /^filled 1 field: confirmed/],
    ['Late', /^filled 1 field: (confirmed|unverified)/],
    ['Very late', /^filled 1 field: (confirmed|unverified)/],
  ])('%s', async (name, verdict) => {
    await openForm();
    expect((await fill(name, true)).text).toMatch(verdict);
    await holds({ [name]: true });
  });

  test('in an app that is stopped with the click unread', async () => {
    await openForm();
    const reply = await agent.call('act', { name: 'Stopping', action: 'set_value', value: 'true' });
    expect(reply).toMatch(/: unverified \(the app does not answer/);
    process.kill(app.pid, 'SIGCONT');
    await holds({ Stopping: true });
  });

  test('but one that goes to another value has', async () => {
    await openForm();
    expect((await fill('Even', 5)).text).toMatch(/^expectation_failed[^]*it now holds "4"/);
    await holds({ Even: 4 });
  });
});

test('select picks an option of an editable combo box, and never types', async () => {
  await openForm();
  const select = async (name: string, value: string) =>
    (await agent.try('act', { name, action: 'select', value })).text;
  expect(await select('Note', 'gone')).toMatch(/^unsupported: .*use type/);
  expect(await select('City', 'Paris')).toMatch(/^not_found: .*"Oslo", "Lima"/);
  await holds({});
  expect(await select('City', 'Lima')).toContain(': confirmed');
  await holds({ City: 'Lima' });
});

describe('an app that exits as asked has closed', () => {
  const closed = () => new RegExp(`: confirmed \\(${app.window} closed\\)`);

  test.each([
    ['Leave', 'accessibility'],
    ['Leave slowly', 'accessibility'],
    ['Leave slowly', 'pointer'],
  ])('%s, by %s', async (name, method) => {
    await openForm();
    expect(await agent.call('click', { name, method })).toMatch(closed());
  });

  test('slowly, by close_window', async () => {
    await openForm();
    expect(await agent.call('close_window')).toMatch(/^closed .*: confirmed/);
  });

  test.each([
    ['mousepad', ['--disable-server'], 'menu', { path: 'File > Quit' }],
    ['featherpad', ['--standalone'], 'press', { keys: 'ctrl+q' }],
    ['lxterminal', ['--no-remote', '-e', 'sh'], 'type', { text: 'exit', submit: true }],
  ])('%s', async (command, args, tool, input) => {
    app = await agent.launch(command, args);
    expect(await agent.call(tool, input)).toMatch(closed());
    await until(() => !isAlive(app.pid), 'the app to end');
  });
});
