// The service against c/mimic.c, which does what Windows 11's own apps are reported to do.
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { useService, WITHOUT_FAST_PATHS } from './harness.js';
import { EventLog, until } from './session/apps.js';

const rig = useService({ env: WITHOUT_FAST_PATHS });
let mimic: string;
let notepad: string;

beforeAll(async () => {
  [mimic, notepad] = await Promise.all(
    ['mimic.exe', 'notepad.exe'].map((name) => rig.session.compile(name, ['c/mimic.c'])) as [never, never],
  );
});

const end = (pid: number) =>
  onTestFinished(async () => void (await rig.agent.try('kill_process', { pid, force: true })));
const windowOf = async (window: string) => (await rig.agent.try('list_windows', { window })).data.windows?.[0];

/** Starts it as a person would. */
async function start(program: string, kind: string, title?: string) {
  const events = new EventLog(rig.session);
  rig.session.spawn(program, [events.argument, kind], join(rig.session.folder, 'mimic.log'));
  await events.has('ready');
  const { id, pid } = await until(() => windowOf(title ?? events.title));
  end(pid);
  return { events, window: id as string, pid: pid as number };
}

it('gives a launched Notepad a new tab, types there unharmed, and sees its question inside the window', async () => {
  const { agent, session } = rig;
  const folder = mkdtempSync(join(session.folder, 'notepad-'));
  const reported = () => readFileSync(join(folder, 'events'), 'utf8').trim().split('\n');
  const { data } = await agent.try('launch_app', { command: notepad, cwd: session.path(folder) });
  end(data.pid);
  const [{ id: window, title }] = data.windows;
  expect(title).toBe('Untitled - Notepad');
  for (const method of ['keys', 'auto']) {
    const text = `Hello World, by ${method} 😀 0123456789`;
    expect(await agent.call('type', { window, role: 'edit', text, method })).toContain('confirmed');
    expect(reported().at(-1)).toBe(`tab 2: ${text}`);
  }
  expect(reported().join('\n')).not.toContain('tab 1');
  expect(await agent.call('finish')).toContain('no window of yours');
  expect(await agent.call('close_window', { window })).toMatch(/behind a dialog[^]*Don't save/);
});

it("adds to the person's unsaved tab, and never replaces it", async () => {
  const { agent } = rig;
  const { window, events } = await start(notepad, 'notepad', 'Shopping');
  await agent.call('type', { window, role: 'edit', text: ', tea', append: true });
  expect((await agent.try('type', { window, role: 'edit', text: 'gone' })).text).toContain('holds unsaved text');
  await agent.try('act', { window, role: 'edit', action: 'set_value', value: 'gone' });
  expect(events.lines().at(-1)).toBe('tab 1: milk and eggs, tea');
});

it("finds a console's window in the terminal that it was handed to, and closes only that", async () => {
  const { agent } = rig;
  const terminal = await start(mimic, 'CASCADIA_HOSTING_WINDOW_CLASS');
  const { data } = await agent.try('launch_app', { command: mimic, args: [terminal.events.argument, 'console'] });
  end(data.pid);
  expect(data.windows).toMatchObject([{ title: 'Command Prompt', pid: terminal.pid }]);
  expect(await agent.call('finish')).toContain('closed 1 of 1');
  expect(await windowOf(terminal.window)).toBeDefined();
});

it('keeps the id of a Store app that was minimized when first seen', async () => {
  const { window, events } = await start(mimic, 'store');
  await rig.agent.call('set_window', { window, action: 'restore' });
  const pid = Number((await until(() => events.lines().find((line) => line.startsWith('content')))).split(' ')[1]);
  end(pid);
  expect(await windowOf(events.title)).toMatchObject({ id: window, pid });
});

it("takes no XAML tooltip's window for the effect of a click", async () => {
  const { window, events } = await start(mimic, 'xaml');
  expect(await rig.agent.call('click', { window, name: 'Inert' })).not.toContain('confirmed');
  expect(events.lines()).toContain('tooltip');
});

it('has Excel render only the formats that a paste needs', async () => {
  const { events } = await start(mimic, 'excel');
  await rig.agent.call('write_clipboard', { text: 'for a moment' });
  expect(events.lines().slice(1).sort()).toEqual(['rendered #13', 'rendered Biff12', 'rendered HTML Format']);
});

it('does not open an unchanged clipboard, which would make a copy in that instant fail', async () => {
  await rig.agent.call('write_clipboard', { text: 'before' });
  await rig.agent.call('read_clipboard');
  await start(mimic, 'copying');
  expect(await rig.agent.call('read_clipboard')).toContain('"before"');
});
