// Runs the task suite and writes down what each job cost. It is a Vitest file because the jobs assert with Vitest.
import { appendFileSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, beforeAll, test } from 'vitest';
import { everydayJobs } from '../tests/apps/everyday-jobs.js';
import { type Rig, startRig } from '../tests/support/service.js';
import { runJob } from '../tests/tasks/job.js';
import { jobs } from '../tests/tasks/jobs/index.js';
import { type Library, startLibrary } from './peers.js';
import type { JobCost } from './rows/suite.js';
import { imageTokens, textTokens } from './tokens.js';

type Reply = { text: string; images: Uint8Array[] };

async function tokensOf({ text, images }: Reply) {
  const sizes = await Promise.all(images.map((image) => sharp(image).metadata()));
  return sizes.reduce((sum, { width, height }) => sum + imageTokens(width, height), textTokens(text));
}

let rig: Rig;
let peer: Library | undefined;
beforeAll(async () => {
  rig = await startRig();
  if (process.env.BENCH_PEER) peer = startLibrary('cua-driver', rig.env);
});
afterAll(async () => {
  peer?.close();
  await rig.close();
});

const chosen = process.env.BENCH_EVERYDAY ? everydayJobs : jobs;

test.for(process.env.BENCH_TWICE ? chosen.flatMap((job) => [job, job]) : chosen)('$name', async (job) => {
  const cost: JobCost = { name: job.name, passed: false, ms: 0, calls: [] };
  const connect: Rig['connect'] = async (options) => {
    const agent = await rig.connect(options);
    const reads = (await agent.client.listTools()).tools
      .filter(({ annotations }) => annotations?.readOnlyHint)
      .map(({ name }) => name);
    const call = agent.try.bind(agent);
    agent.try = async (tool, ...rest) => {
      const started = performance.now();
      const reply = await call(tool, ...rest);
      cost.ms += performance.now() - started;

      const acts = !reads.includes(tool);
      // A read of the peer's that fails counts as costing it nothing.
      const state = acts ? await peer?.call<Reply>('topWindowState').catch(() => undefined) : undefined;
      const { value = { text: '', images: [] } } = state ?? {};
      const peerTokens = { all: await tokensOf(value), text: textTokens(value.text) };
      cost.calls.push({ tool, acts, tokens: await tokensOf(reply), peerTokens });
      return reply;
    };
    return agent;
  };
  try {
    await runJob({ ...rig, connect }, job);
    cost.passed = true;
  } finally {
    appendFileSync(process.env.BENCH_COSTS!, `${JSON.stringify(cost)}\n`);
  }
});
