import { fork } from 'node:child_process';
import type { FastPathName, TrialResult } from './verdicts.js';

export interface TrialCommand {
  /** The built `trial.js`. */
  script: string;
  /** How long the process may take to start, and then how long the trial may take. */
  startMs: number;
  limitMs: number;
}

export type FromTrial = 'started' | TrialResult;

/** A trial that could not be held, as on a locked screen, is held again after this long. */
const POSTPONE_MS = 5 * 60_000;

export const postponed = (detail: string): TrialResult => ({
  passed: false,
  detail,
  expires: Date.now() + POSTPONE_MS,
});

/** Runs one trial in a process of its own, which may fail, hang or crash at no cost to this one. */
export function runTrial(name: FastPathName, { script, startMs, limitMs }: TrialCommand): Promise<TrialResult> {
  return new Promise((resolve) => {
    const child = fork(script, [name], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      ...{ windowsHide: true },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    let started = false;
    let timer = setTimeout(() => end(postponed('Its trial did not start in time.')), startMs);
    const end = (verdict: TrialResult): void => {
      clearTimeout(timer);
      child.kill('SIGKILL');
      resolve(verdict);
    };
    child.on('message', (message: FromTrial) => {
      if (message !== 'started') return end(message);
      started = true;
      clearTimeout(timer);
      timer = setTimeout(() => end({ passed: false, detail: `Its trial hung for ${limitMs / 1000} s.` }), limitMs);
    });
    child.on('error', (error) => end(postponed(`Its trial could not start: ${error.message}.`)));
    // The process waits to be ended once it has answered, so an exit of its own is a crash.
    child.on('exit', (code, signal) => {
      const how = signal ?? `status 0x${((code ?? 0) >>> 0).toString(16)}`;
      const crashed = { passed: false, detail: `Its trial crashed with ${how}.` };
      end(started ? crashed : postponed(`Its trial could not start (${how}).`));
    });
  });
}
