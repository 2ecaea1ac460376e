import type { Frame } from '../../../native/contract/desktop.js';
import { serveWorker } from '../../core/worker.js';
import { compareFrames, type Comparison } from './compare.js';
import { scoreChanges } from './similarity.js';
import { findTemplate } from './template.js';

export const imagingHandlers = {
  compare: ({ before, after, tolerance }: { before: Frame; after: Frame; tolerance: number }): Comparison =>
    compareFrames(before, after, tolerance),
  findTemplate,
  scoreChanges,
};

serveWorker(imagingHandlers);
