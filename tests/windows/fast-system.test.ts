// The fast paths against the system's own: Windows, where each must work, or Wine, where each must be refused.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { built } from '../../main/core/installation.js';
import type { Frame } from '../../native/contract/desktop.js';
import type { PathStatus, ProcessInfo } from '../../native/contract/display.js';
import { CLI } from '../support/service.js';
import { useService } from './harness.js';
import type * as Elevation from './inside/elevation.js';
import type * as FastPaths from './inside/fast-paths.js';
import { until } from './session/apps.js';
import { newDataFolder } from './session/fast-paths.js';
import type { Remote } from './session/remote.js';

const WINE = process.platform !== 'win32';
const SETTINGS = ['DXGI', 'GRAPHICS_CAPTURE', 'SYSTEM_OCR', 'UIA_EVENTS'];
const NAMES = ['DXGI Desktop Duplication', 'Windows.Graphics.Capture', 'Windows.Media.Ocr'];

const rig = useService({ env: Object.fromEntries(SETTINGS.map((name) => [`DESKHAND_${name}`, 'auto'])) });

async function doctor(): Promise<string> {
  const { session, dataDir, variables } = rig;
  const log = join(dataDir, `doctor-${Date.now()}.log`);
  await once(session.spawn(session.node, [session.path(CLI), 'doctor'], log, variables), 'exit');
  return readFileSync(log, 'utf8');
}

it(WINE ? 'refuses what Wine lacks, and says why' : 'passes the trials of a new service', async () => {
  const info = await until(async () => {
    const text = await rig.agent.call('desktop_info');
    return !text.includes('has not finished') && text;
  });
  expect(info).toContain('WinEvents (passed its trial)');
  for (const report of WINE ? [info, await doctor()] : []) {
    for (const name of NAMES)
      expect(report).toMatch(new RegExp(`${name} is not used\\. .*(failed with 0x|No graphics)`));
  }
  // A postponed trial is no failure here: the next test holds each one with the display awake.
  if (!WINE) expect(await doctor()).not.toMatch(/crashed|hung|differ/);
});

it(WINE ? 'answers from GDI when what Wine lacks is forced on' : 'gives the right pixels and words', async () => {
  const fast = await rig.session.load<typeof FastPaths>('inside/fast-paths.ts');
  await fast.display('send', [{ type: 'move', x: 600, y: 500 }]);
  for (const name of WINE ? [] : (['dxgi', 'graphics_capture', 'system_ocr'] as const)) {
    expect(await fast.trial(name)).toEqual({ passed: true, detail: expect.any(String) });
  }
  await fast.open(newDataFolder(rig.session).dataDir, { dxgi: 'on', graphicsCapture: 'on', systemOcr: 'on' });
  const card = { x: 300, y: 200, width: 50, height: 20 };
  await until(() => fast.paint(1));
  await until(async () => (await fast.damage())?.length === (WINE ? undefined : 0));
  await until(() => fast.paint(2));
  if (!WINE) await until(async () => (await fast.damage())?.length);
  expect((await fast.grab(card)).right).toBe(true);
  expect(await fast.grabCard()).toEqual(WINE ? undefined : { bounds: card, right: true });
  expect(await fast.readSample()).toBe(WINE ? undefined : 'Invoice total 4729');
  await fast.close();
  fast.unload();
});

describe('elevated brokers', () => {
  let elevation: Remote<typeof Elevation>;
  const status = async () =>
    ((await elevation.display('paths')) as PathStatus[]).find(({ name }) => name === 'elevation');
  const parentOf = async (pid: number) => ((await elevation.display('lineage', pid)) as ProcessInfo[])[0]!.parent;

  beforeAll(async () => {
    elevation = await rig.session.load<typeof Elevation>('inside/elevation.ts');
  });

  it('have a pipe for one process of one user', async () => {
    expect(await elevation.connectAfterStranger()).toEqual({
      strangerStatus: 0,
      greeting: 'welcome',
      heard: 'service',
    });
    const { access, sid } = await elevation.accessList();
    expect(access).toMatch(new RegExp(`^D:P?\\(A;;\\w+;;;(${sid}|LA)\\)$`));
    // Wine keeps a pipe's access list, but does not enforce it.
    if (!WINE) expect(await elevation.connectAsOtherUser()).toBe('EPERM');
    expect(await elevation.listenTwice()).toContain('refused to create a pipe');
  });

  it('run behind one keeper, launch nothing themselves, and give way to plain ones', async () => {
    await elevation.open(rig.session.path(built('broker.js')));
    expect(await status()).toEqual({ name: 'elevation', using: expect.stringContaining('administrator') });
    const [first, accessibility, keeper] = (await elevation.brokers()).pids as [number, number, number];
    expect([await parentOf(first), await parentOf(accessibility)]).toEqual([keeper, keeper]);
    const frame = (await elevation.display('capture', { x: 0, y: 0, width: 1000, height: 700 })) as Frame;
    expect(frame.rgba).toHaveLength(1000 * 700 * 4);

    await elevation.end(first);
    await until(async () => (await elevation.brokers()).restarts === 1 && (await status()));
    expect(await parentOf((await elevation.brokers()).pids[0]!)).toBe(keeper);

    const app = (await elevation.display('launch', { command: 'notepad', args: [] })) as { pid: number };
    expect(await parentOf(await parentOf(app.pid))).toBe(await elevation.ownPid());
    await elevation.end(app.pid);

    await elevation.end(keeper);
    expect(await until(async () => (await status())?.fallback)).toContain('has ended');
    expect(await parentOf((await elevation.brokers()).pids[0]!)).toBe(await elevation.ownPid());
    await elevation.close();
  });

  it('give way to plain ones when the prompt is declined', async () => {
    // Wine shows no prompt, so a script stands in for the process that raises it.
    const { folder, dataDir } = newDataFolder(rig.session);
    writeFileSync(join(folder, 'consent.js'), "process.on('message', () => {}).send('Declined.');");
    expect(await elevation.refusalFrom(dataDir)).toEqual([{ name: 'elevation', using: 'none', fallback: 'Declined.' }]);
  });

  it('end with the service', async () => {
    const other = await rig.session.load<typeof Elevation>('inside/elevation.ts');
    await other.open(rig.session.path(built('broker.js')));
    const { pids } = await other.brokers();
    expect(pids).toHaveLength(3);
    other.unload();
    for (const pid of pids) await until(async () => !(await elevation.isRunning(pid)));
  });
});
