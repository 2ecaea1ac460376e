import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** One line of the table. `holds` is undefined for a figure that has no target. */
export interface Result {
  work: string;
  deskhand: string;
  against?: string;
  ratio?: string;
  target?: string;
  holds?: boolean;
  /** What no tool can get below on this machine. */
  floor?: string;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
export const figure = (value: number) => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

/** The median, with the least and the greatest. */
export function spread(values: number[], unit = 'ms') {
  return `${figure(median(values))} ${unit} (${figure(Math.min(...values))}-${figure(Math.max(...values))})`;
}

export async function timed<T>(work: () => Promise<T>) {
  const started = performance.now();
  const value = await work();
  return { ms: performance.now() - started, value };
}

/** Each contender's samples. Its first, which also loads and compiles its code, is kept apart. */
export type Samples = Record<string, { first: number; rest: number[] }>;

/** Runs the contenders in turn, round after round, so that a busy spell costs them all alike. */
export async function inTurn(rounds: number, contenders: Record<string, (round: number) => Promise<number>>) {
  const samples: Samples = {};
  for (let round = 0; round <= rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const value = await run(round);
      if (round === 0) samples[name] = { first: value, rest: [] };
      else samples[name]!.rest.push(value);
    }
  }
  return samples;
}

/** Deskhand against the fastest of the others, and the first samples on a line of their own. */
export function compare(work: string, { Deskhand, ...others }: Samples, factor: number, floor?: string): Result[] {
  const peers = Object.entries(others);
  const line = (pick: (samples: Samples[string]) => number[], show: (values: number[]) => string) => {
    const times = Math.min(...peers.map(([, samples]) => median(pick(samples)))) / median(pick(Deskhand!));
    const against = peers.map(([name, samples]) => `${name} ${show(pick(samples))}`).join('; ');
    return { times, row: { deskhand: show(pick(Deskhand!)), against, ratio: `${times.toFixed(1)}×` } };
  };
  const usual = line(({ rest }) => rest, spread);
  const first = line(
    ({ first }) => [first],
    ([value]) => `${figure(value!)} ms`,
  );
  return [
    { work, ...usual.row, target: `${factor}×`, holds: usual.times >= factor, floor },
    { work: '(each tool’s first such call)', ...first.row },
  ];
}

const procFile = (pid: number | string, name: string) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    // It has ended meanwhile.
    return '';
  }
};

function family(pid: number): number[] {
  const children = procFile(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return [pid, ...children.flatMap(family)];
}

/** Of a process and its descendants. `pss` counts a shared page, such as Node's own code, once among them. */
export function usage(pid: number) {
  const sum = (of: (pid: number) => number) => family(pid).reduce((total, each) => total + of(each), 0);
  const megabytes = (file: string, field: string) =>
    sum((each) => Number(RegExp(`${field}:\\s*(\\d+)`).exec(procFile(each, file))?.[1] ?? 0) / 1024);
  const threads = (each: number) => (procFile(each, 'stat') ? readdirSync(`/proc/${each}/task`) : []);
  const cpuMs = sum((each) =>
    threads(each).reduce(
      (total, thread) => total + Number(procFile(each, `task/${thread}/schedstat`).split(' ')[0]) / 1e6,
      0,
    ),
  );
  return {
    cpuMs,
    rss: megabytes('status', 'VmRSS'),
    peak: megabytes('status', 'VmHWM'),
    pss: megabytes('smaps_rollup', 'Pss'),
  };
}

const QUIET = { stepMs: 150, share: 0.25, limitMs: 4000 };

/** Waits until an app has finished starting or drawing, so that no contender is timed against that. */
export async function quiet(pid: number) {
  for (let waited = 0, before = usage(pid).cpuMs; waited < QUIET.limitMs; waited += QUIET.stepMs) {
    await sleep(QUIET.stepMs);
    const spent = usage(pid).cpuMs - before;
    if (spent < QUIET.stepMs * QUIET.share) return;
    before += spent;
  }
}
