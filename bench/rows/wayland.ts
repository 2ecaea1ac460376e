import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../tests/support/service.js';
import { type Arena, inArena } from '../arena.js';
import { inTurn, median, quiet, type Result, spread } from '../measure.js';
import { controlsPage } from '../pages.js';

const ROUNDS = 23;
const AT_MOST = 1.5;
/** The other desktop's browser and trace are still at work for a while after its click. */
const AFTERMATH_MS = 800;

async function workOn(arena: Arena) {
  const page = await arena.page(controlsPage(100));
  const window = await arena.windowOf(page.pid);
  await arena.call('set_window', { window, action: 'maximize' });
  await arena.call('observe', { window });
  return {
    async click(round: number) {
      await sleep(AFTERMATH_MS);
      await quiet(page.pid);
      const { ms, text } = await arena.call('click', { name: `Button ${round}` });
      assert.match(text, /confirmed\n[^]*pressed 1/);
      await until(() => page.run(`b${round}.n === 1`), 'the click');
      return ms;
    },
    async screenshot(round: number) {
      await page.run(`document.body.style.background = 'rgb(255, 255, ${250 - round})';
        new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`);
      await quiet(page.pid);
      return (await arena.call('screenshot', { window: 'desktop', max_edge: 1920 })).ms;
    },
  };
}

/** The same page on X11 and on sway, in turn. */
export const wayland = (): Promise<Result[]> =>
  inArena((first) =>
    inArena(
      async (second) => {
        const [x11, sway] = [await workOn(first), await workOn(second)];
        const results: Result[] = [];
        for (const [job, work] of [
          ['screenshot', '1080p screenshot on sway'],
          ['click', 'Verified click on sway'],
        ] as const) {
          const samples = await inTurn(ROUNDS, { x11: x11[job], sway: sway[job] });
          const ratio = median(samples.sway!.rest) / median(samples.x11!.rest);
          const figures = { deskhand: spread(samples.sway!.rest), against: `X11 ${spread(samples.x11!.rest)}` };
          results.push({
            work,
            ...figures,
            ratio: `${ratio.toFixed(1)}× the time`,
            target: `at most ${AT_MOST}×`,
            holds: ratio <= AT_MOST,
          });
        }
        return results;
      },
      { compositor: 'sway' },
    ),
  );
