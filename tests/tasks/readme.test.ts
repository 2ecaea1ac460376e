// The README's examples, word for word, in a fresh copy of the checkout with an empty home folder and no display.
// It builds several times, which takes minutes.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../main/core/installation.js';
import { openPage } from '../support/page.js';
import { startRig, until } from '../support/service.js';

const SLOW_MS = 900_000;
const BINDING = 'node_modules/better-sqlite3-node20/build/Release/better_sqlite3.node';

const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
const blocks = (language: string) =>
  [...readme.matchAll(/```(\w*)\n(.*?)```/gs)].flatMap(([, kind, code]) => (kind === language ? code! : []));
const unrun = new Set([
  ...blocks('sh').flatMap((code) => code.split('\n').flatMap((line) => line.replace(/#.*/, '').trim() || [])),
  ...[...readme.matchAll(/`((?:npm|npx|node|deskhand) [^`]+)`/g)].map(([, command]) => command!),
]);

const home = mkdtempSync(join(tmpdir(), 'deskhand-readme-'));
const clone = join(home, 'deskhand');
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^npm_config_registry$|_proxy$/i.test(name))),
  HOME: home,
  PATH: `${home}/global/bin:${dirname(process.execPath)}:/usr/bin:/bin`,
  NO_COLOR: '1',
  DESKHAND_PORT: '0',
  npm_config_prefix: join(home, 'global'),
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
  npm_config_prefer_offline: 'true',
};
const running = new Set<ChildProcess>();

/** Starts the README's command that begins so. */
function start(beginning: string, more = {}) {
  const command = [...unrun].find((each) => each.startsWith(beginning));
  expect(command, `a command that begins with ${beginning}`).toBeDefined();
  unrun.delete(command!);
  const child = spawn('sh', ['-c', `exec ${command} 2>&1`], { cwd: clone, env: { ...env, ...more }, detached: true });
  const job = { child, output: '', ended: once(child, 'close').finally(() => running.delete(child)) };
  running.add(child);
  child.stdout.on('data', (piece) => (job.output += piece));
  return job;
}

async function run(beginning: string, more = {}) {
  const job = start(beginning, more);
  expect((await job.ended)[0], job.output).toBe(0);
  return job.output;
}

async function awaitOutput(job: ReturnType<typeof start>, pattern: RegExp) {
  await until(() => pattern.test(job.output) || !running.has(job.child), String(pattern), SLOW_MS);
  expect(job.output).toMatch(pattern);
}

/** As Ctrl+C does. */
async function interrupt(child: ChildProcess) {
  process.kill(-child.pid!, 'SIGINT');
  await once(child, 'close');
}

beforeAll(() => {
  const files = execFileSync('git', ['ls-files', '-z', '--cached'], { cwd: ROOT, encoding: 'utf8' }).split('\0');
  for (const file of files.filter(Boolean)) cpSync(join(ROOT, file), join(clone, file));
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
});

afterAll(async () => {
  await Promise.all([...running].map(interrupt));
  rmSync(home, { recursive: true, force: true });
});

test('its commands do what it says', { timeout: 2 * SLOW_MS }, async () => {
  await awaitOutput(start('npm start'), /http:\S+#link=/);
  await run('node dist/cli.js connect');
  const { command, args } = JSON.parse(readFileSync(join(home, '.claude.json'), 'utf8')).mcpServers.deskhand;
  const call = [...args.slice(0, -1), 'call', 'list_windows'];
  expect(execFileSync(command, call, { env, encoding: 'utf8' })).toContain('private desktop');
  expect(await run('npm run demo')).toContain('received all eight fields');

  // The whole suite is CI's to run. Here it must set up, build and begin to pass.
  const suite = start('npm test');
  await awaitOutput(suite, /✓ .*\.test\.ts/);
  await interrupt(suite.child);

  expect(await run('npm run setup')).toContain('is set up');
  await run('npm pack');
  // The one install script that makes anything compiles for minutes, so the checkout lends its result.
  await run('npm install --global', { npm_config_ignore_scripts: 'true' });
  if (existsSync(join(ROOT, BINDING)))
    cpSync(join(ROOT, BINDING), join(home, 'global/lib/node_modules/deskhand', BINDING));
  expect(await run('deskhand doctor')).toContain('Read a sample');
  await run('deskhand trace');
  expect(readFileSync(join(clone, 'run.html'), 'utf8')).toMatch(/^<!doctype html>/i);
  await run('deskhand gnome-extension');
  expect(existsSync(join(home, '.local/share/gnome-shell/extensions'))).toBe(true);
  expect([...unrun]).toEqual([]);
});

test('its calls get the replies that it shows', async () => {
  const rig = await startRig();
  onTestFinished(() => rig.close());
  const agent = await rig.connect();
  const form = `<input aria-label="Amount" value="41.00" autofocus><button onclick="this.after('Saved')">Save</button>`;
  const page = await openPage(rig, agent, form, 'Invoice - Editor');
  onTestFinished(() => page.close());
  // Ids, marks and the app are those of another desktop.
  const linesOf = (text: string) =>
    text
      .trim()
      .replace(/\[\d+\]/g, '[]')
      .replace(/^w\d+ (".*") .*/gm, '$1')
      .split('\n');
  const calls = blocks('').flatMap((block) => [...block.matchAll(/^> (\w+) ?(.*)\n([^>]*)/gm)]);
  expect(calls.length).toBeGreaterThan(1);
  for (const [, tool, args, reply] of calls) {
    const got = await agent.call(tool!, JSON.parse(args || '{}'));
    expect(linesOf(got)).toEqual(expect.arrayContaining(linesOf(reply!)));
  }
});
