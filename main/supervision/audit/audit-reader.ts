import { withDeadline } from '../../core/deadline.js';
import { Worker } from '../../core/worker.js';
import type { AuditExport, Export } from '../supervisor/api.js';
import { exportRun } from '../trace/trace-export.js';
import type { TraceQueries } from '../trace/trace-queries.js';
import { exportHeader } from './audit-format.js';
import type { AuditQueries } from './audit-queries.js';
import { slices } from './audit-table.js';

const QUERY_MS = 30_000;
const IDLE_MS = 60_000;

type Queries = AuditQueries & TraceQueries;

/** Searches and exports the audit log and the runs in a worker, so that the service's thread stays free for Stop. */
export class AuditReader {
  private readonly worker: Worker<Queries>;

  constructor(databaseFile: string) {
    this.worker = new Worker({ name: 'audit', file: 'audit-reader.js', args: [databaseFile], idleMs: IDLE_MS });
  }

  readonly ask = <Name extends keyof Queries>(
    name: Name,
    request: Parameters<Queries[Name]>[0],
  ): Promise<Awaited<ReturnType<Queries[Name]>>> =>
    withDeadline(QUERY_MS, (deadline) => this.worker.call(name, request, deadline));

  /** A piece is read only once the last has been taken. */
  export(request: Export): AsyncGenerator<string> {
    return 'run' in request ? exportRun(request, this.ask) : this.rows(request);
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  /** Those that were there when it began. */
  private async *rows({ format, filter = {} }: AuditExport): AsyncGenerator<string> {
    const whole = await this.ask('range', undefined);
    yield exportHeader(format);
    for (const range of slices(whole)) yield await this.ask('lines', { filter, range, format });
  }
}
