// What a supervisor may send. Both transports carry input from a page, so all of it is checked here.
import { z } from 'zod';
import { UserError } from '../../core/errors.js';
import { POLICY_MODES } from '../../settings/schema.js';
import type { Export, SupervisorApi, SupervisorMethod } from './api.js';
import { checked, contentSchema } from '../policy/policy-file.js';

const TEXT_LENGTH = 2000;
const PAGE_ROWS = 1000;
const PICTURE_EDGE = { min: 16, max: 4096 };

const nothing = z.unknown().transform(() => undefined);
const text = z.string().max(TEXT_LENGTH);
const byId = z.object({ id: z.int() });
const setting = z.object({ name: text, value: z.union([text, z.number(), z.boolean(), z.array(text), z.null()]) });
const filter = z
  .object({
    search: text,
    client: text,
    tool: text,
    decision: z.enum(['allowed', 'approved', 'denied', 'none']),
    outcome: text,
    from: z.number(),
    to: z.number(),
  })
  .partial()
  .optional();

const ARGUMENTS: { [Method in SupervisorMethod]: z.ZodType<Parameters<SupervisorApi[Method]>[0]> } = {
  state: nothing,
  clients: nothing,
  revokeGrants: z.object({ client: text }),
  prompt: nothing,
  answer: z.object({ id: text, choice: z.enum(['once', 'client', 'always', 'deny']), note: text.optional() }),
  pause: nothing,
  resume: nothing,
  policy: nothing,
  setMode: z.object({ mode: z.enum(POLICY_MODES) }),
  savePolicy: contentSchema.extend({ revision: text }),
  settlePolicy: z.object({ id: text, accept: z.boolean() }),
  apps: nothing,
  tools: nothing,
  audit: z.object({
    filter,
    before: z.int().optional(),
    since: z.int().optional(),
    limit: z.int().min(1).max(PAGE_ROWS).optional(),
  }),
  auditFacets: nothing,
  runs: z.object({ search: text, client: text, having: z.enum(['failures', 'denials']), before: z.int() }).partial(),
  run: byId,
  findSteps: z.object({ run: z.int(), search: text }),
  step: byId,
  stepOfRow: byId,
  stepPicture: byId,
  deleteRun: byId,
  flushRuns: nothing,
  liveView: z.object({
    monitor: z.int().min(0).optional(),
    maxEdge: z.number().transform((edge) => Math.round(Math.min(PICTURE_EDGE.max, Math.max(PICTURE_EDGE.min, edge)))),
    since: text.optional(),
  }),
  secrets: nothing,
  setSecret: z.object({
    name: text,
    value: text,
    app: text.optional(),
    title: text.optional(),
    origin: text.optional(),
  }),
  removeSecret: z.object({ name: text }),
  settings: nothing,
  saveSetting: setting,
  lossFrom: setting,
  connection: nothing,
  connectClient: z.object({ id: text, remove: z.boolean().optional() }),
  doctor: nothing,
  clearMemory: nothing,
  rotateToken: nothing,
  presence: z.object({ visible: z.boolean(), tag: text.optional() }),
};

export async function callChecked(api: SupervisorApi, method: unknown, argument: unknown): Promise<unknown> {
  if (typeof method !== 'string' || !Object.hasOwn(ARGUMENTS, method)) throw new UserError('There is no such method.');
  const name = method as SupervisorMethod;
  return api[name](checked<unknown>(ARGUMENTS[name], argument) as never);
}

export function checkedExport(request: unknown): Export {
  const rows = z.object({ format: z.enum(['csv', 'jsonl']), filter });
  const run = z.object({ format: z.enum(['html', 'recording']), run: z.int() });
  return checked(z.discriminatedUnion('format', [rows, run]), request);
}
