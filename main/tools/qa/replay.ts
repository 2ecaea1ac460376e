import { resolve } from 'node:path';
import { z } from 'zod';
import { PerClient } from '../../core/client.js';
import { ToolError, type ErrorCode } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { plural, quote } from '../../core/text.js';
import { subjectShot } from '../../qa/checks/subject.js';
import { checkOutput, writeOutput } from '../../qa/output-file.js';
import { summary, type ReplayData, type StepOutcome } from '../../qa/recording/outcome.js';
import { readRecording } from '../../qa/recording/recording.js';
import { Replay } from '../../qa/recording/replay.js';
import { htmlReport, junitReport, REPORT_SIGN } from '../../qa/recording/reports.js';
import { permittedPath, renderShot } from '../images.js';
import type { Result } from '../reply.js';
import * as shape from '../shapes.js';
import { type Arguments, defineTool, type Call } from '../tool.js';

interface Unfinished {
  run: Replay;
  /** Each report's path, and what writes it. */
  reports: [string, typeof junitReport][];
  overwrite: boolean;
}

/** The replay that each client may resume. */
const unfinished = new PerClient<{ current?: Unfinished }>(() => ({}));

const input = {
  path: shape.name,
  variables: z
    .record(z.string(), z.coerce.string().max(LIMITS.textCharacters))
    .optional()
    .describe('A value for each ${name}'),
  speed: z.number().min(0).max(1000).optional().describe('1 keeps the recorded pauses; by default there are none'),
  keep_going: shape.flag,
  timeout_ms: shape.timeout.describe("Each step's wait"),
  from: z.number().int().min(1).optional().describe('The step to start or resume at'),
  steps: z.number().int().min(1).optional().describe('Pause after this many'),
  junit: shape.name.optional().describe('A JUnit XML file to write'),
  report: shape.name.optional().describe('An HTML file to write'),
  overwrite: shape.flag,
};
type Job = Arguments<typeof input>;

export const replay = defineTool({
  name: 'replay',
  description:
    'Run a recording. Each step waits for its window and target. It stops at the first failure, unless keep_going. A long one says where to resume.',
  effect: 'input',
  input,
  logged: ['path', 'speed', 'timeout_ms', 'from', 'steps', 'junit', 'report'],
  retryable: false,
  runsSteps: 'recorded',
  async run(args, call): Promise<void> {
    const { actor, reply } = call;
    const slot = unfinished.of(actor.client);
    const kept = slot.current;
    const resumes =
      kept?.run.path === resolve(call.actor.client.directory, args.path) &&
      args.from !== undefined &&
      kept.run.next === args.from;
    const told = resumes ? kept.run.outcomes.length : 0;
    // It is out of the slot while it plays, so that two calls cannot run one step twice.
    slot.current = undefined;
    const current = resumes ? kept : await prepare(call, args);
    const { run } = current;
    const player = {
      actor,
      step: call.step.bind(call),
      picture: (result?: Result, window?: string) => pictureOf(call, result, window),
    };
    await run.play(player, args.steps).catch((error: unknown) => {
      if (!actor.deadline.signal.aborted) throw error;
    });

    const { path, started, next } = run;
    const outcomes = run.outcomes.slice(told);
    reply.data.replay = { path, started, outcomes, next, total: run.steps.length } satisfies ReplayData;
    if (next === undefined) return conclude(call, current);
    slot.current = current;
    const failures = run.outcomes.filter(({ status }) => status === 'failed').length;
    const way = `${next - 1} of ${plural(run.steps.length, 'step')}, ${failures} failed. Resume with from ${next}.`;
    if (args.steps === undefined) throw new ToolError('timeout', `The call's time ran out after ${way}`);
    reply.line(`not finished: paused after ${way}`);
  },
});

async function prepare(call: Call, job: Job): Promise<Unfinished> {
  const { from = 1, overwrite = false } = job;
  const path = await permittedPath(call, job.path, 'read');
  const run = new Replay(path, readRecording(path), job, (tool) => call.toolNamed(tool)?.recorded);
  if (from > run.steps.length)
    throw new ToolError(
      'invalid_argument',
      `from is ${from}, and the recording has ${plural(run.steps.length, 'step')}.`,
    );
  run.check((tool, args) => call.checkStep(tool, args), from);
  run.skipTo(from);
  const reports: Unfinished['reports'] = [];
  for (const [given, write] of [
    [job.junit, junitReport],
    [job.report, htmlReport],
  ] as const) {
    if (given === undefined) continue;
    const file = await permittedPath(call, given, 'write');
    checkOutput(file, REPORT_SIGN, overwrite);
    reports.push([file, write]);
  }
  return { run, reports, overwrite };
}

function conclude({ reply }: Call, { run, reports, overwrite }: Unfinished): void {
  const failures = run.outcomes.filter(({ status }) => status === 'failed');
  const [first] = failures;
  reply.line(first ? summary(run.outcomes) : `passed: replayed ${summary(run.outcomes)}`);
  for (const [file, write] of reports) {
    writeOutput(file, write(run), REPORT_SIGN, overwrite);
    reply.line(`wrote ${quote(file)}`);
  }
  if (!first) return;
  const headline = ({ step, line, title, message, code = '' }: StepOutcome): string =>
    `Step ${step} (line ${line}, ${title}) failed: ${message.split('\n')[0]!.slice(code.length + 2)}`;
  const [, ...details] = first.message.split('\n');
  const lines = [...details.filter((line) => !line.startsWith('image ')), ...failures.slice(1).map(headline)];
  reply.list(lines, (left) => `${plural(left, 'more line')}: see the report`);
  throw new ToolError(first.code as ErrorCode, headline(first));
}

/** The step's own image, such as a diff; else its window; else the desktop. */
async function pictureOf({ actor }: Call, result: Result | undefined, window = 'desktop'): Promise<string | undefined> {
  const capture = async (): Promise<Result['images'][number]> => {
    const shot = await subjectShot(actor, { window }).catch(() => subjectShot(actor, { window: 'desktop' }));
    return renderShot(shot, {}, LIMITS.imageBytes);
  };
  const picture = result?.images.at(-1) ?? (await capture().catch(() => undefined));
  return picture && `data:${picture.mimeType};base64,${picture.bytes.toString('base64')}`;
}
