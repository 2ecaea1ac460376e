import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startRig } from '../support/service.js';
import { expectRightPixels, openProbe } from './probe.js';

describe('sway', () => {
  let rig, agent;
  const sway = (command) => execFileSync('swaymsg', [command], { env: rig.env });
  beforeAll(async () => {
    const session = { outputs: 2, xwayland: true };
    rig = await startRig({ compositor: 'sway', size: { width: 1200, height: 750 }, session });
    agent = await rig.connect();
  });
  afterAll(() => rig.close());

  test.each([
    ['beside a finer output', 'output HEADLESS-1 scale 2; output HEADLESS-2 position -1200 0', []],
    ['at 150%', 'output HEADLESS-1 scale 1; output HEADLESS-2 scale 1.5', []],
    ['on a turned output', 'output HEADLESS-2 scale 1 transform 90', []],
    ['on a turned and mirrored output', 'output HEADLESS-2 transform flipped-90', []],
    [
      'under Xwayland',
      'output HEADLESS-2 transform normal position 1200 0; output HEADLESS-1 position 0 0',
      ['GDK_BACKEND=x11'],
    ],
  ])('a window %s', async (_, arrangement, variables) => {
    sway(`${arrangement}; focus output HEADLESS-2`);
    const probe = await openProbe(rig, agent, variables);
    await expectRightPixels(agent, probe).finally(probe.close);
  });

  test('a window is moved, enlarged, hidden and brought back', async () => {
    const { window, close } = await openProbe(rig, agent);
    const after = async (args) => {
      await agent.call('set_window', { window, ...args });
      return (await agent.try('list_windows')).data.windows.find(({ id }) => id === window);
    };
    expect((await after({ action: 'move', x: 200, y: 300 })).bounds).toMatchObject({ x: 200, y: 300 });
    expect((await after({ action: 'maximize' })).state).toBe('maximized');
    expect((await after({ action: 'restore' })).state).toBe('normal');
    expect((await after({ action: 'minimize' })).state).toBe('minimized');
    expect(await after({ action: 'focus' })).toMatchObject({ state: 'normal', focused: true });
    close();
  });
});

test('GNOME, with a window under Xwayland', async () => {
  const rig = await startRig({ compositor: 'gnome', size: { width: 1000, height: 700 }, session: { xwayland: true } });
  try {
    const agent = await rig.connect();
    await expectRightPixels(agent, await openProbe(rig, agent, ['GDK_BACKEND=x11']));
  } finally {
    await rig.close();
  }
});

test('GNOME at 200%, with two monitors', async () => {
  const session = { outputs: 2, config: '[org/gnome/desktop/interface]\nscaling-factor=uint32 2\n' };
  const rig = await startRig({ compositor: 'gnome', size: { width: 1600, height: 1200 }, session });
  try {
    const agent = await rig.connect();
    expect((await agent.call('desktop_info')).match(/^monitor .* scale 200%/gm)).toHaveLength(2);
    const probe = await openProbe(rig, agent);
    await agent.call('set_window', { action: 'move', x: 1700, y: 100 });
    await expectRightPixels(agent, probe);
  } finally {
    await rig.close();
  }
});
