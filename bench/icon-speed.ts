// How long it takes to name 50 icons that were not seen before, through the worker: npx tsx bench/icon-speed.ts
// It draws them from Debian's adwaita-icon-theme, and needs a build.
import { readFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import type { Sighting } from '../main/perception/element.js';
import { iconsOf, SETS } from '../scripts/icon-model/sets.js';
import { PaintedScreen } from '../tests/unit/pixels/painted-screen.js';
import { drawToolbar } from './icon-toolbars.js';

const [COUNT, ROUNDS] = [50, 7];

/** Of this process and its worker. */
function processorMs(): number {
  const workers = spawnSync('pgrep', ['-P', String(process.pid), '-f', 'icons.js'], { encoding: 'utf8' }).stdout;
  const theirs = (workers.match(/\d+/g) ?? []).map((pid) => {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ').slice(11, 13);
    return 10 * (Number(user) + Number(system));
  });
  const { user, system } = process.cpuUsage();
  return theirs.reduce((sum, each) => sum + each, (user + system) / 1000);
}

const icons = iconsOf(
  SETS.find(({ source }) => source.endsWith('Adwaita'))!,
  '',
);
const screen = new PaintedScreen();
const rounds: { ms: number; cpu: number; named: number }[] = [];
for (let round = 0; round <= ROUNDS; round++) {
  const { frame, buttons } = await drawToolbar(icons.slice(round * COUNT, (round + 1) * COUNT), round);
  const accessible = buttons.map(({ bounds }, at): Sighting => {
    return {
      key: `${round} ${at}`,
      source: 'accessibility',
      role: 'button',
      name: '',
      states: [],
      actions: [],
      bounds,
    };
  });
  screen.showFrame(frame);
  const [cpu, started] = [processorMs(), performance.now()];
  const { sightings } = await screen.fuse({ accessible, opaque: [] });
  const ms = performance.now() - started;
  rounds.push({ ms, cpu: processorMs() - cpu, named: sightings.filter(({ guess }) => guess).length });
}
await screen.pixels.close();

const [first, ...rest] = rounds;
const median = (key: 'ms' | 'cpu' | 'named'): number =>
  Math.round(rest.map((each) => each[key]).sort((a, b) => a - b)[ROUNDS >> 1]!);
console.log(
  `${COUNT} new icons: ${median('ms')} ms, ${median('cpu')} ms of CPU, ${median('named')} with a meaning (medians of ${ROUNDS}).`,
);
console.log(
  `The first ${COUNT}, which start the worker: ${Math.round(first!.ms)} ms, ${Math.round(first!.cpu)} ms of CPU.`,
);
