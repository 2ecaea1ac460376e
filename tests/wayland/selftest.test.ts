import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startRig } from '../support/service.js';
import { runJob } from '../tasks/job.js';

describe.each(['sway', 'gnome'])('the self-test on %s, without Xwayland', (compositor) => {
  let rig;
  beforeAll(async () => (rig = await startRig({ compositor, size: { width: 1400, height: 900 } })));
  afterAll(() => rig.close());

  const unpassed = async (only: string) => {
    const { backend, checks } = JSON.parse((await rig.cli(['selftest', '--yes', '--json', '--only', only])).stdout);
    expect(backend).toBe('wayland');
    return checks.filter(({ status }) => status !== 'passed');
  };

  // GNOME begins in its overview, which shows windows out of their places.
  test('finds a drawn button on a desktop that has just started', async () =>
    expect(await unpassed('click')).toEqual([]));

  test('passes on its own window', async () => {
    expect(await unpassed('basics')).toMatchObject([{ name: 'background', status: 'skipped' }]);
  });

  // The self-test's keyboard has gone with it, and sway then has none to tell a new app of.
  test('leaves a desktop on which a browser starts', async () => {
    expect(await unpassed('service')).toEqual([]);
    await runJob(rig, { name: 'browse', run: async (bench) => void (await bench.browse('<p>Here')) });
  });

  test('passes on every app', { timeout: 600_000 }, async () => expect(await unpassed('apps')).toEqual([]));
});
