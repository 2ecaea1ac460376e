import assert from 'node:assert/strict';
import { inArena } from '../arena.js';
import { median, quiet, type Result, spread } from '../measure.js';

const ROUNDS = 5;
const ROW = 87;
const ROW_PIXELS = 30;
const TARGET_MS = 2000;

/** Rows that are numbered can be leapt to. The others are searched a view at a time. */
const LABELS = {
  numbered: { script: '`Crate ${n}`', until: `Crate ${ROW}` },
  named: { script: `n === ${ROW} ? 'Saffron' : (n * 7919).toString(36) + ' tea'`, until: 'Saffron' },
};

const list = (label: string) => `<div id="port" style="width: 260px; height: 300px; overflow: auto">
  <div id="rows" role="list" style="height: ${200 * ROW_PIXELS}px; position: relative"></div></div>
  <script>(port.onscroll = () => (rows.innerHTML = Array.from({ length: 11 }, (_, at) => Math.floor(port.scrollTop / ${ROW_PIXELS}) + at)
    .map((n) => '<div role="listitem" style="position: absolute; top: ' + n * ${ROW_PIXELS} + 'px">' + (${label}) + '</div>').join('')))()</script>`;

export const scrolling = () =>
  inArena(async (arena) => {
    const results: Result[] = [];
    for (const [kind, { script, until }] of Object.entries(LABELS)) {
      const page = await arena.page(list(script));
      const window = await arena.windowOf(page.pid);
      await arena.call('observe', { window });
      const times: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        await page.run('port.scrollTop = 0');
        await quiet(page.pid);
        const { ms, text } = await arena.call('scroll', { window, until });
        assert.match(text, /: confirmed/);
        const top: number = await page.run('port.scrollTop');
        assert.ok(top <= ROW * ROW_PIXELS && top + 300 > ROW * ROW_PIXELS, `It stopped at ${top}.`);
        times.push(ms);
      }
      page.close();
      results.push({
        work: `Scrolling until row ${ROW} of a virtual list, ${kind}`,
        deskhand: spread(times),
        target: `< ${TARGET_MS} ms`,
        holds: median(times) < TARGET_MS,
      });
    }
    return results;
  });
