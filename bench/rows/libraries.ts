// Code that Deskhand writes by hand, beside the library that would replace it.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { figure, median, type Result, type Samples } from '../measure.js';
import { PEERS_FOLDER } from '../peers.js';

/** Hand-written code stays while the library takes this many times as long. */
const WORTH_KEEPING = 1.5;

type Timings = Record<string, { elapsed: Samples; cpu: Samples }>;

/** sharp chooses its build once in a process, so each job has a process of its own. */
function measure(job: string, library: string, preload: string[] = []): Result[] {
  const script = fileURLToPath(new URL('../library-jobs.ts', import.meta.url));
  const output = execFileSync(process.execPath, [...preload, '--import', 'tsx', script, job], {
    encoding: 'utf8',
    env: { ...process.env, BENCH_PEERS: PEERS_FOLDER },
  });
  return Object.entries(JSON.parse(output) as Timings).map(([work, { elapsed, cpu }]) => {
    const ms = (samples: Samples, name: string) => median(samples[name]!.rest);
    const show = (name: string) => `${figure(ms(elapsed, name))} ms, ${figure(ms(cpu, name))} ms CPU`;
    const times = (samples: Samples) => ms(samples, 'library') / ms(samples, 'own');
    return {
      work,
      deskhand: show('own'),
      against: `${library} ${show('library')}`,
      ratio: `${times(elapsed).toFixed(1)}×, CPU ${times(cpu).toFixed(1)}×`,
      target: `${WORTH_KEEPING}×`,
      holds: times(elapsed) >= WORTH_KEEPING,
    };
  });
}

export async function libraries(): Promise<Result[]> {
  const wasm = ['--require', fileURLToPath(new URL('../wasm-sharp.cjs', import.meta.url))];
  return [...measure('images', 'sharp'), ...measure('images', 'wasm sharp', wasm), ...measure('transport', 'the SDK')];
}
