import { release } from 'node:os';
import { dirname, join } from 'node:path';
import type { FastPath, FastPathChoice, Installation } from '../../contract/backend.js';
import { user32 } from '../api/windows.tables.js';
import { WIN } from './api/desktop.tables.js';
import { runTrial, type TrialCommand } from './trial-process.js';
import { Trust } from './trust.js';
import { TrialResults, type FastPathName } from './verdicts.js';

/** Every entry point of the build lies in one folder. */
const BUILT_TRIAL: TrialCommand = {
  script: join(dirname(process.argv[1] ?? ''), 'trial.js'),
  startMs: 60_000,
  limitMs: 20_000,
};

export function openTrialResults({ dataDir, version }: Installation): TrialResults {
  // Remote Desktop has a display driver of its own, so what holds at the console says nothing about it.
  const remote = user32.GetSystemMetrics(WIN.SM_REMOTESESSION) !== 0;
  return new TrialResults(dataDir, { deskhand: version, windows: `${release()}${remote ? ' remote' : ''}` });
}

const NAMES: Record<FastPath, FastPathName> = {
  dxgi: 'dxgi',
  graphicsCapture: 'graphics_capture',
  systemOcr: 'system_ocr',
  uiaEvents: 'uia_events',
};

export function turnOff(path: FastPath, detail: string, installation: Installation): void {
  openTrialResults(installation).write(NAMES[path], { passed: false, detail });
}

/** Starts the path's trial in the background, if one is due. */
export function openTrust(
  name: FastPathName,
  choice: FastPathChoice,
  installation: Installation,
  command: TrialCommand = BUILT_TRIAL,
): Trust {
  return new Trust(name, choice, openTrialResults(installation), () => runTrial(name, command));
}
