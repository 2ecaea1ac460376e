import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WRITER_JOB } from '../../tests/apps/everyday-jobs.js';
import { figure, median, type Result } from '../measure.js';
import { imageTokens } from '../tokens.js';

export interface JobCost {
  name: string;
  passed: boolean;
  /** Spent in Deskhand's calls. */
  ms: number;
  calls: { tool: string; acts: boolean; tokens: number; peerTokens: { all: number; text: number } }[];
}

const PARTS = ['accessibility', 'pixels', 'memory', 'expectations'];
const MEDIAN_TOKENS = 45;
const FEWER = 10;
const AGAIN = 1.3;
const EVERYDAY = { writer: 900, fewer: 15, percentile: 150 };

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

function runSuite(env: Record<string, string>, names = '') {
  const folder = mkdtempSync(join(tmpdir(), 'deskhand-bench-'));
  const file = join(folder, 'costs');
  try {
    const args = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'bench/vitest.config.ts', '-t', names];
    spawnSync(process.execPath, args, { env: { ...process.env, ...env, BENCH_COSTS: file }, stdio: 'ignore' });
    const jobs = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as JobCost);
    const calls = jobs.flatMap((job) => job.calls);
    const failed = jobs.filter(({ passed }) => !passed).map(({ name }) => name);
    const passing = `${jobs.length - failed.length} of ${jobs.length} jobs`;
    return { jobs, calls, failed, passing, tokens: sum(calls.map(({ tokens }) => tokens)) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function tokens(): Promise<Result[]> {
  const { calls, failed, passing, tokens } = runSuite({ BENCH_PEER: '1' });
  const steps = calls.filter(({ acts }) => acts);
  const typical = median(steps.map((step) => step.tokens));
  const against = (name: string, theirs: number): Result => ({
    work: 'Tokens for the task suite, first looks included',
    deskhand: figure(tokens),
    against: `${name} after each of ${steps.length} actions: ${figure(theirs)}`,
    ratio: `${(theirs / tokens).toFixed(1)}×`,
    target: `${FEWER}×`,
    holds: theirs >= FEWER * tokens,
  });
  return [
    {
      work: 'The task suite passes',
      deskhand: [passing, ...failed.map((name) => `failed: ${name}`)].join('; '),
      holds: failed.length === 0,
    },
    {
      work: 'Median tokens in an action’s reply',
      deskhand: figure(typical),
      target: `at most ${MEDIAN_TOKENS}`,
      holds: typical <= MEDIAN_TOKENS,
    },
    against('a screenshot', steps.length * imageTokens(1920, 1080)),
    against('cua-driver’s window state', sum(steps.map(({ peerTokens }) => peerTokens.all))),
    {
      ...against(
        'the text of that alone, without its screenshot,',
        sum(steps.map(({ peerTokens }) => peerTokens.text)),
      ),
      work: '(the same)',
      target: undefined,
      holds: undefined,
    },
  ];
}

export async function everyday(): Promise<Result[]> {
  const { jobs, calls, failed, passing, tokens } = runSuite({ BENCH_EVERYDAY: '1' });
  const replies = calls.flatMap((call) => (call.acts ? call.tokens : [])).sort((a, b) => a - b);
  const percentile = replies[Math.ceil(0.95 * replies.length) - 1]!;
  const pictures = replies.length * imageTokens(1920, 1080);
  const writerCalls = jobs.find(({ name }) => name === WRITER_JOB)!.calls;
  const fromFirstLook = writerCalls.slice(writerCalls.findIndex(({ tool }) => tool === 'observe'));
  const writer = sum(fromFirstLook.map((call) => call.tokens));
  return [
    { work: 'The real-app jobs pass', deskhand: [passing, ...failed].join('; '), holds: failed.length === 0 },
    {
      work: 'Writer: a first look, a Replace All and three small edits',
      deskhand: `${figure(writer)} tokens`,
      target: `at most ${EVERYDAY.writer}`,
      holds: writer <= EVERYDAY.writer,
    },
    {
      work: 'Tokens for the real-app jobs, first looks included',
      deskhand: figure(tokens),
      against: `a screenshot after each of ${replies.length} actions: ${figure(pictures)}`,
      ratio: `${(pictures / tokens).toFixed(1)}×`,
      target: `${EVERYDAY.fewer}×`,
      holds: pictures >= EVERYDAY.fewer * tokens,
    },
    {
      work: 'The 95th percentile of an action’s reply in them',
      deskhand: `${percentile} tokens; median ${median(replies)}; largest ${replies.slice(-5).join(', ')}`,
      target: `at most ${EVERYDAY.percentile}`,
      holds: percentile <= EVERYDAY.percentile,
    },
  ];
}

/** Against a second run without the two, since that too finds the code loaded and its lines of text cached. */
export async function secondRun(): Promise<Result[]> {
  const kinds: [string, Record<string, string>][] = [
    ['with a tree', {}],
    ['from pixels alone', { DESKHAND_ACCESSIBILITY: 'false' }],
  ];
  return kinds.map(([how, env]) => {
    const [remembering, forgetting] = ['true', 'false'].map((on) =>
      runSuite({ ...env, BENCH_TWICE: '1', DESKHAND_MEMORY: on, DESKHAND_EXPECTATIONS: on }, 'gtk3:'),
    );
    const failed = [...remembering!.failed, ...forgetting!.failed];
    const runs = (jobs: JobCost[], run: number) =>
      jobs.filter(({ name }, at) => at % 2 === run && !failed.includes(name)).map(({ ms }) => ms);
    const [first, second, without] = [
      runs(remembering!.jobs, 0),
      runs(remembering!.jobs, 1),
      runs(forgetting!.jobs, 1),
    ];
    const ratio = sum(without) / sum(second);
    return {
      work: `The second run of ${second.length} jobs ${how}, with screen memory and expectations`,
      deskhand: `${figure(sum(second))} ms; the first run ${figure(sum(first))} ms`,
      against: `a second run without them ${figure(sum(without))} ms`,
      ratio: `${ratio.toFixed(2)}×`,
      target: `${AGAIN}×`,
      holds: ratio >= AGAIN,
    };
  });
}

/** A job that fails stops early, so time and tokens are compared over the jobs that pass both ways. */
export async function parts(): Promise<Result[]> {
  const whole = runSuite({});
  const costOf = (jobs: JobCost[], names: string[]) => {
    const chosen = jobs.filter(({ name }) => names.includes(name));
    const tokens = sum(chosen.flatMap(({ calls }) => calls.map((call) => call.tokens)));
    return `${figure(sum(chosen.map(({ ms }) => ms)) / 1000)} s, ${figure(tokens)} tokens`;
  };
  return PARTS.map((part) => {
    const { jobs, passing } = runSuite({ [`DESKHAND_${part.toUpperCase()}`]: 'false' });
    const both = jobs.filter(({ name, passed }) => passed && !whole.failed.includes(name)).map(({ name }) => name);
    return {
      work: `The task suite without ${part}`,
      deskhand: `${passing}; ${costOf(jobs, both)}`,
      against: `with it: ${whole.passing}; ${costOf(whole.jobs, both)}`,
    };
  });
}
