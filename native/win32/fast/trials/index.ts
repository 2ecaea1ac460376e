import { usePhysicalPixels } from '../../dpi.js';
import { explain, willPass } from '../answers.js';
import { kernel32, WIN } from '../api/desktop.tables.js';
import { postponed, type FromTrial } from '../trial-process.js';
import type { FastPathName, TrialResult } from '../verdicts.js';
import { tryDuplication, tryWindowCapture } from './capture.js';
import { tryEvents } from './events.js';
import { tryOcr } from './ocr.js';

/** Each resolves with a few words on what passed, and rejects with what did not. */
const TRIALS: Record<FastPathName, () => Promise<string>> = {
  dxgi: tryDuplication,
  graphics_capture: tryWindowCapture,
  system_ocr: tryOcr,
  uia_events: tryEvents,
};

export async function holdTrial(name: FastPathName): Promise<TrialResult> {
  try {
    return { passed: true, detail: await TRIALS[name]() };
  } catch (error) {
    return willPass(error) ? postponed(explain(error)) : { passed: false, detail: explain(error) };
  }
}

/** The throwaway process's side of `runTrial`. */
export function serveTrial(name: FastPathName): void {
  const send = (message: FromTrial, sent?: () => void): void => void process.send?.(message, () => sent?.());
  // An orderly exit would wait for a driver's threads.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  // A crash must not open a dialog.
  kernel32.SetErrorMode(WIN.SEM_FAILCRITICALERRORS | WIN.SEM_NOGPFAULTERRORBOX);
  usePhysicalPixels();
  send('started', () => void holdTrial(name).then((verdict) => send(verdict)));
}
