// Clients that start the service, each with the environment that a real one gives and its way of stopping.
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDetached } from '../../main/cli/start-service.js';
import { dataFolder } from '../../main/core/data-folder.js';
import { ROOT } from '../../main/core/installation.js';
import { Agent, CLI, isAlive, type Rig, startRig, until } from '../support/service.js';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ env: { DESKHAND_PORT: '0' } });
  await rig.stop();
});
afterAll(async () => {
  await rig.cli(['stop']);
  await rig.close();
});

const status = async () => JSON.parse((await rig.cli(['status', '--json'])).stdout);
const variablesOf = (pid: number) => readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');

function descendantsOf(pid: number): number[] {
  const children = spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout.split('\n');
  return children.filter(Boolean).flatMap((child) => [Number(child), ...descendantsOf(Number(child))]);
}

/** A shell on the desktop stands for the client, and gives the shim what `env` makes of its variables. */
async function client(envArguments: string[], flags: string[], cwd = rig.folder, cli = CLI) {
  const args = ['-c', 'env "$@"; true', 'sh', ...envArguments, process.execPath, cli, 'stdio', ...flags];
  const env = { ...rig.env, FAVOURITE: 'teal', MODEL_API_KEY: 'withheld' };
  const transport = new StdioClientTransport({ command: '/bin/sh', args, env, cwd });
  const agent = new Agent(new Client({ name: 'client', version: '1' }));
  await agent.client.connect(transport);
  onTestFinished(() => agent.close());
  return { agent, pid: transport.pid! };
}

function cliIn(cwd: string, args: string[], env: object = rig.env) {
  return new Promise<string>((resolve) =>
    execFile(process.execPath, [CLI, ...args], { cwd, env: { ...env } }, (_, out, err) => resolve(out + err)),
  );
}

describe("a client with the SDK's bare environment", () => {
  let app: number;

  test("works on the person's screen, and takes nothing along when it ends its descendants, as OpenCode does", async () => {
    rig.spawn('xterm', ['-title', "the person's"]);
    const bare = ['-i', ...['HOME', 'PATH', 'DESKHAND_PORT'].map((name) => `${name}=${rig.env[name]}`)];
    const image = ['APPIMAGE=/a/Editor.AppImage', 'APPDIR=/tmp/.mount_Ed', 'LD_LIBRARY_PATH=/tmp/.mount_Ed/usr/lib'];
    const { agent, pid } = await client([...bare, ...image], ['--policy', 'allow', '--tools', 'all']);
    await agent.call('wait', { for: 'window', window: "the person's", timeout_ms: 50_000 });
    app = (await agent.launch('galculator')).pid;
    expect(variablesOf(app)).toContain('FAVOURITE=teal');
    expect(variablesOf(app).filter((each) => /^(MODEL_API_KEY|APPIMAGE|LD_LIBRARY_PATH)=/.test(each))).toEqual([]);

    const family = [pid, ...descendantsOf(pid)];
    expect(family).toHaveLength(2);
    for (const each of family) process.kill(each, 'SIGTERM');
    await until(() => !family.some(isAlive), 'the client to end');
    expect([isAlive(app), await status()]).toMatchObject([true, { running: true, virtual: false }]);
  });

  test('relative paths count from each caller, and a recording takes its baselines to any data folder', async () => {
    const [project, moved] = [join(rig.folder, 'prøject'), join(rig.folder, 'moved')];
    mkdirSync(project);
    const saved = await cliIn(project, [
      'call',
      'screenshot',
      'window=galculator',
      'save_path=s.png',
      '--policy',
      'allow',
    ]);
    expect([saved, existsSync(join(project, 's.png'))]).toEqual([
      expect.stringContaining(join(project, 's.png')),
      true,
    ]);

    const { agent } = await client([], ['--policy', 'allow'], project);
    await agent.call('record', { action: 'start', path: 'job.jsonl' });
    await agent.call('baseline', { action: 'save', id: 'nine', window: 'galculator', role: 'button', name: '9' });
    expect(await agent.call('record', { action: 'stop' })).toContain(join(project, 'job.jsonl'));
    cpSync(project, moved, { recursive: true });
    for (const folder of [project, join(rig.dataDir, 'baselines')]) rmSync(folder, { recursive: true });
    expect(await cliIn(moved, ['replay', 'job.jsonl', '--policy', 'allow'])).toMatch(/^ok +1\/1/);
    await cliIn(moved, ['export', 'job.jsonl', 'specs/it.spec.ts']);
    expect(readFileSync(join(moved, 'specs/it.spec.ts'), 'utf8')).toContain("folder: 'it.spec.baselines'");
    expect(existsSync(join(moved, 'specs/it.spec.baselines/nine.png'))).toBe(true);
  });

  test("a launch takes its program, its folder and its files from the caller's folder", async () => {
    const project = join(rig.folder, 'work');
    mkdirSync(join(project, 'inner'), { recursive: true });
    writeFileSync(join(project, 'note.txt'), '');
    writeFileSync(join(project, 'where.sh'), `#!/bin/sh\necho "$PWD" >> ${join(project, 'log')}\n`, { mode: 0o755 });
    const { agent } = await client([], ['--policy', 'allow'], project);
    const starts = () => readFileSync(join(project, 'log'), { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1);
    for (const [at, request] of [
      { command: './where.sh', args: ['absent.txt'] },
      { command: '../where.sh', cwd: 'inner' },
      { command: './where.sh', args: ['note.txt'] },
    ].entries()) {
      await agent.call('launch_app', { ...request, timeout_ms: 0 });
      await until(() => starts().length > at, 'the program to run');
    }
    expect(starts()).toEqual([rig.env.HOME, join(project, 'inner'), project]);
    expect((await agent.try('launch_app', { command: 'true', cwd: 'absent' })).text).toContain(join(project, 'absent'));
  });

  test('--virtual never joins it, and a replay gets a desktop of its own', async () => {
    for (const command of [['stdio'], ['call', 'list_windows']])
      expect(await rig.cli([...command, '--virtual'])).toMatchObject({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining('works on your screen'),
      });
    const steps = [
      { format: 'deskhand-recording', version: 1 },
      { tool: 'assert', args: { window: 'galculator', is: 'gone' } },
    ];
    writeFileSync(join(rig.folder, 'apart.jsonl'), steps.map((step) => JSON.stringify(step)).join('\n'));
    expect(await cliIn(rig.folder, ['replay', 'apart.jsonl', '--virtual', '--policy', 'allow'])).toMatch(/^ok +1\/1/);
  });

  test('its --policy allow ends when a client joins that did not ask for it, also over HTTP', async () => {
    expect(await status()).toMatchObject({ policy: 'allow' });
    rig.endpoint = JSON.parse(readFileSync(join(rig.dataDir, 'endpoint.json'), 'utf8'));
    const later = await rig.connect();
    expect((await later.try('close_window', { window: 'galculator' })).text).toMatch(/^denied/);
    expect([isAlive(app), await status()]).toMatchObject([true, { policy: 'ask' }]);
  });

  test('stop ends the service and leaves its apps', async () => {
    const { pid } = await status();
    expect((await rig.cli(['stop'])).code).toBe(0);
    expect([isAlive(pid), isAlive(app), (await rig.cli(['status'])).code]).toEqual([false, true, 1]);
  });
});

test("a cookie file of the last login is replaced by this session's", async () => {
  onTestFinished(async () => void (await rig.cli(['stop'])));
  const { agent } = await client([`XAUTHORITY=${join(rig.folder, 'xauth_gone')}`], []);
  expect(await agent.call('list_windows')).toContain('galculator');
});

test('after an upgrade, a client that stayed and one whose shim was ended both reach the new version', async () => {
  onTestFinished(async () => void (await rig.cli(['stop'])));
  const folder = join(rig.folder, 'installed');
  function install(version: string) {
    rmSync(folder, { recursive: true, force: true });
    cpSync(join(ROOT, 'dist'), join(folder, 'dist'), {
      recursive: true,
      filter: (path) => !path.endsWith('onnxruntime'),
    });
    for (const name of ['node_modules', 'resources']) symlinkSync(join(ROOT, name), join(folder, name));
    const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, version }));
  }
  const connect = () => client([], [], rig.folder, join(folder, 'dist/cli.js'));
  install('1.0.0');
  const [stays, ended] = [await connect(), await connect()];
  expect(ended.agent.client.getServerVersion()?.version).toBe('1.0.0');
  expect(await stays.agent.call('list_windows')).not.toContain('restarted');

  await rig.cli(['stop']);
  // As the Windows installer does.
  for (const shim of descendantsOf(ended.pid)) process.kill(shim, 'SIGKILL');
  install('2.0.0');
  await expect(ended.agent.call('list_windows')).rejects.toThrow(/closed|not connected/i);
  expect(await stays.agent.call('list_windows')).toMatch(/restarted.*galculator|galculator.*restarted/s);
  const { pid } = await status();
  const { agent } = await connect();
  expect([agent.client.getServerVersion()?.version, (await status()).pid]).toEqual(['2.0.0', pid]);
});

test('a tray app that fails gives way to a plain service at once', async () => {
  onTestFinished(async () => void (await rig.cli(['stop'])));
  for (const [name, value] of Object.entries(rig.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const tray = { command: '/bin/sh', args: ['-c', 'echo libnss3.so is missing >&2; exit 127'] };
  expect((await startDetached(dataFolder(), {}, false, tray)).pid).toBe((await status()).pid);
});

test('with no screen, the private desktop says what it is, keeps its files, and takes in no client that has one', async () => {
  const headless = { ...rig.env, DISPLAY: '', WAYLAND_DISPLAY: '' };
  await rig.cli(['stop']);
  // Unlike a client, `serve` looks for no session, so this holds on a developer's desktop too.
  const serving = cliIn(rig.folder, ['serve', '--policy', 'allow'], headless);
  await until(async () => (await status()).running, 'the service', 60_000);
  const call = (tool: string, args = {}) => cliIn(rig.folder, ['call', tool, JSON.stringify(args), '--virtual']);
  expect(await call('list_windows')).toMatch(/private desktop.*is kept/);
  await call('launch_app', { command: 'touch', args: ['saved.txt'], timeout_ms: 0 });
  await until(() => existsSync(join(rig.dataDir, 'home/saved.txt')), 'the file');
  expect((await rig.cli(['call', 'list_windows'])).stderr).toContain('found no screen');
  await rig.cli(['stop']);
  await serving;
  expect(existsSync(join(rig.dataDir, 'home/saved.txt'))).toBe(true);
});
