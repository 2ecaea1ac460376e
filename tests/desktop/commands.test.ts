import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { DoctorCheck } from '../../main/supervision/supervisor/api.js';
import { Agent, isAlive, type Rig, startRig, until } from '../support/service.js';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
  const file = join(rig.folder, 'private title.txt');
  writeFileSync(file, '');
  await (await rig.connect()).launch('mousepad', [file]);
});
afterAll(() => rig.close());

const port = () => new URL(rig.endpoint.url).port;
const elsewhere = (name: string) => ({ DESKHAND_DATA_DIR: join(rig.folder, name) });
const oneLine = (cause: RegExp) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^deskhand: .*${cause.source}.*\n$`)),
});
const childrenOf = (pid: number) =>
  execFileSync('ps', ['-o', 'pid=', '--ppid', String(pid)], { encoding: 'utf8' })
    .trim()
    .split(/\s+/)
    .map(Number);

test('call prints the reply, exits with 1 on an error, and is audited', async () => {
  expect(await rig.cli(['call', 'list_windows', '{}'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('mousepad'),
  });
  expect(await rig.cli(['call', 'observe', 'window=absent', 'boxes=true'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^not_found/),
  });
  expect(await rig.cli(['call', 'observe', '{window}'])).toMatchObject(oneLine(/not JSON/));
  const rows = (await rig.cli(['audit', '--json'])).stdout.trim().split('\n').slice(-2);
  expect(rows.map((row) => JSON.parse(row))).toMatchObject([
    { client: 'cli', tool: 'list_windows', outcome: 'ok' },
    { client: 'cli', tool: 'observe', outcome: 'not_found' },
  ]);
});

test('what connect writes starts a working client, with no PATH', async () => {
  const file = join(rig.folder, 'client.json');
  expect((await rig.cli(['connect', 'cursor', '--config', file])).code).toBe(0);
  expect(readFileSync(file, 'utf8')).not.toContain(rig.endpoint.token);
  const entry = JSON.parse(readFileSync(file, 'utf8')).mcpServers.deskhand as StdioServerParameters;
  const agent = new Agent(new Client({ name: 'configured', version: '1' }));
  await agent.client.connect(new StdioClientTransport({ ...entry, env: { ...entry.env, PATH: '' } }));
  expect(await agent.call('list_windows')).toContain('mousepad');
  await agent.close();
});

describe('doctor', () => {
  async function doctor(env: Record<string, string> = {}) {
    const { code, stdout } = await rig.cli(['doctor', '--json'], env);
    const { checks } = JSON.parse(stdout) as { checks: DoctorCheck[] };
    for (const { status, remedy } of checks) if (status !== 'ok') expect(remedy).toBeTruthy();
    const unwell = checks.flatMap(({ name, status }) => (status === 'ok' ? [] : [name])).sort();
    return { code, stdout, unwell, detail: (name: string) => checks.find((each) => each.name === name)?.detail };
  }

  test('exercises the running service, and reports no secret', async () => {
    const { code, stdout, unwell, detail } = await doctor();
    expect([code, unwell]).toEqual([0, []]);
    expect(detail('accessibility')).toMatch(/Read \d+ nodes of mousepad.*AT-SPI/);
    expect(detail('ocr')).toMatch(/Read a sample/);
    const key = readFileSync(join(rig.dataDir, 'supervisor.key'), 'utf8').trim();
    for (const secret of [rig.endpoint.token, key, 'private title']) expect(stdout).not.toContain(secret);
  });

  test('with no service, names every fault and still tries the rest', async () => {
    const env = elsewhere('broken');
    mkdirSync(env.DESKHAND_DATA_DIR);
    writeFileSync(join(env.DESKHAND_DATA_DIR, 'policy.toml'), 'rules = ');
    const wayland = { DISPLAY: '', WAYLAND_DISPLAY: 'wayland-absent', XDG_SESSION_TYPE: 'wayland' };
    const { code, unwell, detail } = await doctor({
      ...env,
      ...wayland,
      DESKHAND_PORT: port(),
      DESKHAND_OCR_MODELS: rig.folder,
    });
    expect([code, unwell]).toEqual([1, ['display', 'ocr', 'policy', 'port']]);
    expect(detail('display')).toContain('Wayland');
  });
});

describe('serve says in one line why it cannot start', () => {
  test('a taken port', async () => {
    expect(await rig.cli(['serve', '--port', port()], elsewhere('port'))).toMatchObject(oneLine(/already in use/));
  });

  test('a taken data folder', async () => {
    expect(await rig.cli(['serve', '--port', '0'])).toMatchObject(oneLine(/already running/));
  });

  test('a missing display, also through call', async () => {
    const env = { ...elsewhere('display'), DISPLAY: ':59999', DESKHAND_PORT: '0' };
    expect(await rig.cli(['call', 'list_windows'], env)).toMatchObject(oneLine(/:59999/));
  });
});

test.each(['SIGTERM', 'SIGKILL'] as const)('the service takes its brokers along on %s', async (signal) => {
  const brokers = childrenOf(rig.endpoint.pid);
  expect(brokers.length).toBeGreaterThanOrEqual(2);
  await rig.stop(signal);
  await until(() => !brokers.some(isAlive), 'the brokers to end');
  expect(existsSync(join(rig.dataDir, 'endpoint.json'))).toBe(signal === 'SIGKILL');
  await rig.start();
});

test('when the X server dies, a call fails with the cause and the service lives on', async () => {
  const agent = await rig.connect();
  const processes = execFileSync('ps', ['-eo', 'pid=,args='], { encoding: 'utf8' }).split('\n');
  const server = processes.find((line) => /^\s*\d+ Xvfb /.test(line) && line.includes(rig.env.XAUTHORITY!))!;
  process.kill(parseInt(server));
  await until(async () => /display|X server/i.test((await agent.try('list_windows')).text), 'the failure');
  expect((await agent.try('list_windows')).isError).toBe(true);
  expect(isAlive(rig.endpoint.pid)).toBe(true);
});
