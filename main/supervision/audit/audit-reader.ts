import { withDeadline } from '../../core/deadline.js';
import { Worker } from '../../core/worker.js';
import type { AuditExport, AuditPage, AuditRequest, SupervisorApi } from '../supervisor/api.js';
import { exportHeader } from './audit-format.js';
import type { AuditQueries } from './audit-queries.js';
import { slices } from './audit-table.js';

const QUERY_MS = 30_000;
const IDLE_MS = 60_000;

/** Searches and exports the audit log in a worker, so that the service's thread stays free for Stop. */
export class AuditReader {
  private readonly worker: Worker<AuditQueries>;

  constructor(databaseFile: string) {
    this.worker = new Worker({ name: 'audit', file: 'audit-reader.js', args: [databaseFile], idleMs: IDLE_MS });
  }

  page(request: AuditRequest): Promise<AuditPage> {
    return withDeadline(QUERY_MS, (deadline) => this.worker.call('page', request, deadline));
  }

  facets(): ReturnType<SupervisorApi['auditFacets']> {
    return withDeadline(QUERY_MS, (deadline) => this.worker.call('facets', undefined, deadline));
  }

  /** The rows that were there when it began. A piece is read only once the last has been taken. */
  async *export({ format, filter = {} }: AuditExport): AsyncGenerator<string> {
    const whole = await withDeadline(QUERY_MS, (deadline) => this.worker.call('range', undefined, deadline));
    yield exportHeader(format);
    for (const range of slices(whole)) {
      yield await withDeadline(QUERY_MS, (deadline) => this.worker.call('lines', { filter, range, format }, deadline));
    }
  }

  close(): Promise<void> {
    return this.worker.close();
  }
}
