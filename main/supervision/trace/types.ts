// A run as supervisors and an exported page get it: types only, and plain JSON.
import type { Point, Rect } from '../../../native/contract/geometry.js';

/** One client's calls, up to a long rest. Times are milliseconds since 1970. */
export interface RunSummary {
  id: number;
  client: string;
  started: number;
  ended: number;
  /** The first apps that it worked in. */
  apps: string[];
  steps: number;
  failures: number;
  denials: number;
  /** An estimate, for all replies. */
  tokens: number;
}

export interface RunFilter {
  /** Text in the client's name, or in a step's tool, arguments, target, outcome, reply or note. Ignores ASCII case. */
  search?: string;
  client?: string;
  /** Only runs with a failure, or with a denial. */
  having?: 'failures' | 'denials';
  /** Only runs with a lower id. */
  before?: number;
}

export interface RunPage {
  /** Newest first. */
  runs: RunSummary[];
  /** The `before` of the next page; absent on the last. */
  next?: number;
  /** Of all runs. */
  clients: string[];
}

/** What the timeline shows of a step. */
export interface StepSummary {
  id: number;
  time: number;
  /** A step of a `batch` or a `replay`. */
  nested: boolean;
  tool: string;
  target: string;
  /** `ok`, or an error's code. */
  outcome: string;
  /** Empty for a call that gave none. */
  verdict: string;
  durationMs: number;
  /** The ids of its pictures. */
  before: number | null;
  after: number | null;
}

/** Where an action was aimed, on the screen. */
export interface Spot {
  bounds?: Rect;
  point?: Point;
}

export interface StepFacts {
  decision: string;
  decidedBy: string;
  /** Why the policy asked a person. */
  reason?: string;
  tokens: number;
  spots: Spot[];
  /** Why a picture was not kept. */
  unpictured?: string;
}

export interface StepDetail extends StepSummary, StepFacts {
  /** JSON. */
  arguments: string;
  reply: string;
  /** What the person wrote with their answer. */
  note: string;
}

export interface RunDetail {
  run: RunSummary;
  steps: StepSummary[];
}

/** What an exported page holds, besides its pictures. */
export interface ExportedRun {
  format: 'deskhand-trace';
  version: 1;
  run: RunSummary;
  steps: StepDetail[];
}

export interface RunExport {
  format: 'html' | 'recording';
  run: number;
}
