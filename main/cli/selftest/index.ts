import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Platform } from '../../../native/contract/backend.js';
import type { DataFolder } from '../../core/data-folder.js';
import { Connection } from '../../library/connection.js';
import { startPrivateService } from '../../library/private-service.js';
import { calculator, editor, files, terminal, wpf } from './apps/accessories.js';
import { browser } from './apps/browser.js';
import { document, sheet } from './apps/office.js';
import { Bench } from './bench.js';
import { runCheck, type Check, type CheckResult, type Machine } from './check.js';
import { fastPathChecks } from './fast-paths.js';
import { describeMachine, FIXTURE_CHECKS } from './fixture-checks.js';

export interface Run {
  checks: Check[];
  /** The variables of a private desktop; none for the person's own. */
  env: Record<string, string>;
  signal: AbortSignal;
  onResult: (result: CheckResult) => void;
}

const PATIENCE_MS = 10_000;

export function checkGroups(platform: Platform, folder: DataFolder): Record<string, Check[]> {
  return {
    basics: FIXTURE_CHECKS,
    apps: [
      editor,
      calculator,
      terminal,
      browser,
      files,
      sheet,
      document,
      ...(process.platform === 'win32' ? [wpf] : []),
    ],
    'fast-paths': fastPathChecks(platform, folder),
  };
}

/** Works the desktop through a service of its own, which has a scratch data folder and asks for no approval. */
export async function runChecks({ checks, env, signal, onResult }: Run): Promise<Machine> {
  const service = await startPrivateService({ policy: 'allow', env });
  // A title shows the long form of a path that Windows may give in its short one.
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'selftest-')));
  try {
    const line = await Connection.open(service, 'selftest');
    const bench = new Bench({ line, scratch, env, patienceMs: PATIENCE_MS, signal });
    for (const check of checks) if (!signal.aborted) onResult(await runCheck(check, bench));
    // Last, so that the fast paths' trials have ended.
    return await describeMachine(bench).finally(() => line.close());
  } finally {
    await service.stop();
    await rm(scratch, { recursive: true, force: true, maxRetries: 10 });
  }
}
