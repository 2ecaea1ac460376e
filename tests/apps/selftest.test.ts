import { afterAll, beforeAll, expect, test } from 'vitest';
import { checkGroups } from '../../main/cli/selftest/index.js';
import { dataFolder } from '../../main/core/data-folder.js';
import { choosePlatform } from '../../native/platforms.js';
import { runBroken } from '../support/selftest.js';
import { startRig } from '../support/service.js';

let rig;
beforeAll(async () => (rig = await startRig()));
afterAll(() => rig.close());

test('passes on every app, and leaves none open', { timeout: 600_000 }, async () => {
  const { code, stdout } = await rig.cli(['selftest', '--yes', '--only', 'apps']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('7 passed, 0 failed, 0 skipped.')]);
  expect(await (await rig.connect()).call('list_windows')).toContain('No window');
});

test.each([
  ['read', 'observe', /not read/],
  ['paste', 'type', /other text/],
  ['wheel', 'scroll', /another turn/],
  ['covered', 'click', /not pressed/],
  ['foreground', 'set_window', /did not get the keyboard/],
  ['editor', 'type', /saved other text/],
  ['calculator', 'click', /did not make 15/],
  ['terminal', 'type', /did not run/],
  ['browser', 'type', /editor holds other text/],
  ['files', 'press', /did not rename|answered/],
  ['sheet', 'type', /did not recalculate/],
  ['document', 'type', /did not save/],
])('the %s check fails when %s only says that it worked', async (name, tool, reason) => {
  const groups = checkGroups(choosePlatform(rig.env), dataFolder(rig.env));
  const check = Object.values(groups)
    .flat()
    .find((each) => each.name === name)!;
  const result = await runBroken(rig, check, tool, 5000);
  expect(result).toMatchObject({ status: 'failed', detail: expect.stringMatching(reason) });
  expect(await (await rig.connect()).call('list_windows')).toContain('No window');
});
