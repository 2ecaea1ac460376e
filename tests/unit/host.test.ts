import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { windowsDataFolder } from '../../main/core/windows-folder.js';
import { openDatabase } from '../../main/store/database.js';
import { Pause } from '../../main/supervision/gate/pause.js';
import { launchEnvironment } from '../../native/launch-environment.js';
import { findSession } from '../../native/linux/system/session.js';

let home: string;
beforeEach(() => void (home = mkdtempSync(join(tmpdir(), 'deskhand-host-'))));
afterEach(() => rmSync(home, { recursive: true }));

function write(path: string, content: string) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), content, { mode: 0o755 });
}
const read = (path: string) => readFileSync(join(home, path), 'utf8');

describe("Windows' data folder", () => {
  const PLAIN = 'AppData/Local/deskhand/Data';
  const REDIRECTED = 'AppData/Local/Packages/Claude_abc/LocalCache/Local/deskhand/Data';

  test('lies outside AppData', () => {
    expect(windowsDataFolder(home)).toBe(join(home, '.deskhand'));
  });

  test('gets all that the old one and a redirected one held, a pause in an unfinished journal too', () => {
    write(`${PLAIN}/policy.toml`, 'mine');
    write(`${PLAIN}/baselines/a.png`, 'picture');
    write(`${PLAIN}/endpoint.json`, '{"pid": 0}');
    write(`${REDIRECTED}/policy.toml`, 'shadow');
    write(`${REDIRECTED}/token`, 'only here');
    write('live/.keep', '');
    const live = openDatabase(join(home, 'live/deskhand.db'));
    new Pause(live).pause('command line');
    cpSync(join(home, 'live'), join(home, REDIRECTED), { recursive: true });
    live.close();

    const folder = windowsDataFolder(home);
    const files = ['policy.toml', 'baselines/a.png', 'token', 'from-Claude_abc/policy.toml'];
    expect(files.map((file) => read(`.deskhand/${file}`))).toEqual(['mine', 'picture', 'only here', 'shadow']);
    expect([existsSync(join(folder, 'endpoint.json')), read(`${PLAIN}/policy.toml`)]).toEqual([false, 'mine']);
    const moved = openDatabase(join(folder, 'deskhand.db'));
    expect(new Pause(moved).state).toBeDefined();
    moved.close();

    write('.deskhand/policy.toml', 'edited');
    windowsDataFolder(home);
    expect(read('.deskhand/policy.toml')).toBe('edited');
  });

  test("never gives one database another's journal", () => {
    write(`${PLAIN}/deskhand.db`, 'one');
    for (const name of ['deskhand.db', 'deskhand.db-wal']) write(`${REDIRECTED}/${name}`, 'other');
    expect(existsSync(join(windowsDataFolder(home), 'deskhand.db-wal'))).toBe(false);
  });

  test('stays where a service still runs, so that pause reaches it', () => {
    write(`${REDIRECTED}/endpoint.json`, JSON.stringify({ pid: process.pid }));
    expect([windowsDataFolder(home), existsSync(join(home, '.deskhand'))]).toEqual([join(home, REDIRECTED), false]);
  });
});

describe.runIf(process.platform === 'linux')('the session that systemd knows', () => {
  let env: NodeJS.ProcessEnv;
  beforeEach(() => {
    const lines = [
      'WAYLAND_DISPLAY=wayland-test',
      'SWAYSOCK=/run/sway.sock',
      "XDG_DATA_HOME=$'/my data'",
      'GH_TOKEN=x',
    ];
    write('session', `${lines.join('\n')}\n`);
    write('systemctl', `#!/bin/sh\n/bin/cat '${home}/session'\n`);
    write('wayland-test', '');
    env = { PATH: home, XDG_RUNTIME_DIR: home, WAYLAND_DISPLAY: 'wayland-test' };
  });

  test('gives what is missing, and no credential', async () => {
    expect(await findSession(env, true)).toEqual({ SWAYSOCK: '/run/sway.sock', XDG_DATA_HOME: '/my data' });
  });

  test('gives nothing to another screen, after it has ended, or where it is not wanted', async () => {
    expect(await findSession({ ...env, DISPLAY: ':59998' }, true)).toEqual({});
    expect(await findSession(env, false)).toEqual({});
    rmSync(join(home, 'wayland-test'));
    expect(await findSession(env, true)).toEqual({});
  });
});

test("a launched app gets nothing of an AppImage's launcher", () => {
  const env = launchEnvironment({
    APPIMAGE: '/a/D.AppImage',
    APPDIR: '/tmp/unpacked',
    PATH: '/tmp/unpacked:/tmp/unpacked/usr/sbin:/tmp/unpacked-not:/usr/bin',
    LD_LIBRARY_PATH: '/tmp/unpacked/usr/lib:/tmp/.mount_Editor/usr/lib',
    EMPTY: '',
  });
  expect(env).toMatchObject({ PATH: '/tmp/unpacked-not:/usr/bin', EMPTY: '' });
  expect(['APPIMAGE', 'APPDIR', 'LD_LIBRARY_PATH'].filter((name) => name in env)).toEqual([]);
});
