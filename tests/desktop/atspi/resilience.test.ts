import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { translate } from '../../../native/contract/geometry.js';
import { openAccessibility } from '../../../native/linux/atspi/index.js';
import { type AppWindow, eventually, hostWith, useSession } from './session.js';

const session = useSession();
const request = ({ window }: AppWindow) => ({ window, popups: [], changed: [], maxNodes: 1000 });
let app: AppWindow;
beforeAll(async () => void (app = await session.launch(['galculator'], /galculator/)));

test('keeps the version of an unchanged tree, and sees a change that only an event tells of', async () => {
  const { version } = await eventually(async () => {
    const tree = await app.read({ known: (await app.read()).version, changed: [app.window.bounds] });
    expect(tree.nodes).toBeUndefined();
    return tree;
  });
  await session.click(await app.find('button', '7'));
  await eventually(async () => {
    const { nodes } = await app.read({ known: version, changed: [] });
    expect(nodes?.find(({ role }) => role === 'edit')?.value).toBe('7');
  });
});

test('follows a window that moves, with the same ids in a new broker', async () => {
  const before = await app.find('button', '7');
  const from = app.window.bounds;
  await session.display.setWindowBounds(app.window.handle, translate(from, 200, 100));
  await eventually(async () => {
    const { nodes } = await app.read({ changed: [] });
    expect(nodes!.find(({ id }) => id === before.id)!.bounds).toEqual(translate(before.bounds, 200, 100));
  });
  const next = await openAccessibility(hostWith());
  expect(await next.node(app.ref(before))).toMatchObject({ id: before.id, name: '7' });
  await next.close();
});

test('tells two windows with one title apart, even in one place', async () => {
  const first = await session.launch(['mousepad', '--disable-server'], /mousepad/);
  await first.perform(await first.find('edit'), 'set_value', 'first');
  const known = await session.display.windows();
  await session.display.focusWindow(first.window.handle);
  await session.press('ctrl', 'shift', 'n');
  const second = await session.window(/mousepad/, known);
  await second.perform(await second.find('edit'), 'set_value', 'second');
  await session.display.setWindowBounds(second.window.handle, first.window.bounds);
  await eventually(async () => {
    await Promise.all([first.read(), second.read()]);
    expect(second.window.bounds).toEqual(first.window.bounds);
    const next = await openAccessibility(hostWith());
    const trees = await Promise.all([first, second].map((window) => next.tree(request(window)))).finally(() =>
      next.close(),
    );
    expect(trees.map(({ nodes }) => nodes!.find(({ role }) => role === 'edit')?.value)).toEqual(['first', 'second']);
  });
});

test('a frozen app fails its own calls, holds up no other, and runs no action when it thaws', async () => {
  const frozen = await session.launch(['galculator'], /galculator/);
  const key = await frozen.find('button', '8');
  const abort = new AbortController();
  const impatient = await openAccessibility(hostWith(() => abort.signal));
  process.kill(frozen.window.pid, 'SIGSTOP');
  try {
    let settled = false;
    const calls = Promise.allSettled([frozen.read(), frozen.perform(key, 'invoke')]).finally(() => (settled = true));
    const abandoned = impatient.tree(request(frozen));
    abort.abort();
    await expect(abandoned).rejects.toMatchObject({ code: 'timeout' });
    expect((await app.read({ fresh: true })).nodes!.length).toBeGreaterThan(20);
    expect(settled).toBe(false);
    expect(await calls).toMatchObject([{ reason: { code: 'app_hung' } }, { reason: { code: 'app_hung' } }]);
  } finally {
    process.kill(frozen.window.pid, 'SIGCONT');
    await impatient.close();
  }
  expect((await frozen.find('edit')).value).toBe('0');
  frozen.quit();
  await eventually(async () => expect(await frozen.nodes()).toEqual([]));
  expect(await frozen.now(key)).toBeUndefined();
});

test('an app without accessibility, and a desktop without a bus, give empty trees', async () => {
  const terminal = await session.launch(['xterm'], /xterm/, {}, false);
  expect(await terminal.nodes()).toEqual([]);
  const busless = await openAccessibility(hostWith(), {
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${process.env.HOME}/none`,
  });
  expect(await busless.paths()).toEqual([
    { name: 'accessibility', using: 'none', fallback: expect.stringContaining('session bus') },
  ]);
  expect((await busless.tree(request(app))).nodes).toEqual([]);
  await busless.close();
});

test('finds apps again after the bus has restarted', async () => {
  const ask = [
    '--print-reply=literal',
    '--dest=org.freedesktop.DBus',
    '/',
    'org.freedesktop.DBus.GetConnectionUnixProcessID',
  ];
  const answer = execFileSync('dbus-send', [
    `--bus=${process.env.AT_SPI_BUS_ADDRESS}`,
    ...ask,
    'string:org.freedesktop.DBus',
  ]);
  process.kill(Number(/(\d+)\s*$/.exec(String(answer))![1]));
  await eventually(async () => expect(await app.nodes()).toEqual([]));
  await eventually(async () =>
    expect(await session.backend.paths()).toEqual([{ name: 'accessibility', using: 'AT-SPI' }]),
  );
  const later = await session.launch(['galculator'], /galculator/, { AT_SPI_BUS_ADDRESS: '' });
  await later.perform(await later.find('button', '9'), 'invoke');
  await later.find('edit', /^/, ({ value }) => value === '9');
});
