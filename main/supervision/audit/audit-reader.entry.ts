import { serveWorker } from '../../core/worker.js';
import { openDatabase } from '../../store/database.js';
import { traceQueries } from '../trace/trace-queries.js';
import { auditQueries } from './audit-queries.js';

const database = openDatabase(process.argv[2]!, { readonly: true });
serveWorker({ ...auditQueries(database), ...traceQueries(database) });
