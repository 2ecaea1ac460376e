// What a look at a window without a tree costs: cold, unchanged, after one line changed, and from screen memory.
// Run it after a build: npx tsx bench/perception.ts [1920x1080] [3840x2160]
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { withDeadline } from '../main/core/deadline.js';
import { built, VERSION } from '../main/core/installation.js';
import { createPixelPerception } from '../main/perception/pixels/index.js';
import { settingsSchema } from '../main/settings/schema.js';
import { openDatabase } from '../main/store/database.js';
import { openDesktop } from '../native/broker/open-desktop.js';
import { startVirtualDesktop } from '../native/linux/x11/virtual-desktop.js';
import { median } from './measure.js';

const RUNS = 7;
const LIMIT_MS = 300_000;
const ROWS = 30;
const WORDS = 'order invoice parcel depot account ledger carrier refund pallet customs route batch'.split(' ');
const log = { debug() {}, info() {}, warn: console.error, error: console.error };

interface Cost {
  wall: number;
  /** Of the main threads of every process, which a busy machine disturbs less. */
  cpu: number;
}

const peakMegabytes = (pid: number) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
const cpuMs = (pid: number) => Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1e6;

/** Rows of about 50 characters, none like another, so that no cache helps a cold read. */
function row(number: number, edition = 0) {
  const words = [0, 1, 2, 3, 4].map((at) => WORDS[(number * (at + 3) + at * at + (number >> 2)) % WORDS.length]);
  return `${1000 + 37 * number + edition} ${words.join(' ')} ${(number * 7919) % 1000}.${edition}0 EUR`;
}

async function measure(width: number, height: number) {
  const folder = mkdtempSync(join(tmpdir(), 'deskhand-bench-'));
  const virtual = await startVirtualDesktop({ width, height });
  const env = { ...process.env, ...virtual.env };
  const fastPaths = { dxgi: 'off', graphicsCapture: 'off', uiaEvents: 'off', systemOcr: 'off' } as const;
  const backend = { dataDir: folder, version: VERSION, fastPaths, elevate: false };
  const desktop = await openDesktop({ script: built('broker.js'), env, backend, log: console.error });
  const database = openDatabase(join(folder, 'deskhand.db'));
  const start = () =>
    createPixelPerception({ desktop, database, log, settings: settingsSchema.parse({}), mayRemember: () => true });
  let pixels = start();
  try {
    await withDeadline(LIMIT_MS, async (deadline) => {
      const display = desktop.display(deadline);
      const feed = join(folder, 'feed');
      const print = (text: string) => writeFileSync(feed, text, { flag: 'a' });
      print('');
      const font = ['-fa', 'DejaVu Sans Mono', '-fs', String((11 * height) / 1080)];
      spawn('xterm', [...font, '-fullscreen', '-e', 'tail', '-n', '+1', '-f', feed], { env, stdio: 'ignore' });
      const fills = async () => (await display.windows()).find(({ bounds }) => bounds.width === width);
      // A terminal's text is never remembered, so this one stands for any other drawn text.
      const window = { ...(await deadline.poll(LIMIT_MS, fills))!, id: 'w1', app: 'canvas', className: 'Canvas' };

      let { version } = await display.changes(undefined);
      async function show(text: string) {
        let seen = (await display.changes(undefined)).version;
        const moved = async () => seen !== (seen = (await display.changes(seen)).version);
        print(text);
        await deadline.poll(LIMIT_MS, moved);
        do await deadline.sleep(300);
        while (await moved());
      }
      const accessible: [] = [];
      const processes = () => [process.pid, pixels.statistics().workerPid ?? [], ...desktop.brokers().pids].flat();
      const totalCpuMs = () => processes().reduce((sum, pid) => sum + cpuMs(pid), 0);
      async function look(expected: string) {
        const [started, cpuBefore] = [performance.now(), totalCpuMs()];
        const report = await display.changes(version);
        version = report.version;
        const changed = report.changes.map(({ rect }) => rect);
        const view = { window, popups: [], covers: [], accessible, opaque: [window.bounds], changed };
        const { sightings } = await pixels.fuse({ ...view, scope: 'opaque' }, deadline);
        const spent = { wall: performance.now() - started, cpu: totalCpuMs() - cpuBefore };
        if (!sightings.some(({ name }) => name === expected)) throw new Error(`The look missed "${expected}".`);
        return spent;
      }
      async function repeat(run: (index: number) => Promise<Cost>) {
        const times = [];
        for (let index = 1; index <= RUNS; index++) times.push(await run(index));
        return { wall: median(times.map(({ wall }) => wall)), cpu: median(times.map(({ cpu }) => cpu)) };
      }

      // The worker and its models are loaded first, so that the cold read is only the reading.
      await show('Loading the models');
      await look('Loading the models');
      await show(`\r${Array.from({ length: ROWS }, (_, number) => row(number)).join('\n')}`);
      const cold = await look(row(ROWS - 1));
      const unchanged = await repeat(() => look(row(0)));
      const oneLine = await repeat(async (edition) => {
        await show(`\r\x1b[K${row(ROWS - 1, edition)}`);
        return look(row(ROWS - 1, edition));
      });
      const peak = processes().map(peakMegabytes);
      const remembered = await repeat(async () => {
        await pixels.close();
        pixels = start();
        const spent = await look(row(0));
        if (pixels.statistics().workerPid !== undefined) throw new Error('The screen was not recalled.');
        return spent;
      });
      const against = (cost: Cost) => ({
        ms: Number(cost.wall.toFixed(1)),
        'of cold': `1/${Math.floor(cold.wall / cost.wall)}`,
        'CPU ms': Number(cost.cpu.toFixed(1)),
        'of cold CPU': `1/${Math.floor(cold.cpu / cost.cpu)}`,
      });
      console.table({
        cold: against(cold),
        'one line changed': against(oneLine),
        unchanged: against(unchanged),
        remembered: against(remembered),
      });
      console.log(
        `Peak memory: ${peak.reduce((a, b) => a + b).toFixed(0)} MB (this process, OCR, brokers: ${peak.map(Math.round).join(', ')})`,
      );
    });
  } finally {
    await pixels.close();
    await desktop.close();
    await virtual.close();
    database.close();
    rmSync(folder, { recursive: true });
  }
}

for (const size of process.argv.length > 2 ? process.argv.slice(2) : ['1920x1080', '3840x2160']) {
  const [width, height] = size.split('x').map(Number);
  console.log(`${size}, load ${loadavg()[0]!.toFixed(1)}`);
  await measure(width!, height!);
}
