import { Bench } from '../../main/cli/selftest/bench.js';
import { runCheck, type Check } from '../../main/cli/selftest/check.js';
import { Connection } from '../../main/library/connection.js';
import type { Rig } from './service.js';

/** Runs a check of the self-test through a service whose `tool` answers `confirmed` and does nothing. */
export async function runBroken(
  rig: Pick<Rig, 'endpoint' | 'folder' | 'env'>,
  check: Check,
  tool: string,
  patienceMs = 1500,
) {
  const real = await Connection.open(rig.endpoint, 'selftest');
  const data = { monitors: [], paths: [] };
  const lie = { text: 'confirmed', verdict: 'confirmed' as const, images: [], elements: [], windows: [], data };
  const line = { send: async (name, args) => (name === tool ? lie : real.send(name, args)) };
  const bench = new Bench({
    line,
    scratch: rig.folder,
    env: rig.env,
    patienceMs,
    signal: new AbortController().signal,
  });
  return runCheck(check, bench).finally(() => real.close());
}
