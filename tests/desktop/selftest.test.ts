import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FIXTURE_CHECKS } from '../../main/cli/selftest/fixture-checks.js';
import { compare } from '../../main/cli/selftest/fast-paths.js';
import { runBroken } from '../support/selftest.js';
import { startRig, until } from '../support/service.js';

let rig;
beforeAll(async () => (rig = await startRig({ size: { width: 1280, height: 800 } })));
afterAll(() => rig.close());

test('does not take the keyboard unasked, and names a check that it does not know', async () => {
  expect(await rig.cli(['selftest'])).toMatchObject({ code: 1, stderr: expect.stringContaining('pass --yes') });
  expect((await rig.cli(['selftest', '--yes', '--only', 'clack'])).stderr).toMatch(/no check "clack".* click,/);
});

test('passes on its own window, leaves nothing, and reports no name or title', async () => {
  const temporary = { TMPDIR: rig.folder };
  const { code, stdout } = await rig.cli(['selftest', '--yes', '--json', '--only', 'basics'], temporary);
  const report = JSON.parse(stdout);
  expect(report.checks.filter(({ status }) => status !== 'passed')).toMatchObject([
    { name: 'background', status: 'skipped' },
  ]);
  expect([code, report.checks.length]).toEqual([0, FIXTURE_CHECKS.length]);
  expect(report).toMatchObject({ version: 1, backend: 'x11', monitors: [{ scale: 1 }] });
  for (const secret of ['selftest-', 'Pressed', rig.env.HOME, `/${userInfo().username}`])
    expect(stdout).not.toContain(secret);
  expect(readdirSync(rig.folder)).toEqual(['data']);
  expect(await (await rig.connect()).call('list_windows')).toContain('No window');
});

test.each([
  ['service', 'desktop_info', /no monitor/],
  ['windows', 'set_window', /not minimized/],
  ['click', 'click', /not pressed/],
  ['keys', 'type', /other text/],
  ['monitors', 'click', /did not land/],
])('the %s check fails when %s only says that it worked', async (name, tool, reason) => {
  const check = FIXTURE_CHECKS.find((each) => each.name === name);
  expect(await runBroken(rig, check, tool)).toMatchObject({ status: 'failed', detail: expect.stringMatching(reason) });
});

test('a fast path that is wrong or no faster is turned off', async () => {
  const reasons: string[] = [];
  const judge = (isRight, ms) =>
    compare({ isRight, ms }, { isRight: true, ms: 5 }, async (why) => void reasons.push(why));
  expect(await judge(true, 4)).toContain('stays on');
  expect(await judge(true, 5)).toContain('now off');
  await expect(judge(false, 1)).rejects.toThrow('wrong answer');
  expect(reasons).toEqual([expect.stringContaining('no faster'), expect.stringContaining('wrong answer')]);
});

test('exits with 1 on a desktop without a window manager', async () => {
  const children = execFileSync('pgrep', ['-P', String(process.pid), 'openbox'], { encoding: 'utf8' });
  const isOurs = (pid) => readFileSync(`/proc/${pid}/environ`, 'utf8').includes(rig.env.XAUTHORITY);
  process.kill(Number(children.trim().split('\n').find(isOurs)), 'SIGKILL');
  const agent = await rig.connect();
  await until(async () => /windows: .*fallback/.test(await agent.call('desktop_info')));
  const { code, stdout } = await rig.cli(['selftest', '--yes', '--only', 'windows']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^failed +windows[^]*0 passed, 1 failed/)]);
});
