import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { CLIENT_IDS, connectClient, describeClients, snippetFor } from '../../main/cli/connect/index.js';
import { type Runtime, stdioCommand } from '../../main/cli/connect/stdio-command.js';

let home: string;
let machine: Runtime;
beforeEach(() => {
  home = fs.mkdtempSync(join(tmpdir(), 'deskhand-connect-'));
  machine = { platform: 'linux', env: {}, home, execPath: '/opt/my node/bin/node', electron: false };
});
afterEach(() => fs.rmSync(home, { recursive: true }));

function write(path: string, content: string | Buffer) {
  const file = join(home, path);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}
const read = (file: string) => fs.readFileSync(file, 'utf8');
const json = (file: string) => parseJsonc(read(file).replace('\uFEFF', '')) as Record<string, Record<string, unknown>>;
const fileOf = (id: string) => describeClients(machine).clients.find((client) => client.id === id)!.file!;
const connected = () => describeClients(machine).clients.flatMap((client) => (client.connected ? [client.id] : []));

test.each(CLIENT_IDS)('%s: a new file holds the snippet, twice changes nothing, and remove takes it out', (id) => {
  expect(connectClient(id, {}, machine)).toMatch(/^Added/);
  expect(read(fileOf(id))).toBe(`${snippetFor(id, machine)}\n`);
  expect(connected()).toEqual([id]);
  expect(connectClient(id, {}, machine)).toMatch(/already/);
  expect(fs.existsSync(`${fileOf(id)}.deskhand.bak`)).toBe(false);
  expect(connectClient(id, { remove: true }, machine)).toMatch(/^Removed/);
  expect(connected()).toEqual([]);
  expect(connectClient(id, { remove: true }, machine)).toMatch(/Nothing was changed/);
});

describe('a config is never wiped', () => {
  const COMMENTED =
    '\uFEFF// mine\r\n{\r\n\t"mcpServers": { // servers\r\n\t\t"a": { "command": "a" }, // kept\r\n\t},\r\n\t"n": 1.50\r\n}';

  test('over a byte order mark, comments, CRLF or a trailing comma', () => {
    const file = write('c.json', COMMENTED);
    connectClient('claude-desktop', { file }, machine);
    expect(json(file)).toEqual({ mcpServers: { a: { command: 'a' }, deskhand: stdioCommand(machine) }, n: 1.5 });
    expect(read(file).replace(/\r\n\t\t"deskhand": \{[^}]*\},/, '')).toBe(COMMENTED);
    expect(read(file)).not.toMatch(/[^\r]\n/);
    expect(read(`${file}.deskhand.bak`)).toBe(COMMENTED);
    fs.rmSync(`${file}.deskhand.bak`);
    connectClient('claude-desktop', { file, remove: true }, machine);
    expect(read(file)).toBe(COMMENTED);
  });

  test('over UTF-16', () => {
    const file = write('c.json', Buffer.from('\uFEFF{"name": "Zoë"}', 'utf16le'));
    connectClient('cursor', { file }, machine);
    expect(JSON.parse(read(file))).toMatchObject({ name: 'Zoë', mcpServers: { deskhand: { type: 'stdio' } } });
  });

  test.each([
    ['cursor', '{\n"mcpServers": {"a": 1 "b": 2}}', /line 2 is not JSON \(comma expected\)/],
    ['cursor', '{\n\u00a0"a": 1}', /line 2 is not JSON .*no-break space/],
    ['cursor', '[]', /no JSON object/],
    ['cursor', '{"mcpServers": ["a"]}', /no table of servers/],
    ['cursor', Buffer.from('{"a": "\xe9"}', 'latin1'), /neither UTF-8 nor UTF-16/],
    ['codex', 'a = 1\nb = ', /line 2 is not TOML/],
    ['codex', 'mcp_servers = { a = { command = "a" } }', /cannot be edited safely/],
  ])('when it cannot be read: %s %s', (id, content, cause) => {
    const file = write('config', content);
    expect(() => connectClient(id, { file }, machine)).toThrow(cause);
    expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
    expect(fs.readdirSync(home)).toEqual(['config']);
  });

  test('and keeps its link and its permissions', () => {
    const real = write('dotfiles/mcp.json', '{}');
    fs.chmodSync(real, 0o664);
    const file = join(home, 'link.json');
    fs.symlinkSync(real, file);
    connectClient('vscode', { file }, machine);
    expect(json(real).servers).toHaveProperty('deskhand');
    expect(fs.statSync(real).mode & 0o777).toBe(0o664);
    connectClient('vscode', { file, remove: true }, machine);
    expect(read(real)).toBe('{}');
  });

  test('wherever its comments and the entry stand', () => {
    const gap = fc.constantFrom('', ' ', '\n  ', ' /* c, } */ ', ' // c, }\n');
    const names = fc.shuffledSubarray(['a', 'b', 'deskhand']);
    const property = fc.property(names, fc.infiniteStream(gap), fc.boolean(), (servers, gaps, trailing) => {
      const g = () => gaps.next().value as string;
      const members = servers.map((name) => `${g()}"${name}": {"url": "u"}${g()}`).join(',');
      const text = `${g()}{${g()}"mcpServers":${g()}{${members}${trailing && members ? ',' : ''}${g()}}${g()}}`;
      for (const remove of [false, true]) {
        const file = write('c.json', text);
        connectClient('cursor', { file, remove }, machine);
        expect(read(file).split('c, }').length).toBe(text.split('c, }').length);
        const expected = new Set([...servers, 'deskhand'].filter((name) => !remove || name !== 'deskhand'));
        expect(new Set(Object.keys(json(file).mcpServers!))).toEqual(expected);
      }
    });
    fc.assert(property, { seed: 19, numRuns: 150 });
  });
});

describe("Codex's TOML", () => {
  const OTHERS = `# mine\nnotes = """\n[mcp_servers.deskhand]\n"""\n\n[mcp_servers.a] # kept\nargs = [\n  ["x"],\n]\n`;

  test('gains a table at its end, and loses it again', () => {
    const file = write('config.toml', OTHERS);
    connectClient('codex', { file }, machine);
    expect(read(file)).toBe(`${OTHERS}\n${snippetFor('codex', machine)}\n`);
    fs.appendFileSync(file, '\n# later\n[tui]\nx = 1\n');
    connectClient('codex', { file, remove: true }, machine);
    expect(read(file)).toBe(`${OTHERS}\n# later\n[tui]\nx = 1\n`);
  });

  test.each([
    '[mcp_servers."deskhand"]\ncommand = "old"\n# why\nargs = ["old.js", "stdio", "--policy", "strict"]\n[mcp_servers.deskhand.env]\nA = "1"',
    '[mcp_servers]\n# why\ndeskhand.command = "old"\ndeskhand.args = ["stdio", "--policy", "strict"]\ndeskhand.env.A = "1"\n',
  ])("keeps a person's flags and variables when the installation moves", (text) => {
    const file = write('config.toml', text);
    machine = { ...machine, execPath: 'C:\\Program Files\\Deskhand.exe', electron: true };
    connectClient('codex', { file }, machine);
    const { command, args } = stdioCommand(machine);
    const deskhand = { command, args: [...args, '--policy', 'strict'], env: { A: '1', ELECTRON_RUN_AS_NODE: '1' } };
    expect(parseToml(read(file))).toMatchObject({ mcp_servers: { deskhand } });
    expect(read(file)).toContain('# why');
    expect(connectClient('codex', { file }, machine)).toMatch(/already/);
  });
});

describe('on Windows', () => {
  const PLAIN = 'Roaming/Claude/claude_desktop_config.json';
  const PACKAGE = 'Local/Packages/Claude_pzs8sxrjxfjjc';
  beforeEach(() => {
    machine = {
      ...machine,
      platform: 'win32',
      env: { APPDATA: join(home, 'Roaming'), LOCALAPPDATA: join(home, 'Local') },
    };
  });

  test("the Store build of Claude Desktop gets its package's file, with absolute commands", () => {
    const plain = write(PLAIN, '{}');
    const packaged = write(`${PACKAGE}/LocalCache/${PLAIN}`, '{}');
    connectClient('claude-desktop', {}, machine);
    const { command, args } = json(packaged).mcpServers!.deskhand as { command: string; args: string[] };
    expect([isAbsolute(command), isAbsolute(args[0]!), read(plain)]).toEqual([true, true, '{}']);
  });

  test('a new file goes into the package, unless it would hide one in AppData', () => {
    expect(fileOf('claude-desktop')).toBe(join(home, PLAIN));
    write(`${PACKAGE}/Settings/settings.dat`, '');
    expect(fileOf('claude-desktop')).toBe(join(home, PACKAGE, 'LocalCache', PLAIN));
    const plain = write(PLAIN, '{}');
    expect(fileOf('claude-desktop')).toBe(plain);
  });
});

test("OpenCode's newer layout and Windsurf's newer file are used where they exist", () => {
  const opencode = write('.config/opencode/opencode.jsonc', '{"mcp": {"servers": {}}}');
  const devin = write('.config/devin/mcp_config.json', '');
  for (const id of ['opencode', 'windsurf']) connectClient(id, {}, machine);
  expect(json(opencode).mcp).toMatchObject({ servers: { deskhand: { type: 'local' } } });
  expect(json(devin).mcpServers).toHaveProperty('deskhand');
});

test('an AppImage is named itself, not the folder that it is mounted on', () => {
  // Like Electron, it is Node under that variable, and then knows no --cli.
  const APPIMAGE = write('Deskhand.AppImage', '#!/bin/sh\n[ -z "$ELECTRON_RUN_AS_NODE" ] || exit 9\necho "$@"\n');
  fs.chmodSync(APPIMAGE, 0o755);
  const env = { APPIMAGE, APPDIR: '/tmp/.mount_1' };
  const { command, args } = stdioCommand({ ...machine, electron: true, execPath: '/tmp/.mount_1/deskhand-tray', env });
  expect(args.slice(-3)).toEqual([APPIMAGE, '--cli', 'stdio']);
  if (process.platform === 'linux')
    expect(execFileSync(command, args, { env: { ELECTRON_RUN_AS_NODE: '1' }, encoding: 'utf8' })).toBe('--cli stdio\n');
});

test("an editor's AppImage is not taken for Deskhand's", () => {
  const env = { APPIMAGE: '/apps/Cursor.AppImage', APPDIR: '/tmp/.mount_Cursor' };
  const execPath = '/opt/Deskhand/deskhand-tray';
  expect(stdioCommand({ ...machine, electron: true, execPath, env }).command).toBe(execPath);
});

test("Claude Desktop's entry holds nothing that changes at the next login", () => {
  const env = { DISPLAY: ':1', XAUTHORITY: '/tmp/xauth_abc', XDG_DATA_HOME: '/data' };
  expect(JSON.parse(snippetFor('claude-desktop', { ...machine, env })).mcpServers.deskhand.env).toEqual({
    XDG_DATA_HOME: '/data',
  });
});
