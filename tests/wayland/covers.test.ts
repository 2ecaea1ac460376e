// sway does not list what lies in its layers: panels, notifications, launchers.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openPage } from '../support/page.js';
import { startRig, until } from '../support/service.js';
import { openProbe } from './probe.js';

let rig, agent;
beforeAll(async () => {
  rig = await startRig({ compositor: 'sway', size: { width: 900, height: 700 }, session: { xwayland: true } });
  agent = await rig.connect();
});
afterAll(() => rig.close());

const workArea = () => JSON.parse(String(execFileSync('swaymsg', ['-t', 'get_workspaces'], { env: rig.env })))[0].rect;

/** A bar over the top of the screen, which notes each press that reaches it. */
async function openBar(height: number) {
  const flags = ['-m', 'News', '--message-padding', `${height >> 1}`];
  const bar = spawn('swaynag', flags, { env: { ...rig.env, WAYLAND_DEBUG: 'client' }, stdio: 'pipe' });
  let heard = '';
  bar.stderr.on('data', (chunk) => (heard += chunk));
  await until(() => workArea().y >= height, 'the bar');
  const close = async () => {
    if (bar.kill()) await once(bar, 'exit');
    await until(() => workArea().y === 0, 'the bar to go');
  };
  onTestFinished(close);
  return { close, presses: () => heard.match(/wl_pointer[@#]\d+\.(button|axis|axis_discrete)\(.*/g) ?? [] };
}

test.each([
  ['a Wayland window', []],
  ['an Xwayland window', ['GDK_BACKEND=x11']],
])('nothing is sent to a bar that lies over %s', async (_, variables) => {
  const probe = await openProbe(rig, agent, variables);
  onTestFinished(() => void probe.close());
  const { window } = probe;
  const bar = await openBar(100);
  const boundsOf = async (name) => (await agent.try('find', { window, name, boxes: true })).data.elements[0].bounds;
  const field = await boundsOf('Field');
  const [{ bounds }] = (await agent.try('list_windows')).data.windows;
  // The bar's edge runs through the top of the field.
  await agent.call('set_window', { window, action: 'move', x: 200, y: workArea().y - (field.y - bounds.y) - 2 });
  const { x, y } = await boundsOf('Target');

  for (const [tool, args] of [
    ['click', { x: x + 20, y: y + 10 }],
    ['scroll', { x: x + 20, y: y + 10, direction: 'down' }],
    ['pointer', { x: x + 20, y: y + 10, action: 'down' }],
    ['drag', { name: 'Field', to_x: x + 20, to_y: y + 10 }],
  ] as const)
    expect((await agent.try(tool, { window, ...args })).text, tool).toMatch(/^obscured: .* under a panel/);
  expect((await agent.try('click', { window, name: 'Target', method: 'pointer' })).text).toMatch(/^obscured: /);
  await agent.call('menu', { window, name: 'Area', path: 'Row 11' });
  await probe.noted('chose').toEqual(['Row 11']);
  expect([bar.presses(), probe.values('clicked')]).toEqual([[], []]);

  await bar.close();
  await agent.call('press', { window, keys: 'shift', hold: 'down' });
  await agent.call('click', { window, name: 'Target', method: 'pointer' });
  await agent.call('press', { window, keys: 'shift', hold: 'up' });
  await probe.noted('clicked').toEqual([true]);
});

test('a bar beside the windows can be clicked', async () => {
  const bar = await openBar(40);
  await agent.call('click', { window: 'desktop', x: 300, y: 20 });
  await expect.poll(bar.presses).toHaveLength(2);
});

test("a browser's hint on leaving full screen is not taken for a menu", async () => {
  const button = '<button onclick="pressed = true" style="position: fixed; top: 60px; left: 45%">Under</button>';
  const page = await openPage(rig, agent, `${button}<script>pressed = false</script>`, 'Full');
  onTestFinished(() => page.close());
  await agent.call('set_window', { action: 'maximize' });
  await agent.call('wait', { for: 'stable' });
  await agent.call('click', { name: 'Under', method: 'pointer' });
  expect(await page.run('pressed')).toBe(true);
});
