import { Worker } from '../../core/worker.js';
import type { imagingHandlers } from './imaging.entry.js';

const IDLE_MS = 30_000;

/** Work on whole images, away from the service's thread: `imaging.call('compare', request, deadline)`. */
export type Imaging = Worker<typeof imagingHandlers>;

export function createImaging(): Imaging {
  return new Worker({ name: 'imaging', file: 'imaging.js', idleMs: IDLE_MS });
}
