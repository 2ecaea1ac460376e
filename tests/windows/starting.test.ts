import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type * as Host from '../../native/host.js';
import { CLI } from '../support/service.js';
import { WITHOUT_FAST_PATHS } from './harness.js';
import { type Session, startSession } from './session/session.js';

let session: Session;
beforeAll(async () => void (session = await startSession()));
afterAll(() => session?.close());

it("the service outlives its client's job, and stops tidily when asked", async () => {
  const dataDir = join(session.folder, 'data');
  const env = { ...WITHOUT_FAST_PATHS, DESKHAND_DATA_DIR: session.path(dataDir), DESKHAND_PORT: '0' };
  async function run(command: string, ...before: string[]) {
    const log = join(session.folder, `${command.split(' ')[0]}.log`);
    const [program, ...args] = [...before, session.node, session.path(CLI), ...command.split(' ')];
    await once(session.spawn(program!, args, log, env), 'exit');
    return readFileSync(log, 'utf8');
  }
  const client = await session.compile('job-client.exe', ['c/job-client.c']);
  expect(await run('call desktop_info', client)).toMatch(/on win32.*job ended/s);
  expect(await run('status')).toContain('Deskhand is running');
  expect(await run('stop')).toContain('has stopped');
  expect(existsSync(join(dataDir, 'endpoint.json'))).toBe(false);
});

it('the variables that a client strips come back, and those that it gives stay', async () => {
  const host = await session.load<typeof Host>('../../native/host.ts');
  const names = Object.keys(await host.missingVariables({ path: 'C:\\mine' }, true)).map((name) => name.toUpperCase());
  expect(names).toEqual(expect.arrayContaining(['PATHEXT', 'PROGRAMDATA', 'COMSPEC']));
  expect(names).not.toContain('PATH');
});
