import { beforeAll, expect, it } from 'vitest';
import { useService } from './harness.js';
import { changeWineSetting, fillForm, saveInNotepad } from './jobs.js';
import { EventLog } from './session/apps.js';

const ON_WINDOWS = process.platform === 'win32';

const rig = useService();
const programs = { keypad: '', form: '' };

beforeAll(async () => {
  [programs.keypad, programs.form] = await Promise.all([
    rig.session.compile('keypad.exe', ['c/keypad.c']),
    rig.session.compile('form.exe', ['c/form.c']),
  ]);
});

async function openKeypad(...args: string[]) {
  const events = new EventLog(rig.session);
  const { window } = await rig.agent.launch(programs.keypad, [events.argument, ...args]);
  return { window, events };
}

it('types Unicode in Notepad, and saves it through the menu and the dialog', () => saveInNotepad(rig));

it.runIf(!ON_WINDOWS)("works winecfg's tabs, checkboxes and buttons", () => changeWineSetting(rig));

it('fills a form of classic controls, and keeps its password', () => fillForm(rig, programs.form));

it('reads and clicks an app that has its own UI Automation provider', async () => {
  const { agent } = rig;
  const { window, events } = await openKeypad();
  expect(await agent.call('observe', { window, mode: 'full' })).toMatch(/\] button "Seven"/);
  expect(await agent.call('click', { window, name: 'Eight' })).toMatch(/confirmed[^]*"Display is 8"/);
  await agent.call('click', { window, automation_id: 'clear' });
  // By the text that is drawn on it.
  await agent.call('click', { window, name: '7', expect: 'Display is 7' });
  expect(events.lines()).toEqual(['ready', 'pressed Eight', 'pressed Clear', 'pressed Seven']);
  await agent.call('close_window', { window });
});

it.runIf(!ON_WINDOWS)("refuses covered keys without a hit test, which Wine's UI Automation lacks", async () => {
  const { window, events } = await openKeypad('covered');
  for (const name of ['Eight', 'Clear'])
    expect((await rig.agent.try('click', { window, name, method: 'pointer' })).text).toMatch(/^obscured/);
  await rig.agent.call('click', { window, name: 'Seven' });
  expect(events.lines()).toEqual(['ready', 'pressed Seven']);
  await rig.agent.call('close_window', { window });
});

it('clicks painted keys by their text alone', async () => {
  const { window, events } = await openKeypad('mute');
  await rig.agent.call('click', { window, name: '7' });
  await events.has('pressed Seven');
  await rig.agent.call('close_window', { window });
});

it.runIf(ON_WINDOWS)('adds in Calculator, graded by what it copies', async () => {
  const { agent } = rig;
  await agent.call('launch_app', { command: 'calc', timeout_ms: 50_000 });
  const window = 'Calculator';
  // Windows Server has the classic Calculator, whose keys have other names.
  for (const regex of ['^(Seven|7)$', '^(Plus|Add)$', '^(Eight|8)$', '^Equals$']) {
    await agent.call('click', { mark: await agent.mark({ window, role: 'button', regex }) });
  }
  await agent.call('press', { window, keys: 'ctrl+c' });
  await expect.poll(() => agent.call('read_clipboard')).toContain('15');
  await agent.call('close_window', { window });
});
