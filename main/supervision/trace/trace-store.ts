import { setImmediate as breathe } from 'node:timers/promises';
import type BetterSqlite3 from 'better-sqlite3';
import { messageOf } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import type { Settings } from '../../settings/schema.js';
import type { Database } from '../../store/database.js';
import { DAY_MS } from '../audit/audit-table.js';
import type { Shot } from './camera.js';
import { MEGABYTE } from './trace-table.js';
import type { StepDetail, StepFacts } from './types.js';

const PRUNE_EVERY_MS = 60_000;
/** Deleting this many takes a few milliseconds. */
const SLICE = { pictures: 10, steps: 200 };
/** A step's numbers and its entries in the indexes. */
const ROW_BYTES = 120;
const REFUSALS = ['denied', 'paused'];

export interface NewStep extends Omit<StepDetail, 'id' | 'before' | 'after' | keyof StepFacts> {
  auditId: number;
  facts: StepFacts;
  /** Its lines of a recording. */
  recorded: string;
  before?: Shot;
  after?: Shot;
}

/** Writes runs and keeps them within their bounds. Reading is `traceQueries`'. */
export class TraceStore {
  private readonly statements = new Map<string, BetterSqlite3.Statement<[object]>>();
  /** The row that a shot was last written to, so that an unchanged window is stored once. */
  private readonly written = new WeakMap<Shot, number>();
  private pruning: NodeJS.Timeout;
  /** Since the bounds were last checked. */
  private addedBytes = 0;

  constructor(
    private readonly database: Database,
    private readonly settings: Pick<Settings, 'trace_days' | 'trace_mb'>,
    private readonly log: Log,
  ) {
    this.pruning = setTimeout(() => this.prune()).unref();
  }

  openRun(client: string, time: number): number {
    const sql = 'INSERT INTO trace_runs (client, started, ended) VALUES (@client, @time, @time)';
    return Number(this.sql(sql).run({ client, time }).lastInsertRowid);
  }

  has(run: number): boolean {
    return this.sql('SELECT 1 FROM trace_runs WHERE id = @run').get({ run }) !== undefined;
  }

  /** A step of a run that has been deleted meanwhile is dropped. */
  add(run: number, step: NewStep, apps: readonly string[]): void {
    if (!this.has(run)) return;
    const { time, durationMs, nested, outcome } = step;
    const facts = JSON.stringify(step.facts);
    const texts = [step.tool, step.target, step.arguments, step.note, step.recorded, step.reply, facts];
    const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), ROW_BYTES);
    const write = this.database.transaction(() => {
      const [before, after] = [step.before, step.after].map((shot) => (shot ? this.addPicture(run, shot) : null));
      this.sql(
        `INSERT INTO trace_steps VALUES (NULL, @run, @auditId, @time, @nested, @tool, @target, @outcome, @verdict,
        @durationMs, @before, @after, @bytes, @arguments, @note, @facts, @recorded, @reply)`,
      ).run({ ...step, run, nested: +nested, before, after, bytes, facts });
      // A batch fails with its step, and its reply is the only one that the agent gets.
      const denied = !nested && REFUSALS.includes(outcome);
      const failed = !nested && !denied && outcome !== 'ok';
      this.sql(
        `UPDATE trace_runs SET started = min(started, @time), ended = max(ended, @ended), apps = @apps,
        steps = steps + 1, failures = failures + @failed, denials = denials + @denied, tokens = tokens + @tokens
        WHERE id = @run`,
      ).run({
        run,
        time,
        ended: time + durationMs,
        apps: JSON.stringify(apps),
        failed: +failed,
        denied: +denied,
        tokens: nested ? 0 : step.facts.tokens,
      });
      this.resize(run, bytes);
    });
    // One that began by reading would fail, not wait, if a command wrote meanwhile.
    write.immediate();
    if (this.addedBytes > MEGABYTE / 4) this.pruneSoon();
  }

  /** Resolves once nothing of the run is left in the database's files. */
  async delete(run: number): Promise<void> {
    while (this.shrink(run)) await breathe();
    this.database.pragma('wal_checkpoint(TRUNCATE)');
  }

  pruneSoon(): void {
    clearTimeout(this.pruning);
    this.pruning = setTimeout(() => this.prune()).unref();
  }

  close(): void {
    clearTimeout(this.pruning);
  }

  private sql(text: string): BetterSqlite3.Statement<[object]> {
    if (!this.statements.has(text)) this.statements.set(text, this.database.prepare<[object]>(text));
    return this.statements.get(text)!;
  }

  private addPicture(run: number, shot: Shot): number {
    const known = this.written.get(shot) ?? 0;
    if (this.sql('SELECT 1 FROM trace_pictures WHERE id = @known AND run = @run').get({ known, run })) return known;
    const insert = this.sql('INSERT INTO trace_pictures VALUES (NULL, @run, @bounds, @type, @content)');
    const id = Number(insert.run({ ...shot, run, bounds: JSON.stringify(shot.bounds) }).lastInsertRowid);
    this.written.set(shot, id);
    this.resize(run, shot.content.length);
    return id;
  }

  private resize(run: number, bytes: number): void {
    this.sql('UPDATE trace_runs SET bytes = bytes + @bytes WHERE id = @run').run({ run, bytes });
    this.addedBytes += Math.max(0, bytes);
  }

  /** Deletes a slice of a run: its oldest pictures, then its oldest steps, then itself. False once it is gone. */
  private shrink(run: number): boolean {
    const oldest = (kind: keyof typeof SLICE, size: string): number[] =>
      this.sql(
        `DELETE FROM trace_${kind} WHERE id IN
        (SELECT id FROM trace_${kind} WHERE run = @run ORDER BY id LIMIT ${SLICE[kind]}) RETURNING ${size}`,
      )
        .pluck()
        .all({ run }) as number[];
    const erase = this.database.transaction(() => {
      const pictures = oldest('pictures', 'length(content)');
      const steps = pictures.length > 0 ? [] : oldest('steps', 'bytes');
      const freed = [...pictures, ...steps].reduce((sum, bytes) => sum + bytes, 0);
      this.resize(run, -freed);
      this.sql('UPDATE trace_runs SET steps = steps - @gone WHERE id = @run').run({ run, gone: steps.length });
      if (freed === 0) this.sql('DELETE FROM trace_runs WHERE id = @run').run({ run });
      return freed > 0;
    });
    // Otherwise what is deleted stays in the file's free pages.
    const was = this.database.pragma('secure_delete', { simple: true }) as number;
    this.database.pragma('secure_delete = ON');
    try {
      return erase.immediate();
    } finally {
      this.database.pragma(`secure_delete = ${was}`);
    }
  }

  /** A slice at a time, so that a lowered bound never holds up the service. */
  private prune(): void {
    let more = false;
    this.addedBytes = 0;
    try {
      const bounds = { since: Date.now() - this.settings.trace_days * DAY_MS, most: this.settings.trace_mb * MEGABYTE };
      const run = this.sql(
        `SELECT id FROM trace_runs WHERE ended < @since OR (SELECT sum(bytes) FROM trace_runs) > @most
        ORDER BY ended, id LIMIT 1`,
      )
        .pluck()
        .get(bounds) as number | undefined;
      if (run !== undefined) this.shrink(run);
      more = run !== undefined;
    } catch (error) {
      this.log.warn(`Cannot prune the runs: ${messageOf(error)}`);
    }
    this.pruning = setTimeout(() => this.prune(), more ? 0 : PRUNE_EVERY_MS).unref();
  }
}
