// These need monitors of a known layout, which only Wine's private desktop has.
import { describe, expect, it } from 'vitest';
import type { NativeWindow, RawFrame } from '../../native/contract/display.js';
import { center, containsRect, right, type Point } from '../../native/contract/geometry.js';
import { click } from '../conformance/driving.js';
import { startService, WITHOUT_FAST_PATHS } from './harness.js';
import { until, windowWhere } from './session/apps.js';
import { useBackends } from './session/rig.js';
import { MONITOR } from './session/two-monitors.js';

function colourAt({ bounds, bgra }: RawFrame, { x, y }: Point) {
  const start = ((y - bounds.y) * bounds.width + x - bounds.x) * 4;
  return Buffer.from(bgra.subarray(start, start + 3)).toString('hex');
}

describe.runIf(process.platform !== 'win32')('at 150%, with a monitor left of the primary one', () => {
  const rig = useBackends({ dpi: 144, leftMonitor: true });
  const tree = async (window: NativeWindow) =>
    (await rig.accessibility.tree({ window, popups: [], changed: [], maxNodes: 500 })).nodes!;

  it('lists both in signed physical pixels', async () => {
    expect(await rig.display.monitors()).toMatchObject([
      { bounds: { x: 0, y: 0, ...MONITOR }, scale: 1.5, primary: true },
      { bounds: { x: -MONITOR.width, y: 0, ...MONITOR }, scale: 1.5, primary: false },
    ]);
  });

  it.each([
    ['the left monitor', -900],
    ['the far corner, which scaled coordinates would crop', MONITOR.width - 530],
  ])('finds, captures and clicks a window on %s', (_, x) =>
    rig.withForm(async ({ window: { handle }, events }) => {
      const bounds = { x, y: MONITOR.height - 420, width: 530, height: 420 };
      await rig.display.setWindowBounds(handle, bounds);
      const window = await windowWhere(rig.display, (one) => one.handle === handle && one.bounds.x === x);
      expect(window.bounds).toEqual(bounds);
      const nodes = await tree(window);
      const field = center(nodes.find(({ label }) => label === 'Name:')!.bounds);
      const corner = { x: right(bounds) - 15, y: MONITOR.height - 15 };
      expect(await rig.display.windowAt(corner)).toBe(handle);
      await until(async () => {
        const frame = await rig.display.grab({ ...MONITOR, x: x < 0 ? -MONITOR.width : 0, y: 0 });
        return colourAt(frame, field) === 'ffffff' && colourAt(frame, corner) !== '000000';
      });
      await rig.display.send(click(corner));
      await events.has(`left ${corner.x},${corner.y} tag 4445534b`);
    }),
  );

  it('places the items of an app that Windows stretches', () =>
    rig.withForm(
      async ({ window, events }) => {
        expect(window.bounds.width).toBe(530 * 1.5);
        const row = (await tree(window)).find(({ name }) => name === 'Item 4')!;
        expect(containsRect(window.bounds, row.bounds)).toBe(true);
        await rig.display.send(click(center(row.bounds)));
        await events.has('row 4');
        expect(await rig.display.grabWindow(window.handle)).toBeUndefined();
      },
      ['unaware'],
    ));

  it('lets an agent find a control on the left monitor, and click by a downscaled image of it', () =>
    rig.withForm(async ({ events }) => {
      const { agent } = await startService(rig.session, { env: WITHOUT_FAST_PATHS });
      const window = events.title;
      await agent.call('set_window', { window, action: 'move', x: -900, y: 100, width: 530, height: 420 });
      await agent.call('click', { window: 'desktop', name: 'I agree' });
      await events.has('agree 1');
      const shot = await agent.call('screenshot', { monitor: 1, max_edge: MONITOR.width / 2 });
      const [, image, size] = /image (\w+) (\S+)/.exec(shot)!;
      expect(size).toBe('512x384');
      await agent.try('click', { image, x: 200, y: 240, timeout_ms: 500 });
      await until(() => events.lines().some((line) => /^left -62[34],48[01] /.test(line)));
      await agent.close();
    }));

  it('reports whether DPI awareness holds', async () => {
    const dpi = async () => (await rig.display.paths()).find(({ name }) => name === 'dpi');
    expect(await dpi()).toEqual({ name: 'dpi', using: 'per-monitor v2' });
    await rig.probes.loseDpiAwareness();
    expect((await dpi())?.fallback).toMatch(/DPI/);
  });
});
