import sharp from 'sharp';
import { expect, it } from 'vitest';
import type { RawFrame } from '../../native/contract/display.js';
import { bottom, center } from '../../native/contract/geometry.js';
import { BUTTONS } from '../../native/contract/input.js';
import { BITMAPINFOHEADER } from '../../native/win32/api/gdi.tables.js';
import { VK } from '../../native/win32/api/input.tables.js';
import { chord, click } from '../conformance/driving.js';
import { EventLog, until, windowWhere, type App } from './session/apps.js';
import { useBackends } from './session/rig.js';

const [MEDIUM, HIGH] = [0x2000, 0x3000];
const rig = useBackends();
const emptyArea = ({ window }: App) => ({ x: center(window.bounds).x, y: bottom(window.bounds) - 40 });

it('sends five buttons, both wheels, extended keys and surrogate pairs, each with its tag', () =>
  rig.withForm(async (app) => {
    const { x, y } = emptyArea(app);
    const presses = BUTTONS.flatMap((button) =>
      [true, false].map((down) => ({ type: 'button', button, down }) as const),
    );
    const strayRelease = { type: 'button', button: 'right', down: false } as const;
    await rig.display.send([{ type: 'move', x, y }, strayRelease, ...presses, { type: 'wheel', dx: 1, dy: 2 }]);
    await app.events.has('hwheel 120');
    await rig.display.send([...chord('left'), ...chord('numpadenter'), { type: 'text', text: '😀' }]);
    await app.events.has('char de00');
    // prettier-ignore
    expect(app.events.lines().filter((line) => line !== 'key e7')).toEqual([
      'ready', ...BUTTONS.map((button) => `${button} ${x},${y} tag 4445534b`), 'wheel -120', 'wheel -120', 'hwheel 120',
      'key 25 extended', 'key d extended', 'char d', 'char d83d', 'char de00',
    ]);
  }));

it('does not click when the point lies on no monitor', async () => {
  await expect(rig.display.send(click({ x: -20_000, y: 5 }))).rejects.toMatchObject({ code: 'invalid_argument' });
});

it("tells its own input from a person's", () =>
  rig.withForm(async (app) => {
    await rig.probes.pressUntagged(VK.LSHIFT);
    await until(async () => (await rig.display.personIdleMs()) !== undefined);
    expect(await rig.display.lastPressInjected()).toBe(false);
    await until(async () => (await rig.display.personIdleMs())! > 500);
    await until(async () => {
      await rig.display.send(click(emptyArea(app)));
      return rig.display.lastPressInjected();
    });
    expect(await rig.display.personIdleMs()).toBeGreaterThan(500);
    await rig.probes.pressUntagged(VK.LSHIFT);
    await until(async () => (await rig.display.lastPressInjected()) === false);
  }));

it('refuses a window of higher integrity with the reason, and reads nothing from it', () =>
  rig.withForm(async ({ window, pid }) => {
    await rig.probes.pretendIntegrity({ [pid]: HIGH }, MEDIUM);
    expect(await rig.display.inputObstacle(window.handle)).toMatch(/administrator/);
    expect(await rig.display.inputObstacle(undefined)).toMatch(/administrator/);
    expect((await rig.accessibility.tree({ window, popups: [], changed: [], maxNodes: 100 })).nodes).toEqual([]);
    await rig.probes.restoreSystem();
    await rig.probes.pretendIntegrity({ [pid]: MEDIUM }, HIGH);
    expect(await rig.display.inputObstacle(window.handle)).toBeUndefined();
  }));

it('names the secure desktop and a locked screen', () =>
  rig.withForm(async ({ window }) => {
    await rig.probes.pretendSecureDesktop();
    expect(await rig.display.inputObstacle(window.handle)).toMatch(/secure desktop/);
    await rig.probes.pretendLocked();
    expect(await rig.display.inputObstacle(window.handle)).toMatch(/locked/);
    await rig.probes.pretendLocked(0);
    expect(await rig.display.inputObstacle(window.handle)).toMatch(/as a service/);
  }));

it('stops a click at a disabled window, not at the one under it', () =>
  rig.withForm((below) =>
    rig.withForm(async ({ window }) => {
      await rig.probes.disableOver(window.handle, below.window.handle);
      expect(await rig.display.windowAt(center(window.bounds))).toBe(window.handle);
    }),
  ));

it("counts a minimized window's place from the screen's corner, not the work area's", () =>
  rig.withForm(async ({ window: { handle } }) => {
    await rig.display.setWindowState(handle, 'minimized');
    const top = async (taskbar: number) => {
      await rig.probes.pretendTaskbarOnTop(taskbar);
      return (await windowWhere(rig.display, (one) => one.handle === handle && one.state === 'minimized')).bounds.y;
    };
    expect((await top(40)) - (await top(0))).toBe(40);
  }));

it('never gives a cover, or a black hole, as the pixels of the window under it', () =>
  rig.withForm(async ({ window: { handle, bounds } }) => {
    const probe = (frame: RawFrame) => frame.bgra[((bounds.height - 40) * bounds.width + 200) * 4 + 1];
    const before = probe(await until(() => rig.display.grabWindow(handle)));
    await rig.withForm(async (cover) => {
      // The cover's white name field comes to lie on the grey area that is probed.
      await rig.display.setWindowBounds(cover.window.handle, { ...bounds, y: bottom(bounds) - 110 });
      const spot = { x: bounds.x + 200, y: bottom(bounds) - 40, width: 1, height: 1 };
      await until(async () => (await rig.display.grab(spot)).bgra[1] !== before);
      const covered = await rig.display.grabWindow(handle);
      expect(covered ? probe(covered) : before).toBe(before);
    });
  }));

it('hands a program its arguments exactly, and refuses a batch file', async () => {
  const args = ['two words', 'say "hi"', 'C:\\folder\\', 'end space\\', '\\"', '', '& calc | %PATH%', 'Zoë 😀'];
  await rig.withForm(async ({ events }) => {
    expect(events.lines().slice(0, -1)).toEqual(args.map((argument) => `argument ${argument}`));
  }, args);
  await expect(rig.display.launch({ command: 'run.BAT. ', args: [] })).rejects.toMatchObject({
    code: 'invalid_argument',
  });
  const inFolder = { command: 'form', args: [], cwd: rig.session.path(rig.session.folder) };
  await expect(rig.display.launch(inFolder)).rejects.toMatchObject({ code: 'not_found' });
  await expect(rig.display.launch({ command: 'No.App_0123456789abc!App', args: [] })).rejects.toMatchObject({
    code: 'not_found',
  });
});

it('gives a registered program its own folders, and lets it hear Ctrl+C', async () => {
  const events = new EventLog(rig.session);
  await rig.probes.ignoreCtrlC();
  await rig.probes.registerProgram('deskhand-form.exe', { path: rig.form, folders: 'C:\\Form Libraries' });
  const { pid } = await rig.display
    .launch({ command: 'deskhand-form', args: [events.argument, 'inherited'] })
    .finally(() => rig.probes.registerProgram('deskhand-form.exe'));
  await events.has('ready');
  await rig.display.kill(pid, true);
  expect(events.lines()).toEqual(expect.arrayContaining(['path C:\\Form Libraries', 'ignores ctrl+c 0']));
});

it('asks a process to end by closing its windows', () =>
  rig.withForm(async ({ pid }) => {
    await rig.display.kill(pid, false);
    await until(async () => (await rig.display.lineage(pid)).length === 0);
    await expect(rig.display.kill(pid, false)).rejects.toMatchObject({ code: 'stale' });
  }));

it("keeps its own text and a password manager's out of the clipboard's history", async () => {
  await rig.display.writeClipboard('a');
  expect(await rig.display.saveClipboard()).toContainEqual({
    format: 'CanIncludeInClipboardHistory',
    data: Buffer.alloc(4),
  });
  const format = 'ExcludeClipboardContentFromMonitorProcessing';
  await rig.display.restoreClipboard([{ format, data: Buffer.alloc(1) }]);
  await rig.probes.pretendNothingRenders();
  const saved = await rig.display.saveClipboard().finally(() => rig.probes.restoreSystem());
  expect(saved).toMatchObject([{ format }]);
});

it('reads a bitmap from the clipboard, and puts back formats that it does not know', async () => {
  const header = BITMAPINFOHEADER.create({ biSize: 40, biWidth: 2, biHeight: 1, biPlanes: 1, biBitCount: 32 });
  const dib = { format: '#8', data: Buffer.concat([header, Buffer.from([3, 2, 1, 0, 30, 20, 10, 0])]) };
  const custom = { format: 'Some App', data: Buffer.from('12345678') };
  await rig.display.restoreClipboard([dib, custom]);
  const saved = await rig.display.saveClipboard();
  await rig.display.writeClipboard('a\nb');
  expect(await rig.display.readClipboard()).toEqual({ text: 'a\nb' });
  await rig.display.restoreClipboard(saved);
  expect(await rig.display.saveClipboard()).toContainEqual(custom);
  const { image } = await rig.display.readClipboard();
  expect([...(await sharp(image).raw().toBuffer())]).toEqual([1, 2, 3, 10, 20, 30]);
});
