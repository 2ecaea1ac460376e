import { plural } from '../../core/text.js';

export interface StepOutcome {
  /** From 1. */
  step: number;
  line: number;
  title: string;
  status: 'passed' | 'failed' | 'skipped';
  ms: number;
  /** The step's reply. */
  message: string;
  /** A failure's code. */
  code?: string;
  /** A picture of a failure, as a `data:` URL. */
  picture?: string;
}

/** A replay from its first step to its last. */
export interface Run {
  path: string;
  /** In ISO form. */
  started: string;
  outcomes: StepOutcome[];
  /** The file that holds the trace of a failed replay. */
  trace?: string;
}

/** What one call of `replay` tells a program. */
export interface ReplayData extends Run {
  total: number;
  /** The step to resume at, while the replay has not ended. */
  next?: number;
}

export const countOf = (outcomes: readonly StepOutcome[], status: StepOutcome['status']): number =>
  outcomes.filter((each) => each.status === status).length;

export const secondsOf = (outcomes: readonly StepOutcome[]): number =>
  outcomes.reduce((sum, { ms }) => sum + ms, 0) / 1000;

/** `10 steps: 6 passed, 1 failed, 3 skipped, in 2.4 s` */
export function summary(outcomes: readonly StepOutcome[]): string {
  const counts = (['passed', 'failed', 'skipped'] as const).flatMap((status) => {
    const count = countOf(outcomes, status);
    return count > 0 ? `${count} ${status}` : [];
  });
  return `${plural(outcomes.length, 'step')}: ${counts.join(', ')}, in ${secondsOf(outcomes).toFixed(1)} s`;
}
