import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { center, inflate, type Rect } from '../../../native/contract/geometry.js';
import { startVirtualDesktop } from '../../../native/linux/x11/virtual-desktop.js';
import {
  askWords,
  createWindow,
  selectEvents,
  setProperty,
  tellWindowManager,
  wordValue,
} from '../../../native/linux/x11/xcb/properties.js';
import {
  ATTRIBUTE,
  Core,
  DEVICE,
  deviceSize,
  Input,
  RandR,
  Resource,
  Test,
  WINDOW_CLASS,
} from '../../../native/linux/x11/xcb/protocol.js';
import { decode, records, u8 } from '../../../native/linux/x11/xcb/wire.js';
import { becomes, chord, click, limit, openApp, openEditor, waitFor } from '../../conformance/driving.js';
import { openBrokers, Rig } from './rig.js';

const rig = new Rig();

const SetMonitor = { ...RandR.SelectInput, opcode: 43, layout: 'LLB___SSSSLL' };
const DeleteMonitor = { ...RandR.SelectInput, opcode: 44, layout: 'LL' };
const SetPointerMapping = { ...Core.GetInputFocus, opcode: 116, layout: 'B*' };
const FakeDeviceInput = { ...Test.FakeInput, layout: `BB${'_'.repeat(29)}B` };
const ButtonPress = { ...Core.MapNotify, code: 4, fields: { button: u8(1) } };
const CLIENT_PID = 2;
const KeyPress = { ...Core.MapNotify, code: 2 };
const KEY_PRESS_MASK = 1;
const BUTTON_PRESS_MASK = 4;

async function showWindow(area: Rect, prepare = (_id: number) => {}) {
  const id = createWindow(rig.x, area, WINDOW_CLASS.inputOutput, ATTRIBUTE.backgroundPixel, [0]);
  onTestFinished(() => rig.x.send(Core.DestroyWindow, id));
  prepare(id);
  rig.x.send(Core.MapWindow, id);
  const now = async () => (await rig.display.windows()).find(({ handle }) => handle === String(id));
  return { id, now, window: await waitFor('the window', now) };
}

test('several RandR monitors are listed, the primary first, as soon as they change', async () => {
  expect(await rig.display.monitors()).toHaveLength(1);
  const wanted = [
    { name: 'right', primary: true, bounds: { x: 800, y: 0, width: 1120, height: 1080 } },
    { name: 'left', primary: false, bounds: { x: 0, y: 200, width: 800, height: 600 } },
  ];
  for (const { name, primary, bounds } of wanted) {
    rig.x.send(SetMonitor, rig.x.root, rig.x.atom(name), Number(primary), ...Object.values(bounds), 300, 200);
    onTestFinished(() => rig.x.send(DeleteMonitor, rig.x.root, rig.x.atom(name)));
  }
  setProperty(rig.x, rig.x.root, rig.x.atom('RESOURCE_MANAGER'), {
    type: 'STRING',
    bits: 8,
    data: Buffer.from('Xft.dpi:\t144\n'),
  });
  onTestFinished(() => setProperty(rig.x, rig.x.root, rig.x.atom('RESOURCE_MANAGER'), wordValue('STRING', [])));
  rig.x.sync();
  // Xvfb's own output stays a monitor beside them.
  const monitors = (await rig.display.monitors()).filter(({ name }) => name !== 'screen');
  expect(monitors).toEqual(wanted.map((monitor) => ({ ...monitor, workArea: monitor.bounds, scale: 1.5 })));
});

test("a window's shadows are no part of its bounds", async () => {
  const { id, now, window } = await showWindow({ x: 0, y: 0, width: 400, height: 300 });
  setProperty(rig.x, id, rig.x.atom('_GTK_FRAME_EXTENTS'), wordValue('CARDINAL', [20, 20, 20, 20]));
  rig.x.sync();
  expect((await now())?.bounds).toEqual(inflate(window.bounds, -20));
  const bounds = { x: 300, y: 200, width: 500, height: 250 };
  await rig.display.setWindowBounds(window.handle, bounds);
  expect((await now())?.bounds).toEqual(bounds);
  await expect(rig.display.setWindowBounds(window.handle, { ...bounds, width: 99_999 })).rejects.toMatchObject({
    code: 'invalid_argument',
  });
});

test('a window that takes no request to close is not killed', async () => {
  const { now, window } = await showWindow({ x: 0, y: 0, width: 200, height: 200 });
  expect(window.pid).toBe(process.pid);
  await expect(rig.display.closeWindow(window.handle)).rejects.toMatchObject({ code: 'unsupported' });
  expect(await now()).toBeDefined();
});

test('a window on another workspace is listed, and focusing goes there', async () => {
  const { id, now, window } = await showWindow({ x: 0, y: 0, width: 200, height: 200 });
  tellWindowManager(rig.x, id, '_NET_WM_DESKTOP', [1, 2]);
  await becomes(async () => (await now())?.state, 'elsewhere');
  expect(await rig.display.focusWindow(window.handle)).toBe(true);
  expect(await now()).toMatchObject({ state: 'normal', focused: true });
});

test('xterm lands exactly where it is put, and cannot say whether it responds', async () => {
  const xterm = await openApp(rig.display, { command: 'xterm', args: [] });
  onTestFinished(() => xterm.end());
  const bounds = { ...xterm.window.bounds, x: 700, y: 400 };
  await rig.display.setWindowBounds(xterm.window.handle, bounds);
  expect((await xterm.now())?.bounds).toEqual(bounds);
  expect(await rig.display.responds(xterm.window.handle, 1000)).toBeUndefined();
});

test('a stopped app does not respond, and can still be ended politely', async () => {
  const editor = await openEditor(rig.display, rig.fixture);
  const { handle, pid } = editor.window;
  process.kill(pid, 'SIGSTOP');
  await becomes(async () => (await rig.display.lineage(pid))[0]?.suspended, true);
  expect(await rig.display.responds(handle, 200)).toBe(false);
  await rig.display.kill(pid, false);
  await becomes(editor.now, undefined);
});

test('the X server and the window manager count as the system', async () => {
  const processes = await rig.display.processes();
  for (const name of ['xvfb', 'openbox', 'at-spi2-registryd'])
    expect(processes).toContainEqual(expect.objectContaining({ name, system: true }));
});

test('each button and wheel arrives as itself, for a left-handed person too', async () => {
  const { window } = await showWindow({ x: 0, y: 0, width: 200, height: 200 }, (id) =>
    selectEvents(rig.x, id, BUTTON_PRESS_MASK),
  );
  const pressed: number[] = [];
  onTestFinished(rig.x.on(ButtonPress, ({ button }) => pressed.push(button)));
  const normal = rig.x.call(Core.GetPointerMapping)!.buttons;
  for (const mapping of [Uint8Array.of(3, 2, 1, ...normal.subarray(3)), normal]) {
    rig.x.call(SetPointerMapping, mapping.length, mapping);
    const others = (['right', 'middle', 'back', 'forward'] as const).flatMap((button) =>
      [true, false].map((down) => ({ type: 'button', button, down }) as const),
    );
    const wheels = [
      { type: 'wheel', dx: -1, dy: 2 },
      { type: 'wheel', dx: 1, dy: -1 },
    ] as const;
    await rig.display.input([...click(center(window.bounds)), ...others, ...wheels], {});
    await becomes(() => pressed, [1, 3, 2, 8, 9, 5, 5, 6, 4, 7]);
    pressed.length = 0;
  }
});

test.each([
  ['the same request', true],
  ['the next request', false],
])('a key in %s does not overtake clicks that a slow window manager holds', async (_, together) => {
  const { window } = await showWindow({ x: 0, y: 0, width: 200, height: 200 }, (id) =>
    selectEvents(rig.x, id, KEY_PRESS_MASK | BUTTON_PRESS_MASK),
  );
  await waitFor('the focus', () => rig.display.focusWindow(window.handle));
  const arrived: string[] = [];
  onTestFinished(rig.x.on(ButtonPress, () => arrived.push('click')));
  onTestFinished(rig.x.on(KeyPress, () => arrived.push('key')));
  const [check] = askWords(rig.x, rig.x.root, '_NET_SUPPORTING_WM_CHECK')();
  const { pid } = rig.x.call(Resource.QueryClientIds, 1, check!, CLIENT_PID)!;
  expect((await rig.display.lineage(pid))[0]?.name).toBe('openbox');

  process.kill(pid, 'SIGSTOP');
  // The delay is the slowness under test.
  setTimeout(() => process.kill(pid, 'SIGCONT'), 150);
  const clicks = [...click(center(window.bounds)), ...click(center(window.bounds))];
  for (const events of together ? [[...clicks, ...chord('a')]] : [clicks, chord('a')])
    await rig.display.input(events, {});
  await becomes(() => arrived.length, 3);
  expect(arrived).toEqual(['click', 'click', 'key']);
});

test("a real keyboard counts as a person, and Deskhand's own input does not", async () => {
  await rig.display.input([...chord('shift'), { type: 'move', x: 5, y: 5 }], {});
  expect(await rig.display.personIdleMs()).toBeUndefined();

  rig.x.call(Input.QueryVersion, 2, 2);
  const { count, devices } = rig.x.call(Input.QueryDevice, 0)!;
  const keyboard = records(devices, count, deviceSize)
    .map((record) => decode(DEVICE, record))
    .find(({ name }) => name === 'Xvfb keyboard')!;
  const { firstEvent } = rig.x.call(Core.QueryExtension, 15, Buffer.from('XInputExtension'))!;
  const [press, release, shift] = [firstEvent + 1, firstEvent + 2, 50];
  const started = performance.now();
  for (const type of [press, release]) expect(rig.x.attempt(FakeDeviceInput, type, shift, keyboard.id)).toBe(true);
  expect(await rig.display.personIdleMs()).toBeLessThanOrEqual(performance.now() - started);
});

test('a launched program gets its arguments as they are, accessibility, and none of our variables', async () => {
  const desktop = await openBrokers({ ...rig.env, DESKHAND_SECRET: 'x', NO_AT_BRIDGE: '1' });
  onTestFinished(() => desktop.close());
  const display = desktop.display(limit());
  const file = join(rig.fixture.folder, 'launched.json');
  const script = `fs.writeFileSync('launched.json', JSON.stringify({ argument: process.argv[1], ...process.env }))`;
  const { pid } = await display.launch({
    command: process.execPath,
    args: ['-e', script, '$HOME; *'],
    cwd: rig.fixture.folder,
  });
  await becomes(() => display.lineage(pid), []);
  const seen = JSON.parse(readFileSync(file, 'utf8'));
  expect(seen).toMatchObject({ argument: '$HOME; *', NO_AT_BRIDGE: '0', ACCESSIBILITY_ENABLED: '1' });
  expect(Object.keys(seen).filter((name) => /^(DESKHAND_|ELECTRON_RUN)/.test(name))).toEqual([]);
  await expect(display.launch({ command: file, args: [] })).rejects.toMatchObject({ code: 'denied' });
  await expect(display.launch({ command: 'ls -l', args: [] })).rejects.toThrow(/No shell/);
});

test.each([
  [{ DISPLAY: '' }, /DISPLAY is not set/],
  [{ DISPLAY: '', WAYLAND_DISPLAY: 'wayland-0' }, /Wayland session/],
  [{ DISPLAY: 'nonsense' }, /should look like/],
  [{ XAUTHORITY: '/dev/null' }, /refuses this user/],
])('opening with %j names the cause', async (variables, cause) => {
  await expect(openBrokers({ ...rig.env, ...variables })).rejects.toThrow(cause);
});

test('a dead X server is named', async () => {
  const virtual = await startVirtualDesktop({ width: 320, height: 240 });
  // Spelt another way, so that the brokers are not ended along with the desktop.
  const desktop = await openBrokers({
    ...process.env,
    ...virtual.env,
    XAUTHORITY: `${virtual.env.HOME}/../Xauthority`,
  });
  onTestFinished(() => desktop.close());
  await virtual.close();
  await expect(desktop.display(limit()).windows()).rejects.toThrow(/X server/);
});

async function displayWithout(...extensions: string[]) {
  const { folder } = rig.fixture;
  const without = extensions.map((name) => `-extension ${name}`).join(' ');
  writeFileSync(join(folder, 'Xvfb'), `#!/bin/sh\nexec ${rig.run('which', 'Xvfb').trim()} "$@" ${without}\n`, {
    mode: 0o755,
  });
  const { PATH } = process.env;
  vi.stubEnv('PATH', `${folder}:${PATH}`);
  onTestFinished(() => void vi.stubEnv('PATH', PATH));
  const virtual = await startVirtualDesktop({ width: 800, height: 600 });
  onTestFinished(() => virtual.close());
  const desktop = await openBrokers({ ...process.env, ...virtual.env });
  onTestFinished(() => desktop.close());
  return desktop.display(limit());
}

test.each(['DAMAGE', 'Composite'])('covered windows need %s, and its lack is named', async (extension) => {
  const paths = await (await displayWithout(extension)).paths();
  expect(paths.find(({ name }) => name === 'covered windows')?.fallback).toContain(extension);
});

test('a server without the fast paths still works, and says what it lacks', async () => {
  const display = await displayWithout('MIT-SHM', 'DAMAGE', 'Composite', 'X-Resource');
  const fallbacks = (await display.paths()).filter(({ fallback }) => fallback).map(({ name }) => name);
  expect(fallbacks).toEqual(['capture', 'damage', 'covered windows', 'process ids']);
  const { version } = await display.changes(undefined);
  const { window } = await openApp(display, { command: 'xterm', args: ['-bg', '#102030'] });
  expect(window.app).toBe('xterm');
  await becomes(
    async () => [...(await display.capture({ ...center(window.bounds), width: 1, height: 1 })).rgba],
    [16, 32, 48, 255],
  );
  expect((await display.changes(version)).changes).not.toEqual([]);
  expect(await display.captureWindow(window.handle)).toBeUndefined();
});
