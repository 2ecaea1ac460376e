import assert from 'node:assert/strict';
import { type Arena, inArena } from '../arena.js';
import { compare, figure, inTurn, median, quiet, type Result, spread, timed, usage } from '../measure.js';
import { controlsPage, lastControl } from '../pages.js';

const CONTROLS = 1000;
const ROUNDS = { widgets: 5, page: 5, again: 25, unchanged: 200 };

type Open = () => Promise<{ pid: number; close(): void }>;

/** Each read is of a new process that nobody has read before. `expected` must be among what was read. */
function firstReads(arena: Arena, open: Open, expected: string) {
  const of = (read: (pid: number, window: string) => Promise<{ ms: number; value: string }>) => async () => {
    const app = await open();
    const window = await arena.windowOf(app.pid);
    await quiet(app.pid);
    const { ms, value } = await read(app.pid, window);
    assert(value.includes(expected), `"${expected}" was not read: ${value.slice(0, 300)}`);
    app.close();
    return ms;
  };
  return {
    Deskhand: of(async (_, id) => {
      const { ms } = await arena.call('observe', { window: id, mode: 'full' });
      // A reply leaves out what is scrolled away, and `find` answers from what the same read holds.
      return { ms, value: (await arena.call('find', { window: id, name: expected })).text };
    }),
    xa11y: of((pid) => arena.library('xa11y').call('tree', pid)),
    'cua-driver': of(async (pid) => {
      const driver = arena.library('cua-driver');
      return driver.call('tree', pid, (await driver.call('windowOf', pid)).value);
    }),
  };
}

export const widgets = () =>
  inArena(async (arena) => {
    const open: Open = async () => {
      const child = arena.rig.spawn('gtk3-widget-factory');
      return { pid: child.pid!, close: () => child.kill('SIGKILL') };
    };
    return compare(
      'First read of gtk3-widget-factory',
      await inTurn(ROUNDS.widgets, firstReads(arena, open, 'Orville')),
      3,
    );
  });

export const page = () =>
  inArena(async (arena): Promise<Result[]> => {
    const open = () => arena.page(controlsPage(CONTROLS));
    const first = await inTurn(ROUNDS.page, firstReads(arena, open, lastControl(CONTROLS)));

    const page = await open();
    await arena.call('observe', { window: await arena.windowOf(page.pid) });
    const changed = await inTurn(ROUNDS.again, {
      async Deskhand(round) {
        await page.run(
          `b${round}.click(); new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`,
        );
        await quiet(page.pid);
        const { ms, text } = await arena.call('observe');
        assert.match(text, RegExp(`~ .*"Button ${round} pressed 1"`));
        return ms;
      },
    });
    await quiet(page.pid);
    const unchanged = await inTurn(ROUNDS.unchanged, {
      async Deskhand() {
        const { ms, text } = await arena.call('observe');
        assert.match(text, /no change$/);
        return ms;
      },
      ping: async () => (await timed(() => arena.agent.client.ping())).ms,
    });
    const pings = median(unchanged.Deskhand!.rest) / median(unchanged.ping!.rest);
    return [
      ...compare('First read of a page with 1,000 controls', first, 8),
      compare(
        '`observe` after one control changed, on that page',
        { ...changed, 'our first read': first.Deskhand! },
        10,
      )[0]!,
      {
        work: '`observe` when nothing changed',
        deskhand: spread(unchanged.Deskhand!.rest),
        against: `MCP ping ${spread(unchanged.ping!.rest)}`,
        ratio: `${pings.toFixed(1)} pings`,
        target: 'at most 2',
        holds: pings <= 2,
        floor: 'one ping',
      },
    ];
  });

export async function largePage(): Promise<Result[]> {
  const reads = (arena: Arena, controls: number) =>
    firstReads(arena, () => arena.page(controlsPage(controls)), lastControl(controls)).Deskhand;
  // A service each, for their peaks, and in turn, because a machine's speed drifts.
  const [small, large] = await inArena((one) =>
    inArena(async (other) => {
      const samples = await inTurn(ROUNDS.page, { small: reads(one, CONTROLS), large: reads(other, 10 * CONTROLS) });
      const resultOf = (name: string, { rig }: Arena) => ({
        times: samples[name]!.rest,
        peak: usage(rig.endpoint.pid).peak,
      });
      return [resultOf('small', one), resultOf('large', other)] as const;
    }),
  );
  const [time, memory] = [median(large.times) / median(small.times), large.peak / small.peak];
  return [
    {
      work: 'First read of 10,000 controls',
      deskhand: `${spread(large.times)}, peak ${figure(large.peak)} MB`,
      against: `1,000: ${spread(small.times)}, peak ${figure(small.peak)} MB`,
      ratio: `time ${time.toFixed(1)}×, memory ${memory.toFixed(1)}×`,
      target: 'at most 10×',
      holds: time <= 10 && memory <= 10,
    },
  ];
}
