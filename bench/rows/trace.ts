import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openDatabase } from '../../main/store/database.js';
import type { Shot } from '../../main/supervision/trace/camera.js';
import { TraceStore } from '../../main/supervision/trace/trace-store.js';
import { launchChromium } from '../../tests/support/browser.js';
import { sampleStep } from '../../tests/support/sample-step.js';
import { type Arena, inArena } from '../arena.js';
import { inTurn, median, quiet, type Result, spread, timed } from '../measure.js';
import { controlsPage } from '../pages.js';

const STEPS = 5000;
const STEPS_PER_PICTURE = 5;
const OPEN_MS = 1000;
const BUTTONS = 20;
const SLOWER = 1.05;
const ROUNDS = { click: 81, open: 5 };

/** Two services, since a run-to-run difference would hide 5%. */
async function clicks(traced: Arena, plain: Arena): Promise<Result[]> {
  async function contender(arena: Arena) {
    const page = await arena.page(controlsPage(100));
    await arena.call('observe', { window: await arena.windowOf(page.pid) });
    let count = 0;
    const click = async () => {
      const [button, times] = [count % BUTTONS, Math.floor(count++ / BUTTONS)];
      const { ms, text } = await arena.call('click', { name: `Button ${button}${times ? ` pressed ${times}` : ''}` });
      assert.match(text, /confirmed/);
      return ms;
    };
    return { rested: () => quiet(page.pid).then(click), hurried: click };
  }
  const [on, off] = [await contender(traced), await contender(plain)];
  const samples = await inTurn(ROUNDS.click, {
    on: on.rested,
    onAtOnce: on.hurried,
    off: off.rested,
    offAtOnce: off.hurried,
  });
  const row = (work: string, pictured: number[], bare: number[]): Result => {
    const ratio = median(pictured) / median(bare);
    return {
      work,
      deskhand: spread(pictured),
      against: `with traces off ${spread(bare)}`,
      ratio: `${ratio.toFixed(2)}× the time`,
      target: `${SLOWER}× at most`,
      holds: ratio <= SLOWER,
    };
  };
  return [
    row('A click, traced with pictures', samples.on!.rest, samples.off!.rest),
    row('(with no pause after the last one)', samples.onAtOnce!.rest, samples.offAtOnce!.rest),
  ];
}

export const traceCost = () =>
  inArena((traced) => inArena((plain) => clicks(traced, plain), { flags: ['--policy', 'allow', '--traces', 'off'] }));

async function storeLongRun({ rig, call }: Arena) {
  const content = (await call('screenshot', { window: 'desktop' })).image!;
  const database = openDatabase(join(rig.dataDir, 'deskhand.db'));
  const store = new TraceStore(database, { trace_days: 7, trace_mb: 4096 }, console);
  const started = Date.now() - STEPS * 200;
  const run = store.openRun('long', started);
  let after: Shot | undefined;
  for (let index = 0; index < STEPS; index++) {
    const before = after;
    if (index % STEPS_PER_PICTURE === 0)
      after = { bounds: { x: 0, y: 0, width: 1920, height: 1080 }, type: 'image/png', content };
    store.add(run, sampleStep(index, { time: started + index * 200, before, after }), ['editor']);
  }
  store.close();
  database.close();
  return run;
}

export const longRun = () =>
  inArena(async (arena): Promise<Result[]> => {
    const run = await storeLongRun(arena);
    const file = join(arena.rig.folder, 'run.html');
    assert.equal((await arena.rig.cli(['trace', `${run}`, '--out', file])).code, 0);
    const browser = await launchChromium();
    try {
      const [live, exported] = [await browser.newPage(), await browser.newPage()];
      await live.goto((await arena.rig.cli(['console'])).stdout.trim());
      const opens = async (tab: typeof live, open: () => Promise<unknown>) => {
        const shown = () =>
          tab
            .locator('.step .shot img')
            .last()
            .evaluate((image: HTMLImageElement) => image.decode());
        return (await timed(() => open().then(shown))).ms;
      };
      const samples = await inTurn(ROUNDS.open, {
        async 'in the console'() {
          await live.getByRole('link', { name: 'Live' }).waitFor();
          await live.evaluate('location.hash = "#runs"');
          const link = live.getByRole('link', { name: /long/ });
          await link.waitFor();
          return opens(live, () => link.dispatchEvent('click'));
        },
        async 'from its export'() {
          await exported.goto('about:blank');
          return opens(exported, () => exported.goto(`file://${file}`));
        },
      });
      return Object.entries(samples).map(([where, { first, rest }]) => ({
        work: `A run of 5,000 steps and 1,000 pictures opens ${where}`,
        deskhand: spread([first, ...rest]),
        target: `${OPEN_MS} ms`,
        holds: median([first, ...rest]) < OPEN_MS,
      }));
    } finally {
      await browser.close();
    }
  });
