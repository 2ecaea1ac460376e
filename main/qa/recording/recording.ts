import { readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { ROLES } from '../../../native/contract/accessibility.js';
import { coerce } from '../../core/coerce.js';
import { hasCode, messageOf, ToolError } from '../../core/errors.js';
import { decodeText } from '../../core/files.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { QA_LIMITS } from '../limits.js';

const FORMAT = 'deskhand-recording';
const FORMAT_VERSION = 1;
const MAX_DEPTH = 8;
const COMMENT = /^(#|\/\/)/;

export const HEADER = `${JSON.stringify({ format: FORMAT, version: FORMAT_VERSION })}\n`;
/** How a file of this kind is known, before it is overwritten. */
export const RECORDING_SIGN = `{"format":"${FORMAT}"`;

const text = z.string().max(LIMITS.nameCharacters).optional();
const query = z.strictObject({
  role: z.enum(ROLES).optional(),
  name: text,
  automation_id: text,
  near: text,
  nth: z.number().int().min(1).optional(),
});
/** Steps that share an alias work in one window, whatever becomes of its title. */
const window = z
  .strictObject({ app: text, title: text, alias: text })
  .refine(({ app, title }) => (app ?? title) !== undefined, 'needs app or title');

const stepSchema = z.strictObject({
  tool: z.string().min(1).max(LIMITS.nameCharacters),
  args: z.record(z.string(), z.unknown()).default({}),
  window: window.optional(),
  /** The element whose corner the points in `args` count from. Empty for the window's corner. */
  origin: query.optional(),
  /** Where a drag ends. */
  to: query.optional(),
  to_window: window.optional(),
  /** The time that passed before this step. */
  pause_ms: z.number().min(0).optional(),
  note: text,
});

export type Step = z.output<typeof stepSchema>;
export type StepWindow = z.output<typeof window>;

export interface NumberedStep extends Step {
  line: number;
}

export function lineError(
  path: string,
  line: number,
  why: string,
  code: ToolError['code'] = 'invalid_argument',
): ToolError {
  return new ToolError(code, `${quote(path, 300)}, line ${line}: ${why} No step was run.`);
}

/** One line of the file at `path`. A folder of baselines is kept relative, so that the two can move together. */
export function formatStep({ tool, args, ...rest }: Step, path: string): string {
  const folder = typeof args.folder === 'string' ? portablePath(args.folder, path) : undefined;
  return `${JSON.stringify({ tool, args: folder ? { ...args, folder } : args, ...rest })}\n`;
}

export function portablePath(target: string, fromFile: string): string {
  return relative(dirname(fromFile), target).replaceAll(sep, '/') || '.';
}

export function readRecording(path: string): NumberedStep[] {
  let content: string;
  try {
    const found = statSync(path);
    if (!found.isFile()) throw new Error('it is not a file.');
    if (found.size > QA_LIMITS.recordingBytes)
      throw new Error(`it is over the limit of ${QA_LIMITS.recordingBytes >> 20} MB.`);
    content = decodeText(readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) throw new ToolError('not_found', `There is no file ${quote(path, 300)}.`);
    throw new ToolError('invalid_argument', `Cannot read ${quote(path, 300)}: ${messageOf(error)}`);
  }
  return parseRecording(content, path);
}

export function parseRecording(content: string, path: string): NumberedStep[] {
  const steps: NumberedStep[] = [];
  for (const [index, raw] of content.split(/\r\n|\r|\n/).entries()) {
    // Joined files have a byte order mark inside, which counts as space, and DOS ends a file with Ctrl+Z.
    const source = raw.replace('\x1a', '').trim();
    if (source === '' || COMMENT.test(source)) continue;
    try {
      if (steps.length >= QA_LIMITS.recordingSteps) throw new Error(`The limit is ${QA_LIMITS.recordingSteps} steps.`);
      const step = parseLine(source);
      if (typeof step?.args.folder === 'string') step.args.folder = resolve(dirname(path), step.args.folder);
      if (step) steps.push({ ...step, line: index + 1 });
    } catch (error) {
      throw lineError(path, index + 1, messageOf(error));
    }
  }
  if (steps.length === 0) throw new ToolError('invalid_argument', `${quote(path, 300)} holds no steps.`);
  return steps;
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

/** Undefined for a header. */
function parseLine(source: string): Step | undefined {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch (error) {
    // The parser's own message quotes the line, and the path may be of a file that is no recording.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const place = position === undefined ? '' : ` at column ${Number(position) + 1}`;
    throw new Error(`It is not valid JSON${place}. Each step is one object on one line.`, { cause: error });
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw new Error('A step must be a JSON object.');
  if (isTooDeep(value)) throw new Error(`It is nested more than ${MAX_DEPTH} deep.`);
  if (!('tool' in value) && ('version' in value || 'format' in value)) return void checkHeader(value);

  const parsed = stepSchema.safeParse(coerce(value, stepSchema));
  if (!parsed.success) {
    const issue = parsed.error.issues[0]!;
    const where = issue.path.join('.') || 'A step';
    if (issue.code === 'unrecognized_keys') throw new Error(`${where} has no field ${quote(issue.keys[0]!, 40)}.`);
    throw new Error('tool' in value ? `${where}: ${issue.message}.` : 'A step needs tool.');
  }
  const step = parsed.data;
  // A call would take null for an argument left out, and so check less or click elsewhere.
  const empty = Object.keys(step.args).find((key) => step.args[key] === null);
  if (empty !== undefined) throw new Error(`The argument ${quote(empty, 40)} is null. Give it a value, or remove it.`);
  if (step.window && step.args.window !== undefined) throw new Error('It has a window both in args and beside them.');
  if (step.origin && !step.window && step.args.window === undefined) throw new Error('origin needs a window.');
  return step;
}

function checkHeader({ format = FORMAT, version }: { format?: unknown; version?: unknown }): void {
  if (format !== FORMAT) throw new Error(`Its format is not ${FORMAT}.`);
  if (Number(version) === FORMAT_VERSION) return;
  if (!(Number(version) > FORMAT_VERSION)) throw new Error(`The header needs "version": ${FORMAT_VERSION}.`);
  throw new Error(
    `Its format version, ${Number(version)}, is newer than ${FORMAT_VERSION}, which this Deskhand reads. Update Deskhand.`,
  );
}
