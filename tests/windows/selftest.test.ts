import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { NODE_FOLDER, SYSTEM } from '../../scripts/windows/cache.mjs';
import { CLI } from '../support/service.js';
import { startService, WITHOUT_FAST_PATHS } from './harness.js';
import type * as Selftest from './inside/selftest.js';
import { newDataFolder } from './session/fast-paths.js';
import { startSession, type Session } from './session/session.js';

let session: Session;
beforeAll(async () => (session = await startSession({ compositor: true })));
afterAll(() => session?.close());

async function selftest(node: string, ...flags: string[]) {
  const { folder, dataDir } = newDataFolder(session);
  const [log, out] = [join(folder, 'output.log'), join(folder, 'report.json')];
  const args = [session.path(CLI), 'selftest', '--yes', '--out', session.path(out), ...flags];
  const [code] = await once(session.spawn(node, args, log, { DESKHAND_DATA_DIR: dataDir }), 'exit');
  const output = readFileSync(log, 'utf8');
  if (process.env.DESKHAND_TRACE) process.stderr.write(output);
  expect([code, output]).toEqual([0, expect.stringContaining(' 0 failed')]);
  const { checks } = JSON.parse(readFileSync(out, 'utf8'));
  return checks.filter(({ status }) => status === 'passed').map(({ name }) => name);
}

it('passes the self-test', { timeout: 600_000 }, async () => {
  const passed = await selftest(session.node, '--only', 'basics,editor,fast-paths');
  expect(passed).toEqual(expect.arrayContaining(['click', 'background', 'editor', 'uia_events']));
});

it("has a test window that is open to agents when the program has Deskhand's own name", async () => {
  const program = join(session.folder, 'Deskhand.exe');
  copyFileSync(session.wine ? join(SYSTEM, NODE_FOLDER, 'node.exe') : session.node, program);
  expect(await selftest(session.path(program), '--only', 'click')).toEqual(['click']);
});

it('fails the background check when act only says that it worked', async () => {
  const { endpoint } = await startService(session, { env: WITHOUT_FAST_PATHS });
  const inside = await session.load<typeof Selftest>('inside/selftest.ts');
  expect(await inside.broken(endpoint, session.path(session.folder), 'background', 'act')).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('not pressed'),
  });
});
