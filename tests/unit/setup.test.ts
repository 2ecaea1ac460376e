import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';

interface Machine {
  missing?: string[];
  root?: boolean;
  /** The version of the one npm package that the lock file wants at 2.0.0. */
  installed?: string;
  node?: string;
  script?: string;
}

/** Runs a copy of the script where the package managers only write down what they are asked. */
function setUp(
  { missing = [], root = true, installed = '2.0.0', node = process.versions.node, script = 'setup.mjs' }: Machine,
  ...args: string[]
) {
  const folder = mkdtempSync(join(tmpdir(), 'deskhand-setup-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (path: string) => join(folder, path);
  cpSync('scripts', at('scripts'), { recursive: true });
  for (const path of ['bin', 'node_modules/thing', 'node_modules/better-sqlite3-node20'])
    mkdirSync(at(path), { recursive: true });
  const lock = (version: string, more = {}) =>
    JSON.stringify({ packages: { 'node_modules/thing': { version }, ...more } });
  writeFileSync(at('node_modules/.package-lock.json'), lock(installed));
  writeFileSync(
    at('package-lock.json'),
    lock('2.0.0', { 'node_modules/other-os': { version: '1.0.0', optional: true } }),
  );

  const program = (name: string, body: string) =>
    writeFileSync(at(`bin/${name}`), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  program(
    'dpkg-query',
    `for name; do case " ${missing.join(' ')} " in *" $name "*) ;; *) echo "$name installed";; esac; done`,
  );
  for (const name of ['apt-get', 'npm']) program(name, `echo ${name} "$@" >> '${at('calls')}'`);
  symlinkSync('/usr/bin/env', at('bin/env'));
  const pretend = `process.getuid = () => ${root ? 0 : 1000}; Object.defineProperties(process.versions, { node: { value: '${node}' }, napi: { value: '${parseInt(node) < 22 ? 9 : 10}' } });`;
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', `data:text/javascript,${pretend}`, at(`scripts/${script}`), ...args],
    {
      env: { PATH: at('bin') },
      encoding: 'utf8',
    },
  );
  return { status, stderr, calls: existsSync(at('calls')) ? readFileSync(at('calls'), 'utf8') : '' };
}

describe.runIf(process.platform === 'linux')('set-up', () => {
  test('does nothing when nothing is missing, however new the lock file is', () => {
    expect(setUp({})).toMatchObject({ status: 0, calls: '' });
  });

  test('runs npm ci when a version differs', () => {
    expect(setUp({ installed: '1.0.0' })).toMatchObject({ status: 0, calls: expect.stringMatching(/^npm ci .*\n$/) });
  });

  test('needs a compiler and install scripts only under Node 20', () => {
    const fresh = { installed: '1.0.0', missing: ['g++'] };
    expect(setUp({ ...fresh, node: '22.12.0' }).calls).toMatch(/^npm ci .* --ignore-scripts\n$/);
    expect(setUp({ ...fresh, node: '20.19.0' }).calls).toMatch(/ g\+\+\nnpm ci (?!.*--ignore-scripts)/);
  });

  test("installs only what is missing, and the tests' apps only for the tests", () => {
    const missing = ['xvfb', 'mousepad'];
    expect(setUp({ missing }).calls).toMatch(/update\n.*--no-install-recommends xvfb\n$/);
    expect(setUp({ missing }, '--tests')).toMatchObject({
      stderr: expect.stringContaining('to install: xvfb mousepad'),
      calls: expect.stringMatching(/--no-install-recommends xvfb mousepad\n$/),
    });
  });

  test('prints the one command to run when it lacks the rights', () => {
    const command = 'sudo apt-get update && sudo apt-get install -y --no-install-recommends openbox\n';
    expect(setUp({ missing: ['openbox'], root: false })).toEqual({
      status: 1,
      calls: '',
      stderr: expect.stringContaining(command),
    });
  });

  test.each([
    ['start.mjs', [], 'openbox'],
    ['run-source.mjs', ['scripts/demo.ts'], 'openbox fonts-liberation'],
    ['test.mjs', [], 'openbox libreoffice-calc fonts-liberation'],
  ])('without root, %s %s names only what it needs, in one command', (script, args, names) => {
    const missing = ['openbox', 'libreoffice-calc', 'fonts-liberation'];
    expect(setUp({ missing, root: false, script }, ...args)).toEqual({
      status: 1,
      calls: '',
      stderr: expect.stringContaining(`sudo apt-get install -y --no-install-recommends ${names}\n`),
    });
  });

  test('refuses an old Node and an unknown option', () => {
    expect(setUp({ node: '20.18.3' })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Node 20.19 or later'),
    });
    expect(setUp({}, '--test')).toMatchObject({ status: 1, stderr: expect.stringContaining('no option --test') });
  });
});

// Without it npm runs node-gyp for a package that compiles nothing, and fails where there is no Python or compiler.
test('the lock file says that SQLite has no gypfile: put that line back when npm has dropped it', () => {
  const { packages } = JSON.parse(readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8'));
  expect(packages['node_modules/better-sqlite3'].gypfile).toBe(false);
});
