import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type DataFolder, dataFolder } from '../../main/core/data-folder.js';
import { createLog } from '../../main/core/log-file.js';
import { loadSettings, saveSetting } from '../../main/settings/load.js';

let folder: DataFolder;
beforeEach(() => void (folder = dataFolder({ DESKHAND_DATA_DIR: mkdtempSync(join(tmpdir(), 'deskhand-settings-')) })));
afterEach(() => rmSync(folder.path, { recursive: true }));

function load(content: string | Buffer, flags = {}, env = {}) {
  writeFileSync(folder.config, content);
  return loadSettings(folder, flags, env);
}

test('a flag beats a variable, which beats the file', () => {
  const env = { DESKHAND_PORT: '2', DESKHAND_POLICY: 'strict' };
  const { settings, origins } = load('port = 1\npolicy = "allow"\nmotion = "natural"', { port: '3' }, env);
  expect(settings).toMatchObject({ port: 3, policy: 'strict', motion: 'natural', memory: true });
  expect(origins).toMatchObject({ port: 'flag', policy: 'environment', motion: 'file', memory: 'default' });
});

const NOTEPAD = '\uFEFFpolicy = "strict"\r\nbaselines = \'C:\\Zoë\'\r\n';
test.each([
  ['UTF-8 with a byte order mark', Buffer.from(NOTEPAD)],
  ['UTF-16 LE', Buffer.from(NOTEPAD, 'utf16le')],
  ['UTF-16 BE', Buffer.from(NOTEPAD, 'utf16le').swap16()],
])('a file saved as %s reads as a clean one does', (_, bytes) => {
  expect(load(bytes).settings).toMatchObject({ policy: 'strict', baselines: resolve(folder.path, 'C:\\Zoë') });
});

test.each([
  ['UTF-16 without a byte order mark', Buffer.from('policy = "strict"', 'utf16le')],
  ['Latin-1', Buffer.from("baselines = 'Zoë'", 'latin1')],
  ['an image', Buffer.from('89504e470d0a1a0a0000000d', 'hex')],
])('a file saved as %s is refused, with the way out', (_, bytes) => {
  expect(() => load(bytes)).toThrow(/config\.toml: .*Save it as UTF-8/);
});

test.each([
  ['polcy = "strict"', /unknown setting, "polcy".*policy/],
  ['policy = "strct"', /policy cannot be "strct".*mean "?strict/],
  ['port = 70000', /port cannot be "70000"/],
  ['\npolicy = strict', /line 2/],
  ['baselines = "C:\\Users"', /single quotes/],
  ['baselines = "C:\\temp"', /single quotes/],
  ['port =\u00a01', /line 1 .*no-break space/],
  ['\npolicy = “strict”', /line 2 .*curly quotes/],
  ['version = 2', /version 2/],
])('%j is refused with the cause, and never read as a default', (content, cause) => {
  expect(() => load(content)).toThrow(cause);
});

test('a folder in the file counts from the home folder or the data folder, wherever the service starts', () => {
  expect(load('baselines = "~/shots"\nocr_models = "models"').settings).toMatchObject({
    baselines: join(homedir(), 'shots'),
    ocr_models: join(folder.path, 'models'),
  });
  expect(load('baselines = ""').settings.baselines).toBeUndefined();
});

test('numbers in quotes are numbers', () => {
  expect(load('version = "1"\nport = "2"').settings.port).toBe(2);
});

test('saving one setting leaves the rest of the file as it is', () => {
  load('# mine\r\ntools = [\r\n  "qa", # not [all]\r\n]\r\nbaselines = """\r\nport = 1"""\r\nport = 2\r\n');
  saveSetting(folder, 'tools', ['vision']);
  saveSetting(folder, 'port', undefined);
  saveSetting(folder, 'motion', 'natural');
  expect(readFileSync(folder.config, 'utf8')).toBe(
    '# mine\r\ntools = ["vision"]\r\nbaselines = """\r\nport = 1"""\r\nmotion = "natural"\r\n',
  );
});

test('the log keeps one line a message, and rotates', () => {
  const log = createLog(folder, 'warn');
  log.info('below the level');
  expect(existsSync(folder.log)).toBe(false);
  log.warn('a title\nerror: forged');
  expect(readFileSync(folder.log, 'utf8')).toMatch(/^\S+ warn a title\\nerror: forged\n$/);
  truncateSync(folder.log, 6 * 1024 * 1024);
  log.error('after');
  expect(readFileSync(folder.log, 'utf8')).toMatch(/^\S+ error after\n$/);
  expect(statSync(`${folder.log}.1`).size).toBe(6 * 1024 * 1024);
});
