import { resolve } from 'node:path';
import { dataFolder } from '../core/data-folder.js';
import { messageOf, UserError } from '../core/errors.js';
import { Connection } from '../library/connection.js';
import { countOf, summary, type ReplayData, type Run, type StepOutcome } from '../qa/recording/outcome.js';
import { writeShared } from '../qa/output-file.js';
import { readRecording } from '../qa/recording/recording.js';
import { htmlReport, junitReport } from '../qa/recording/reports.js';
import { environmentVariable, variablesIn } from '../qa/recording/variables.js';
import { serviceForReplay } from './replay-service.js';
import type { SettingFlags } from './setting-flags.js';
import { writeTrace } from './trace-file.js';

export interface ReplayFlags {
  junit?: string;
  report?: string;
  trace?: string;
  var?: Record<string, string>;
  speed?: string;
  timeout?: string;
  from?: string;
  keepGoing?: boolean;
}

const print = (line: string): void => void process.stdout.write(`${line}\n`);

export async function replay(file: string, flags: ReplayFlags, settings: SettingFlags): Promise<void> {
  const path = resolve(file);
  const steps = readRecording(path);
  const reports = [
    { given: flags.junit, write: junitReport },
    { given: flags.report, write: htmlReport },
  ].flatMap(({ given, write }) => (given === undefined ? [] : { file: resolve(given), write }));
  if (new Set([path, ...reports.map((each) => each.file)]).size <= reports.length)
    throw new UserError('The recording and each report need a file of their own.');
  const fromEnvironment = variablesIn(steps).map((name) => [name, environmentVariable(name)] as const);
  const variables = { ...Object.fromEntries(fromEnvironment.filter(([, value]) => value !== undefined)), ...flags.var };

  const service = await serviceForReplay(settings);
  let connection: Connection | undefined;
  const run: Run = { path, started: new Date().toISOString(), outcomes: [] };
  try {
    connection = await Connection.open(service, 'replay');
    const { speed, timeout, keepGoing, from } = flags;
    const first = { path, variables, speed, timeout_ms: timeout, keep_going: keepGoing, from };
    const traced = await playAll(connection, run, first);
    if (traced !== undefined && countOf(run.outcomes, 'failed') > 0) {
      const beside = (reports.at(-1)?.file ?? path).replace(/(\.\w+)?$/, '.trace.html');
      run.trace = await leaveTrace(service.dataDir, traced, resolve(flags.trace ?? beside));
    }
  } finally {
    await connection?.close();
    await service.release?.();
  }
  print(summary(run.outcomes));
  if (run.trace) print(`trace: ${run.trace}`);
  for (const { file: report, write } of reports) writeShared(report, write(run));
  if (countOf(run.outcomes, 'failed') > 0) process.exitCode = 1;
}

/** A trace that cannot be written must not cost the reports. */
async function leaveTrace(dataDir: string, run: number, file: string): Promise<string | undefined> {
  try {
    await writeTrace(dataFolder({ DESKHAND_DATA_DIR: dataDir }), file, { run });
    return file;
  } catch (error) {
    process.stderr.write(`The trace was not written. ${messageOf(error)}\n`);
    return undefined;
  }
}

/**
 * Each step is a call of its own, so that it has a call's whole time for waiting and for approval.
 * Returns the id of the run that traces them.
 */
async function playAll(connection: Connection, run: Run, first: Record<string, unknown>): Promise<number | undefined> {
  let traced: number | undefined;
  for (let args: object | undefined = first; args;) {
    const answer = await connection.send('replay', { ...args, steps: 1 }).catch((error: Error) => ({
      text: `unknown_outcome: ${error.message}`,
      data: { replay: undefined, run: undefined },
    }));
    traced = (answer.data.run as number | undefined) ?? traced;
    const data = answer.data.replay as ReplayData | undefined;
    if (!data && run.outcomes.length === 0) throw new UserError(answer.text);
    // A pause, or the service's end, comes between two steps. The steps so far still belong in the reports.
    const cutShort: StepOutcome = {
      step: run.outcomes.length + 1,
      line: run.outcomes.at(-1)?.line ?? 1,
      title: 'the replay was cut short',
      status: 'failed',
      ms: 0,
      message: answer.text,
    };
    for (const outcome of data?.outcomes ?? [cutShort]) {
      run.outcomes.push(outcome);
      const { status, step, title, ms, line, message } = outcome;
      if (status === 'passed') print(`ok     ${step}/${data?.total} ${title} (${ms} ms)`);
      if (status === 'failed')
        print(`FAILED ${step}/${data?.total ?? '?'} ${title}, line ${line}\n${message.replace(/^/gm, '       ')}`);
    }
    args = data?.next === undefined ? undefined : { ...first, from: data.next };
  }
  return traced;
}
