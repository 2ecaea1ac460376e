import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { ToolError } from '../../core/errors.js';
import { plural, quote } from '../../core/text.js';
import { checkOutput, writeOutput } from '../../qa/output-file.js';
import { EXPORT_SIGN, exportTest } from '../../qa/recording/export-test.js';
import { carryBaselines } from '../../qa/recording/own-baselines.js';
import { Recorder } from '../../qa/recording/recorder.js';
import { readRecording, RECORDING_SIGN, type Step } from '../../qa/recording/recording.js';
import { permittedPath } from '../images.js';
import * as shape from '../shapes.js';
import { type Arguments, defineTool, type Call } from '../tool.js';
import { defaultBaselines } from './baseline.js';
import { checkExportable } from './exportable.js';

const input = {
  action: z.enum(['start', 'stop', 'export']),
  path: shape.name.optional(),
  to: shape.name.optional().describe("export's test file"),
  overwrite: shape.flag,
};
type Job = Arguments<typeof input>;

export const record = defineTool({
  name: 'record',
  description:
    'Record your actions and checks to a JSON Lines file that replay runs with no model. Passwords become variables. export writes the recording at path as a Playwright test.',
  effect: 'read',
  replacesFiles: true,
  input,
  logged: ['action', 'path', 'to'],
  retryable: false,
  run: (args, call) => ({ start, stop, export: exportFile })[args.action](call, args),
});

const draftsOf = ({ services }: Call): string => join(services.folder.path, 'recordings');

async function start(call: Call, { path: given, overwrite = false }: Job): Promise<void> {
  const { client } = call.actor;
  const { recorders } = call.services;
  const stamp = new Date().toISOString().replace(/[:.]/g, '-');
  const path =
    given === undefined
      ? join(draftsOf(call), `${stamp}-${client.id}.jsonl`)
      : await permittedPath(call, given, 'write');
  const running = recorders.get(client);
  if (running) throw new ToolError('busy', `You are recording to ${quote(running.path)}. Stop that first.`);
  const recorder = new Recorder(path, call.services.redactor);
  recorder.save(path, overwrite);
  recorders.set(client, recorder);
  call.reply.data.path = path;
  call.reply.line(`recording to ${quote(path)}. Use assert for what a replay must check.`);
}

async function withBaselines(call: Call, steps: readonly Step[], file: string, source: string): Promise<Step[]> {
  const carried = carryBaselines(steps, file, defaultBaselines(call), source);
  for (const each of carried.files) await permittedPath(call, each, 'write');
  carried.copy();
  return carried.steps;
}

async function stop(call: Call, { path: given, overwrite = false }: Job): Promise<void> {
  const { actor, reply, services } = call;
  const recorder = services.recorders.get(actor.client);
  if (!recorder) throw new ToolError('invalid_argument', 'You are not recording. Start with action start.');
  const path = given === undefined ? recorder.path : await permittedPath(call, given, 'write');
  const replaces = overwrite || path === recorder.path;
  checkOutput(path, RECORDING_SIGN, replaces);
  recorder.steps.splice(0, Infinity, ...(await withBaselines(call, recorder.steps, path, recorder.path)));
  recorder.save(path, replaces);
  if (path !== recorder.path && dirname(recorder.path) === draftsOf(call)) rmSync(recorder.path, { force: true });
  services.recorders.delete(actor.client);

  const variables = recorder.secrets.all;
  Object.assign(reply.data, { path, steps: recorder.steps.length, variables, gaps: recorder.gaps });
  reply.line(`recorded ${plural(recorder.steps.length, 'step')} to ${quote(path)}`);
  if (variables.length > 0) reply.line(`replay needs the variables: ${variables.join(', ')}`);
  const gaps = recorder.gaps.map((gap) => `not recorded: ${gap}`);
  reply.list(gaps, (left) => `${left} more were not recorded`);
}

async function exportFile(call: Call, { path: given, to, overwrite = false }: Job): Promise<void> {
  if (given === undefined || to === undefined) throw new ToolError('invalid_argument', 'export needs path and to.');
  const path = await permittedPath(call, given, 'read');
  const steps = readRecording(path);
  checkExportable(path, steps, (name) => call.toolNamed(name));
  const file = await permittedPath(call, to, 'write');
  checkOutput(file, EXPORT_SIGN, overwrite);
  const carried = await withBaselines(call, steps, file, path);
  writeOutput(file, exportTest(carried, path, file, defaultBaselines(call)), EXPORT_SIGN, overwrite);
  call.reply.line(`exported ${plural(steps.length, 'step')} to ${quote(file)}`);
}
