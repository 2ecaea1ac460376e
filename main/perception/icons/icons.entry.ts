import { serveWorker } from '../../core/worker.js';
import { iconHandlers } from './classifier.js';

serveWorker(iconHandlers());
