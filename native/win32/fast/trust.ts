import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastPathChoice } from '../../contract/backend.js';
import type { PathStatus } from '../../contract/display.js';
import { Tripwire } from './tripwire.js';
import type { FastPathName, TrialResult, TrialResults } from './verdicts.js';

/** Being ended in mid-call looks like a crash too, so the path gets another trial the next day. */
const CRASH_PENALTY_MS = 24 * 3_600_000;
/** How long a report waits for a trial. */
const REPORT_WAIT_MS = 8000;
/** How often a path that is not in use looks whether that has changed. */
const REVIEW_MS = 1000;

/** Whether one fast path may be used: by the setting, by its trial, and by how it has behaved since. */
export class Trust {
  private readonly tripwire: Tripwire;
  private verdict: TrialResult | undefined;
  private trial: Promise<void> | undefined;
  private reviewed = -Infinity;

  /** Without `runTrial`, it waits for another process to hold the trial. */
  constructor(
    private readonly name: FastPathName,
    private readonly choice: FastPathChoice,
    private readonly verdicts: TrialResults,
    private readonly runTrial?: (name: FastPathName) => Promise<TrialResult>,
  ) {
    this.tripwire = new Tripwire(join(verdicts.folder, `${name}.busy`));
    this.review();
  }

  get granted(): boolean {
    if (this.choice !== 'auto') return this.choice === 'on';
    if (!this.verdict?.passed && performance.now() - this.reviewed > REVIEW_MS) this.review();
    return this.verdict?.passed === true;
  }

  /** Every call into the path goes through this or `guardAsync`. */
  guard<T>(work: () => T): T {
    this.tripwire.enter();
    try {
      return work();
    } finally {
      this.tripwire.leave();
    }
  }

  async guardAsync<T>(work: () => Promise<T>): Promise<T> {
    this.tripwire.enter();
    try {
      return await work();
    } finally {
      this.tripwire.leave();
    }
  }

  /** The line for `doctor`. `trouble` is why a trusted path is not working just now. */
  async status(name: string, ways: { fast: string; plain: string; trouble?: string }): Promise<PathStatus> {
    const { fast, plain, trouble } = ways;
    const refused = (why: string): PathStatus => ({ name, using: plain, fallback: `${fast} is not used. ${why}` });
    if (this.choice === 'off') return { name, using: `${plain} (${this.name} = "off")` };
    this.review();
    if (this.trial) await Promise.race([this.trial, sleep(REPORT_WAIT_MS, undefined, { ref: false })]);
    if (!this.granted) return refused(this.verdict?.detail ?? 'Its trial has not finished.');
    if (trouble !== undefined) return refused(trouble);
    return { name, using: `${fast} (${this.verdict?.detail ?? `${this.name} = "on", untried`})` };
  }

  close(): void {
    this.tripwire.close();
  }

  private review(): void {
    if (this.choice !== 'auto' || this.trial) return;
    this.reviewed = performance.now();
    if (this.tripwire.takeTripped()) {
      const detail = 'A process crashed or hung while using it, so it is off for a day.';
      this.verdicts.write(this.name, { passed: false, detail, expires: Date.now() + CRASH_PENALTY_MS });
    }
    this.verdict = this.verdicts.read(this.name);
    if (this.verdict) return;
    this.trial = this.runTrial?.(this.name).then((verdict) => {
      this.verdicts.write(this.name, (this.verdict = verdict));
      this.trial = undefined;
    });
  }
}
