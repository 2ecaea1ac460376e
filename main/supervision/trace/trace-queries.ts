import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import { breathe } from '../../core/worker.js';
import type { Database } from '../../store/database.js';
import { likeOf } from '../audit/audit-table.js';
import type { Picture } from '../supervisor/api.js';
import type { RunDetail, RunFilter, RunPage, RunSummary, StepDetail, StepFacts, StepSummary } from './types.js';

const PAGE_RUNS = 50;
const MAX_CLIENTS = 200;
const RUN = 'id, client, started, ended, apps, steps, failures, denials, tokens';
const STEP = 'id, time, nested, tool, target, outcome, verdict, duration_ms AS durationMs, before, after';
const MATCHES = ['tool', 'target', 'outcome', 'verdict', 'arguments', 'note', 'reply']
  .map((column) => `${column} LIKE @like ESCAPE '\\'`)
  .join(' OR ');

type RunRow = Omit<RunSummary, 'apps'> & { apps: string };
type StepRow = Omit<StepSummary, 'nested'> & { nested: number };
type DetailRow = StepRow & Pick<StepDetail, 'arguments' | 'reply' | 'note'> & { facts: string };

export type TraceQueries = {
  runs(filter: RunFilter, deadline: Deadline): Promise<RunPage>;
  run(request: { id: number }): RunDetail;
  /** The ids of a run's steps that hold the text. */
  findSteps(request: { run: number; search: string }): number[];
  /** Those that are still kept. */
  steps(request: { ids: number[] }): StepDetail[];
  /** The step that an audit row became. */
  stepOfRow(request: { id: number }): { run: number; step: StepDetail } | null;
  picture(request: { id: number }): Picture | null;
  /** A run's lines of a recording. */
  recorded(request: { id: number }): string;
};

const runOf = (row: RunRow): RunSummary => ({ ...row, apps: JSON.parse(row.apps) as string[] });
const stepOf = <Row extends StepRow>(row: Row): Omit<Row, 'nested'> & StepSummary => ({
  ...row,
  nested: row.nested === 1,
});

export function traceQueries(database: Database): TraceQueries {
  const all = <Row>(sql: string, values: object = {}): Row[] => database.prepare<object, Row>(sql).all(values);
  const column = <Value>(sql: string, values: object = {}): Value[] =>
    database.prepare<object, Value>(sql).pluck().all(values);

  const queries: TraceQueries = {
    async runs({ search, client, having, before = Number.MAX_SAFE_INTEGER }, deadline) {
      const where = ['id < @before', 'steps > 0', client && 'client = @client', having && `${having} > 0`].filter(
        Boolean,
      );
      const holds = database.prepare(`SELECT 1 WHERE @client LIKE @like ESCAPE '\\'
        OR EXISTS (SELECT 1 FROM trace_steps WHERE run = @id AND (${MATCHES}))`);
      const runs: RunSummary[] = [];
      const sql = `SELECT ${RUN} FROM trace_runs WHERE ${where.join(' AND ')} ORDER BY id DESC`;
      for (const row of all<RunRow>(sql, { before, client })) {
        if (!search || holds.get({ ...row, like: likeOf(search) })) runs.push(runOf(row));
        if (runs.length > PAGE_RUNS) break;
        if (search) await breathe(deadline);
      }
      return {
        runs: runs.slice(0, PAGE_RUNS),
        next: runs.length > PAGE_RUNS ? runs[PAGE_RUNS - 1]!.id : undefined,
        clients: column(`SELECT DISTINCT client FROM trace_runs ORDER BY 1 LIMIT ${MAX_CLIENTS}`),
      };
    },
    run({ id }) {
      const [row] = all<RunRow>(`SELECT ${RUN} FROM trace_runs WHERE id = @id`, { id });
      if (!row) throw new ToolError('not_found', `There is no run ${id}. It may have been deleted, or have expired.`);
      const steps = all<StepRow>(`SELECT ${STEP} FROM trace_steps WHERE run = @id ORDER BY time, audit_id`, { id });
      return { run: runOf(row), steps: steps.map(stepOf) };
    },
    findSteps: ({ run, search }) =>
      column(`SELECT id FROM trace_steps WHERE run = @run AND (${MATCHES})`, { run, like: likeOf(search) }),
    steps({ ids }) {
      const select = database.prepare<[number], DetailRow>(
        `SELECT ${STEP}, arguments, reply, note, facts FROM trace_steps WHERE id = ?`,
      );
      return ids
        .flatMap((id) => select.get(id) ?? [])
        .map(({ facts, ...row }) => ({ ...stepOf(row), ...(JSON.parse(facts) as StepFacts) }));
    },
    stepOfRow({ id }) {
      const sql = `SELECT step.id, run FROM trace_steps AS step
        JOIN audit ON audit.id = audit_id AND audit.time = step.time WHERE audit_id = @id`;
      const [found] = all<{ id: number; run: number }>(sql, { id });
      const [step] = found ? queries.steps({ ids: [found.id] }) : [];
      return found && step ? { run: found.run, step } : null;
    },
    picture({ id }) {
      const sql = 'SELECT bounds, type, content FROM trace_pictures WHERE id = @id';
      const [row] = all<{ bounds: string; type: string; content: Buffer }>(sql, { id });
      if (!row) return null;
      const url = `data:${row.type};base64,${row.content.toString('base64')}`;
      return { url, bounds: JSON.parse(row.bounds) as Picture['bounds'] };
    },
    recorded: ({ id }) =>
      column<string>('SELECT recorded FROM trace_steps WHERE run = @id ORDER BY time, audit_id', { id }).join(''),
  };
  return queries;
}
