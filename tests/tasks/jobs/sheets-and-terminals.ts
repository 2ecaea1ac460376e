import { expect } from 'vitest';
import type { Job, Workbench } from '../job.js';

const XTERM = ['-fa', 'DejaVu Sans Mono', '-fs', '12', '-e', 'sh'];
const FOOT = ['--font=DejaVu Sans Mono:size=12', 'sh'];

/** Neither has a tree. xterm needs X. */
const openTerminal = (bench: Workbench) =>
  bench.rig.env.WAYLAND_DISPLAY ? bench.open('foot', FOOT) : bench.open('xterm', XTERM);

async function openSheet(bench: Workbench, file: string) {
  const profile = `-env:UserInstallation=file://${bench.rig.folder}/office`;
  await bench.agent
    .launch('soffice', [profile, '--norestore', '--nologo', '--nolockcheck', '--calc', '--infilter=CSV:44,34,76', file])
    .then(({ pid }) => bench.own(pid));
  await bench.agent.call('wait', { role: 'table', timeout_ms: 45_000 });
}

async function saveAsCsv({ agent }: Workbench) {
  await agent.call('press', { keys: 'ctrl+s', expect: 'Use Text CSV Format', timeout_ms: 20_000 });
  await agent.call('press', { keys: 'enter' });
}

export const sheetJobs: Job[] = [
  {
    name: 'calc: read the end of 10,000 rows and add their total',
    async run(bench) {
      const { agent } = bench;
      const file = bench.file(
        'rows.csv',
        Array.from({ length: 10_000 }, (_, index) => `row ${index + 1},${index + 1}\n`).join(''),
      );
      await openSheet(bench, file);
      expect(await agent.call('read', { range: 'A9999:B10001' })).toMatch(
        /\nA9999: "row 9999" "9999"\nA10000: "row 10000" "10000"$/,
      );
      await agent.call('press', { keys: 'ctrl+down down right' });
      await agent.call('type', { text: '=SUM(B1:B10000)', submit: true });
      await saveAsCsv(bench);
      await bench.saved(file).toMatch(/\nrow 10000,10000\n,50005000\n$/);
    },
  },
  {
    name: 'calc: paste tab-separated rows',
    async run(bench) {
      const { agent } = bench;
      const file = bench.file('stock.csv', 'part,count\n');
      await openSheet(bench, file);
      await agent.call('press', { keys: 'down' });
      await agent.call('type', {
        text: 'bolt\t40\nnut\t75\nwasher\t12\n',
        method: 'paste',
        expect: 'Text Import',
        timeout_ms: 20_000,
      });
      await agent.call('click', { name: 'OK', role: 'button' });
      await expect
        .poll(() => agent.call('read', { range: 'A4:B4' }), { timeout: 20_000 })
        .toContain('A4: "washer" "12"');
      await saveAsCsv(bench);
      await bench.saved(file).toBe('part,count\nbolt,40\nnut,75\nwasher,12\n');
    },
  },
];

export const terminalJobs: Job[] = [
  {
    name: 'xterm: run a command and use its output',
    async run(bench) {
      const { agent } = bench;
      const file = bench.file('answer.txt');
      await openTerminal(bench);
      await agent.call('type', { text: 'sleep 1; echo result $((123 * 45))', submit: true });
      const found = await agent.call('wait', { name: 'result', new: true, timeout_ms: 30_000 });
      await agent.call('type', { text: `echo ${/result (\d+)/.exec(found)?.[1]} > ${file}`, submit: true });
      await bench.saved(file).toBe('5535\n');
    },
  },
  {
    name: 'xterm: paste a long command, and interrupt another',
    async run(bench) {
      const { agent } = bench;
      const file = bench.file('long.txt');
      const words = 'word '.repeat(60).trim();
      await openTerminal(bench);
      await agent.call('type', { text: `echo '${words}' > ${file}; echo started; sleep 600`, submit: true });
      await bench.saved(file).toBe(`${words}\n`);
      await agent.call('press', { keys: 'ctrl+c' });
      await agent.call('type', { text: `echo again > ${file}`, submit: true });
      await bench.saved(file).toBe('again\n');
    },
  },
];
