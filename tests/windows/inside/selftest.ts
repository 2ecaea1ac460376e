// A check starts its own window, so it runs on the same machine as the service.
import { FIXTURE_CHECKS } from '../../../main/cli/selftest/fixture-checks.js';
import { runBroken } from '../../support/selftest.js';

export const broken = (endpoint: { url: string; token: string }, folder: string, name: string, tool: string) =>
  runBroken(
    { endpoint, folder, env: {} },
    FIXTURE_CHECKS.find((each) => each.name === name)!,
    tool,
    10_000,
  );
