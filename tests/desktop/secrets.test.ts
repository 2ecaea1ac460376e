import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Agent, CLI, type Rig, startRig, until } from '../support/service.js';

const FIXTURE = fileURLToPath(new URL('../fixtures/password-form.py', import.meta.url));
const STORED = 'Zq7-stored"größe';
const GIVEN = 'Zq8-given!';
const window = 'Mail account';

let rig: Rig;
let agent: Agent;
let result: string;

async function signedIn() {
  const text = await until(() => existsSync(result) && readFileSync(result, 'utf8'), 'the sign-in');
  rmSync(result);
  return text;
}

beforeAll(async () => {
  rig = await startRig({ flags: ['--tools', 'all'] });
  result = join(rig.folder, 'result');
  rig.spawn('/usr/bin/python3', [FIXTURE, window, result]);
  agent = await rig.connect();
  await agent.call('wait', { for: 'window', window, timeout_ms: 50_000 });
});
afterAll(() => rig?.close());

it('stores a secret from stdin, in a private file where the machine has no store', async () => {
  const env = { ...rig.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(rig.folder, 'no-bus')}` };
  const set = (...args: string[]) =>
    execFileSync(process.execPath, [CLI, 'secret', 'set', ...args], { env, input: `${STORED}\r\n`, encoding: 'utf8' });
  expect(set('mail', '--title', 'Mail *')).toContain('unencrypted');
  set('bank', '--origin', 'https://bank.test/login');
  expect(statSync(join(rig.dataDir, 'secrets.json')).mode & 0o777).toBe(0o600);
  expect((await rig.cli(['secret', 'list'])).stdout).toMatch(/^bank {2}for https:\/\/bank.test {2}.*\nmail /);
});

it('refuses an ordinary field, a place that it is not bound to, and the file', async () => {
  for (const args of [
    { name: 'User', secret: 'mail' },
    { name: 'Key', secret: 'bank' },
  ])
    expect((await agent.try('type', { window, ...args })).text).toMatch(/^denied/);
  expect((await agent.try('replay', { path: join(rig.dataDir, 'secrets.json') })).text).toMatch(/^denied/);
  await agent.call('click', { window, name: 'Sign in' });
  expect(await signedIn()).toBe(':');
});

it('types it unasked by every route, and a recording keeps its name', async () => {
  const { path } = (await agent.try('record', { action: 'start' })).data;
  await agent.call('type', { window, name: 'Key', text: GIVEN, expect_gone: GIVEN });
  await agent.try('find', { window, name: GIVEN });
  await agent.call('batch', { steps: [{ tool: 'type', args: { window, name: 'Key', secret: 'mail', submit: true } }] });
  expect(await signedIn()).toBe(`:${STORED}`);
  const fields = [
    { name: 'User', value: 'ada' },
    { name: 'Key', secret: 'mail' },
  ];
  await agent.call('fill_form', { window, fields });
  await agent.call('record', { action: 'stop' });
  await agent.call('click', { window, name: 'Sign in' });
  expect(await signedIn()).toBe(`ada:${STORED}`);
  expect(readFileSync(path, 'utf8').match(/"secret":"mail"/g)).toHaveLength(2);
});

async function expectConcealed(reader: Agent) {
  const { data } = await reader.try('read', { window, name: 'Key' });
  expect(data.elements[0].states).toContain('password');
  await reader.call('observe', { window, mode: 'full', ocr: 'always' });
  expect((await reader.try('find', { window, regex: 'Zq7' })).text).toMatch(/^not_found/);
  const [picture] = (await reader.try('screenshot', data.elements[0].bounds)).images;
  expect((await sharp(picture).stats()).channels[0]!.stdev).toBe(0);
  expect((await reader.try('act', { window, name: 'Key', action: 'copy' })).text).toMatch(/^denied/);
}

it('keeps it out of text and pictures once the app shows it, also after a restart', async () => {
  await agent.call('click', { window, name: 'Show' });
  await expectConcealed(agent);
  await rig.restart();
  const later = await rig.connect();
  await expectConcealed(later);
  expect([...agent.transcript, ...later.transcript].map(({ text }) => text).join('\n')).not.toMatch(/Zq[78]-/i);
});

it('leaves neither password in any file of the data folder', () => {
  const files = readdirSync(rig.dataDir, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  expect(paths).toContain(join(rig.dataDir, 'deskhand.db'));
  expect(paths.filter((path) => /Zq[78]-[sg]/.test(readFileSync(path, 'latin1')))).toEqual([]);
});
