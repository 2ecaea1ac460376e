// The package as a new user gets it: packed, installed in an empty folder, and run with no variable set.
// `INSTALL_FROM=git` installs the last commit from its git URL instead, which takes minutes.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../main/core/installation.js';
import { launchChromium, pageFaults } from '../support/browser.js';
import { until } from '../support/service.js';

const run = promisify(execFile);
const NODE_20_BINDING = 'node_modules/better-sqlite3-node20';
const fromGit = process.env.INSTALL_FROM === 'git';
/** From a git URL, npm compiles SQLite twice under Node 20: in its clone, and in the project. */
const INSTALL_MS = fromGit ? 2_400_000 : 600_000;

const home = mkdtempSync(join(tmpdir(), 'deskhand-install-'));
const options = { cwd: home, env: { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` } };
const program = join(home, 'node_modules/.bin/deskhand');
const deskhand = async (...args: string[]) => (await run(program, args, options)).stdout;
const call = (tool: string, args: object) => deskhand('call', tool, JSON.stringify(args));
let service: ChildProcess | undefined;

beforeAll(async () => {
  if (!fromGit) await run('npm', ['pack', '--ignore-scripts', '--pack-destination', home], { cwd: ROOT });
  const commit = fromGit && (await run('git', ['rev-parse', 'HEAD'], { cwd: ROOT })).stdout.trim();
  const source = commit ? `git+file://${ROOT}#${commit}` : join(home, readdirSync(home)[0]!);
  writeFileSync(join(home, 'package.json'), '{}');
  const flags = [
    ...(fromGit ? [] : ['--prefix', home, '--ignore-scripts']),
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
  ];
  await run('npm', ['install', ...flags, source], { cwd: home });
  // The one install script that makes anything compiles for minutes, so the checkout lends its result.
  const binding = join(NODE_20_BINDING, 'build/Release/better_sqlite3.node');
  if (!fromGit && existsSync(join(ROOT, binding))) cpSync(join(ROOT, binding), join(home, binding));

  service = spawn(program, ['serve', '--port', '0', '--policy', 'allow'], {
    ...options,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await until(() => existsSync(join(home, '.local/share/deskhand/endpoint.json')), 'the service', 120_000);
}, INSTALL_MS);

afterAll(async () => {
  if (service?.kill()) await once(service, 'exit');
  rmSync(home, { recursive: true, force: true });
});

test('no other dependency has an install script, which might download', () => {
  const { packages } = JSON.parse(readFileSync(join(home, 'package-lock.json'), 'utf8')) as {
    packages: Record<string, { hasInstallScript?: boolean }>;
  };
  const known = [NODE_20_BINDING, 'node_modules/better-sqlite3', 'node_modules/koffi'];
  expect(Object.keys(packages).filter((path) => packages[path]!.hasInstallScript && !known.includes(path))).toEqual([]);
});

test('it edits a file in a real app', async () => {
  const file = join(home, 'note.txt');
  writeFileSync(file, 'first');
  await call('launch_app', { command: 'mousepad', args: [file], timeout_ms: 50_000 });
  await call('type', { role: 'edit', text: 'installed' });
  await call('menu', { path: 'File > Save' });
  await until(() => readFileSync(file, 'utf8') === 'installed', 'the saved file');
});

test('it reads a window that has no tree', async () => {
  const args = ['-fa', 'DejaVu Sans Mono', '-fs', '13', '-hold', '-e', 'echo', 'Balance 7351'];
  await call('launch_app', { command: 'xterm', args, timeout_ms: 50_000 });
  await until(async () => (await call('observe', { window: 'xterm' })).includes('Balance 7351'), 'the text');
});

test('its console opens, and doctor finds nothing broken there', async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = pageFaults(page);
  await page.goto((await deskhand('console')).trim());
  await page.getByRole('link', { name: 'Doctor' }).click();
  await page.getByText(/Read a sample/).waitFor({ timeout: 120_000 });
  expect([await page.getByText(/checks? failed/).count(), faults]).toEqual([0, []]);
});

const installed = (file: string) => join(home, 'node_modules/deskhand', file);
const examples = (file: string, language: string) =>
  [...readFileSync(installed(file), 'utf8').matchAll(/```(\w*)\n(.*?)```/gs)].flatMap(([, kind, code]) =>
    kind === language ? code! : [],
  );
const shell = async (script: string, cwd = home) =>
  (await run('sh', ['-ec', script], { cwd, env: { ...options.env, PATH: `${dirname(program)}:${options.env.PATH}` } }))
    .stdout;

test("the README's links lead to files that it carries, and its connect line works", async () => {
  const links = [...readFileSync(installed('README.md'), 'utf8').matchAll(/\]\((?!https:)([^)#]+)/g)];
  expect(links.length).toBeGreaterThan(10);
  expect(links.map(([, file]) => file!).filter((file) => !existsSync(installed(file)))).toEqual([]);
  const line = /^node dist.*/m.exec(examples('README.md', 'sh')[0]!)![0];
  expect(await shell(line, installed('.'))).toContain(join(home, '.claude.json'));
});

test("the manual's scripts and its replay run as written, beside a running service", async () => {
  const manual = 'docs/testing-apps.md';
  for (const code of examples(manual, 'js')) {
    const [, file] = /^\/\/ Save as (\S+), and run/.exec(code)!;
    writeFileSync(join(home, file!), code);
    expect(await shell(`node ${file}`)).toContain(/console\.log.*\/\/ (.*)/.exec(code)![1]);
  }
  const [recording, replaying, ...others] = examples(manual, 'sh');
  expect([await shell(recording!), others]).toEqual([expect.stringContaining(`2 steps to "${home}/seven.jsonl"`), []]);
  writeFileSync(join(home, 'job.jsonl'), examples(manual, 'jsonl')[0]!);
  expect(await shell(replaying!)).toMatch(/^ok +4\/4/m);
  expect(readFileSync(join(home, 'results.xml'), 'utf8')).toContain('failures="0"');
});

test("the manual's Playwright test passes, and a missing baseline is saved by the run that fails", async () => {
  symlinkSync(join(ROOT, 'node_modules/@playwright'), join(home, 'node_modules/@playwright'));
  const [example] = examples('docs/testing-apps.md', 'ts');
  const picture = `test('looks the same', async ({ desktop }) => {
    await expect((await desktop.launchApp('galculator')).getByRole('button', { name: '9' })).toMatchBaseline('nine');
  });`;
  writeFileSync(join(home, 'calculator.spec.ts'), example + picture);
  const playwright = 'node node_modules/@playwright/test/cli.js test --timeout=120000';
  expect(await shell(`! ${playwright}`)).toMatch(/It has been saved now.*1 failed.*1 passed/s);
  expect(await shell(`${playwright} --grep same`)).toContain('1 passed');
});

test('it carries the skill, the plugins and the notices', () => {
  const plugin = ['skills/deskhand/SKILL.md', '.claude-plugin/plugin.json', '.codex-plugin/plugin.json'];
  const files = ['LICENSE', 'THIRD-PARTY-NOTICES.md', ...plugin.map((file) => `resources/plugin/${file}`)];
  expect(files.filter((file) => !existsSync(join(home, 'node_modules/deskhand', file)))).toEqual([]);
});
