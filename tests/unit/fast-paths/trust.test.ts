import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import type { FastPathChoice } from '../../../native/contract/backend.js';
import { Trust } from '../../../native/win32/fast/trust.js';
import { TrialResults, type TrialResult } from '../../../native/win32/fast/verdicts.js';

const VERSIONS = { deskhand: '1.0.0', windows: '10.0.22631' };
const PASSED = { passed: true, detail: 'passed' };
const FAILED = { passed: false, detail: 'Its pixels differ.' };

let dataDir: string;
let trials: number;

function start(verdict: TrialResult, choice: FastPathChoice = 'auto', versions = VERSIONS) {
  const trust = new Trust('dxgi', choice, new TrialResults(dataDir, versions), async () => (trials++, verdict));
  return { trust, status: () => trust.status('capture', { fast: 'DXGI', plain: 'GDI' }) };
}

function store(name: string, content: string | Buffer) {
  mkdirSync(join(dataDir, 'fast-paths'), { recursive: true });
  writeFileSync(join(dataDir, 'fast-paths', name), content);
}

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'deskhand-trust-'));
  trials = 0;
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(dataDir, { recursive: true });
});

it('trusts a path only once its trial has passed, and then at once', async () => {
  const { trust, status } = start(PASSED);
  expect(trust.granted).toBe(false);
  expect(await status()).toEqual({ name: 'capture', using: 'DXGI (passed)' });
  expect([start(FAILED).trust.granted, trials]).toEqual([true, 1]);
});

it('remembers a failure until Deskhand or Windows changes', async () => {
  await start(FAILED).status();
  const refused = { name: 'capture', using: 'GDI', fallback: 'DXGI is not used. Its pixels differ.' };
  expect(await start(PASSED).status()).toEqual(refused);
  await start(FAILED, 'auto', { ...VERSIONS, deskhand: '1.0.1' }).status();
  await start(FAILED, 'auto', { deskhand: '1.0.1', windows: '10.0.26100' }).status();
  expect(trials).toBe(3);
});

it('holds a trial that was put off again, without a restart', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { status } = start({ ...FAILED, expires: Date.now() + 1000 });
  await status();
  await status();
  expect(trials).toBe(1);
  vi.setSystemTime(Date.now() + 1000);
  await status();
  expect(trials).toBe(2);
});

it('obeys the setting whatever was found, and holds no trial', async () => {
  await start(FAILED).status();
  expect(start(FAILED, 'on').trust.granted).toBe(true);
  const off = start(PASSED, 'off');
  expect([off.trust.granted, (await off.status()).using, trials]).toEqual([false, 'GDI (dxgi = "off")', 1]);
});

it.each(['', 'null', '{"format":1', JSON.stringify({ format: 2, ...VERSIONS, ...PASSED })])(
  'takes the file %j for no verdict',
  async (content) => {
    store('dxgi.json', content);
    expect((await start(FAILED).status()).using).toBe('GDI');
    expect(trials).toBe(1);
  },
);

it('holds one trial where nothing can be saved, and never enters the path unguarded', async () => {
  writeFileSync(join(dataDir, 'fast-paths'), '');
  const { trust, status } = start(PASSED);
  await status();
  await status();
  expect(trials).toBe(1);
  expect(() => trust.guard(() => 'entered')).toThrow();
});

it('blames a path for a process that died in it, but not for one that is at work there', async () => {
  await start(PASSED).status();
  const inside = (pid: number) => store('dxgi.busy', Buffer.from(Uint32Array.of(pid).buffer));
  inside(process.ppid);
  expect(start(PASSED).trust.granted).toBe(true);
  inside(spawnSync(process.execPath, ['--version']).pid);
  expect((await start(PASSED).status()).fallback).toContain('crashed or hung');
  expect(start(PASSED).trust.granted).toBe(false);
});
