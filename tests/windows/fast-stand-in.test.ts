import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import type { NativeWindow } from '../../native/contract/display.js';
import type { Rect } from '../../native/contract/geometry.js';
import { OBJID } from '../../native/win32/api/uia.tables.js';
import { AUDIT_MS, RETRY_MS } from '../../native/win32/fast/compositor.js';
import { EVENT } from '../../native/win32/fast/api/desktop.tables.js';
import type { FastPathName } from '../../native/win32/fast/verdicts.js';
import type * as FastPaths from './inside/fast-paths.js';
import { until } from './session/apps.js';
import { compileStandIn, inkBlocks, newDataFolder } from './session/fast-paths.js';
import type { Remote } from './session/remote.js';
import { startSession, type Session } from './session/session.js';

const FAST = { right: true, by: 'fast' };
const PLAIN = { right: true, by: 'plain' };
const CARD = { x: 300, y: 200, width: 50, height: 20 };

let session: Session;
let fast: Remote<typeof FastPaths>;
let monitors: Rect[];

const paint = (shade: number) => until(() => fast.paint(shade));
const status = async (name: string) => (await fast.paths()).find((path) => path.name === name)!;

async function open(faults: string, choices: Parameters<typeof fast.open>[1]) {
  await fast.setFaults(faults);
  await fast.open(newDataFolder(session).dataDir, choices);
}

/** Resolves once the compositor says that nothing has changed. */
async function duplicate(faults = '') {
  await paint(1);
  await open(faults, { dxgi: 'on' });
  await settle();
}

const settle = () => until(async () => (await fast.damage())?.length === 0);

beforeAll(async () => {
  session = await startSession({ leftMonitor: true });
  let dll: string;
  [fast, dll] = await Promise.all([session.load<typeof FastPaths>('inside/fast-paths.ts'), compileStandIn(session)]);
  await fast.useStandIn(dll);
  await fast.markMonitors();
  monitors = ((await fast.display('monitors')) as { bounds: Rect }[]).map(({ bounds }) => bounds);
});

afterEach(async () => {
  await fast.close();
  await fast.setFaults('');
  expect(await fast.accounts()).toEqual({ outstanding: 0, mistakes: 0 });
});

afterAll(() => session?.close());

describe('Desktop Duplication', () => {
  it.each(['', 'padded', 'turn-90 padded', 'turn-180', 'turn-270'])(
    'gives the pixels of GDI with "%s"',
    async (faults) => {
      await duplicate(faults);
      await paint(2);
      expect(await fast.grab(CARD)).toEqual(FAST);
      expect(await fast.grab(monitors[0])).toEqual(FAST);
      expect(await fast.grab()).toEqual(FAST);
    },
  );

  it('takes a time-out for no change, and reports the monitor that changed even after a grab', async () => {
    await duplicate();
    expect(await fast.damage()).toEqual([]);
    await paint(2);
    await fast.grab(CARD);
    expect(await fast.damage()).toEqual([monitors[0]]);
    expect(await fast.damage()).toEqual([]);
  });

  it.each(['hdr', 'wrong', 'soft-pointer'])('keeps its damage but not its pixels with "%s"', async (faults) => {
    await duplicate(faults);
    await paint(2);
    expect(await fast.damage()).toEqual([monitors[0]]);
    expect(await fast.grab()).toEqual(PLAIN);
    expect(await status('capture')).toMatchObject({ using: 'GDI', fallback: expect.stringContaining('HDR') });
    expect((await status('damage')).fallback).toBeUndefined();
  });

  it.each([
    ['lost locked', 'locked'],
    ['switched locked', 'locked'],
    ['lost disconnected', 'Remote Desktop'],
    ['lost hybrid', 'does not support'],
  ])('falls back with "%s", and comes back with everything damaged', async (faults, reason) => {
    await duplicate();
    await fast.setFaults(faults);
    await paint(2);
    expect(await fast.damage()).toBeUndefined();
    expect((await status('damage')).fallback).toContain('display mode');
    await fast.pass(RETRY_MS.first);
    expect(await fast.grab()).toEqual(PLAIN);
    expect((await status('damage')).fallback).toContain(reason);
    expect((await fast.accounts()).outstanding).toBe(0);

    await fast.setFaults('');
    await fast.pass(RETRY_MS.longest);
    expect(await until(() => fast.damage())).toEqual(monitors);
    expect(await fast.grab(CARD)).toEqual(FAST);
  });

  it('answers from GDI when the device goes in mid-read', async () => {
    await duplicate();
    await fast.setFaults('removed');
    await paint(2);
    expect(await fast.grab(CARD)).toEqual(PLAIN);
  });

  it('stops believing a compositor that misses a change, until it sends a frame', async () => {
    await duplicate();
    await fast.setFaults('silent');
    await paint(2);
    await fast.pass(AUDIT_MS);
    expect(await fast.damage()).toBeUndefined();
    expect(await fast.grab(CARD)).toEqual(PLAIN);
    expect((await status('damage')).fallback).toContain('missed a change');
    await fast.setFaults('');
    expect(await fast.damage()).toEqual(monitors);
  });

  it('is not asked while the display may be off', async () => {
    await duplicate();
    await fast.setIdle(60_000);
    expect(await fast.damage()).toBeUndefined();
    expect(await fast.grab(CARD)).toEqual(PLAIN);
    await fast.setIdle(0);
    expect(await until(() => fast.damage())).toEqual(monitors);
  });
});

describe('Windows.Graphics.Capture', () => {
  it.each(['', 'padded', 'windows-10 no-gpu'])('gives a window that GDI cannot with "%s"', async (faults) => {
    await open(faults, { graphicsCapture: 'on' });
    await paint(3);
    const both = await Promise.all([fast.grabCard(), fast.grabCard()]);
    expect(both).toEqual([0, 1].map(() => ({ bounds: CARD, right: true })));
  });

  it.each([
    ['silent', 'No frame came'],
    ['lost', 'TryGetNextFrame failed'],
    ['removed', 'driver was restarted'],
    ['resized', 'does not fit'],
  ])('gives nothing with "%s", says why, and recovers', async (faults, reason) => {
    await open(faults, { graphicsCapture: 'on' });
    await paint(3);
    expect(await fast.grabCard()).toBeUndefined();
    expect((await status('window capture')).fallback).toContain(reason);
    await fast.setFaults('');
    expect(await fast.grabCard()).toEqual({ bounds: CARD, right: true });
  });

  it('is left alone when GDI sees the window', async () => {
    await open('crash', { graphicsCapture: 'on' });
    await fast.letPlainSeeWindows();
    await paint(3);
    expect(await fast.grabCard()).toEqual({ bounds: CARD, right: true });
  });
});

describe('Windows.Media.Ocr', () => {
  const saveAs = inkBlocks([0, 30], [37, 53]);

  it("gives each line its words at the ink's columns, and leaves a lone digit", async () => {
    await open('', { systemOcr: 'on' });
    await fast.setScript('Save as Größe');
    const [first, digit, last] = await fast.read([saveAs, inkBlocks([0, 8]), inkBlocks([0, 41])]);
    expect(first?.words).toEqual([
      { text: 'Save', from: 0, to: 30 },
      { text: 'as', from: 37, to: 53 },
    ]);
    expect([first?.text, digit, last?.text]).toEqual(['Save as', undefined, 'Größe']);
  });

  it('puts words back in their lines when Windows has straightened the image', async () => {
    await open('slanted', { systemOcr: 'on' });
    await fast.setScript('One Two Six Ten Red Tea');
    const readings = await fast.read(Array(6).fill(inkBlocks([0, 30])));
    expect(readings.map((reading) => reading?.text).join(' ')).toBe('One Two Six Ten Red Tea');
  });

  it('keeps within the size limit', async () => {
    await open('', { systemOcr: 'on' });
    await fast.setScript('Word');
    const readings = await fast.read([inkBlocks([0, 30], [1400, 1430]), ...Array(60).fill(inkBlocks([0, 30]))]);
    expect(readings.map((reading) => reading?.text)).toEqual([undefined, ...Array(60).fill('Word')]);
  });

  it.each(['silent', 'lost', 'wrong', 'shifted', 'no-language'])('leaves the line with "%s"', async (faults) => {
    await open(faults, { systemOcr: 'on' });
    await fast.setScript('Save as');
    expect(await fast.read([saveAs])).toEqual([undefined]);
    expect((await fast.engineName()).includes('failing')).toBe(faults !== 'wrong' && faults !== 'shifted');
  });
});

describe('WinEvents', () => {
  it('vouch only for a focused window that announces its changes and has announced none', async () => {
    await open('', { uiaEvents: 'on' });
    await paint(4);
    const window = { handle: await fast.cardHandle(), bounds: CARD, focused: true } as NativeWindow;
    const announce = (event: number, object: number) => fast.announce(event, window.handle, object);
    await fast.resetWatch(window);
    expect(await fast.isQuiet(window)).toBe(false);
    await announce(EVENT.OBJECT_NAMECHANGE, 0);
    await fast.resetWatch(window);
    expect(await fast.isQuiet(window)).toBe(false);

    await announce(EVENT.OBJECT_VALUECHANGE, OBJID.CLIENT);
    await until(() => fast.resetWatch(window).then(() => fast.isQuiet(window)));
    await announce(EVENT.OBJECT_NAMECHANGE, OBJID.CARET);
    expect(await fast.isQuiet(window)).toBe(true);
    expect(await fast.isQuiet({ ...window, focused: false })).toBe(false);
    expect(await fast.isQuiet({ ...window, bounds: { ...CARD, x: 0 } })).toBe(false);
    await announce(EVENT.OBJECT_STATECHANGE, OBJID.CLIENT);
    expect(await fast.isQuiet(window)).toBe(false);
  });
});

describe('a trial', () => {
  beforeAll(() => fast.setScript('Invoice total 4729'));

  it.each<[FastPathName, string, string]>([
    ['dxgi', 'padded turn-90', 'passed its trial'],
    ['dxgi', 'hdr', 'passed its trial for changes only'],
    ['graphics_capture', 'padded', 'for windows that GDI leaves black, asking for no border'],
    ['graphics_capture', 'windows-10', 'for windows that GDI leaves black, with a border'],
    ['system_ocr', '', 'reads de-DE; installed: en-US, de-DE'],
    ['system_ocr', 'foreign', 'reads en-US; installed: en-US, de-DE'],
  ])('passes %s with "%s"', async (name, faults, detail) => {
    await fast.setFaults(faults);
    expect(await fast.holdTrial(name)).toEqual({ passed: true, detail });
  });

  it.each<[FastPathName, string, string]>([
    ['dxgi', 'wrong', 'pixels differ'],
    ['dxgi', 'silent', 'did not report a change'],
    ['dxgi', 'hybrid', 'does not support'],
    ['graphics_capture', 'wrong', 'pixels differ'],
    ['graphics_capture', 'silent', 'No frame came'],
    ['system_ocr', 'wrong', 'as "lnvoice tota1 4729"'],
    ['system_ocr', 'shifted', 'wrong places'],
  ])('refuses %s with "%s"', async (name, faults, reason) => {
    await fast.setFaults(faults);
    expect(await fast.holdTrial(name)).toEqual({ passed: false, detail: expect.stringContaining(reason) });
  });

  it.each<[FastPathName, string]>([
    ['dxgi', 'locked'],
    ['dxgi', 'lost'],
    ['dxgi', 'reset'],
    ['system_ocr', 'no-language'],
  ])('of %s is put off with "%s"', async (name, faults) => {
    await fast.setFaults(faults);
    expect(await fast.holdTrial(name)).toMatchObject({ passed: false, expires: expect.any(Number) });
  });

  it('that crashes costs only its own process, and is remembered', async () => {
    const { dataDir } = newDataFolder(session);
    const choices = { dxgi: 'auto', graphicsCapture: 'auto', systemOcr: 'auto' } as const;
    const crashed = async () => (await fast.paths()).filter(({ fallback }) => fallback?.includes('trial crashed'));
    await fast.setFaults('crash');
    await fast.open(dataDir, choices);
    await until(async () => (await crashed()).length === 4);
    await fast.close();
    await fast.setFaults('');
    await fast.open(dataDir, choices);
    expect(await crashed()).toHaveLength(4);
    expect(await fast.grab()).toEqual(PLAIN);
  });

  it('that hangs is ended', async () => {
    await fast.setFaults('hang');
    expect(await fast.trial('dxgi', 500)).toEqual({ passed: false, detail: 'Its trial hung for 0.5 s.' });
  });

  it('that passes turns the path on, until a process crashes in it', async () => {
    const { dataDir } = newDataFolder(session);
    await fast.open(dataDir, { dxgi: 'auto' });
    await until(async () => (await status('damage')).using === 'DXGI Desktop Duplication (passed its trial)');
    await settle();
    await fast.close();

    await fast.setFaults('crash');
    expect(await fast.useElsewhere(dataDir, { dxgi: 'auto' })).not.toBe(0);
    await fast.open(dataDir, { dxgi: 'auto' });
    expect(await fast.damage()).toBeUndefined();
    expect((await status('damage')).fallback).toContain('crashed or hung while using it');
  });
});
