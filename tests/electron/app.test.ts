// The real tray app. On Linux it gets a desktop of its own; on Windows it uses the one that is there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { _electron } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startVirtualDesktop } from '../../native/linux/x11/virtual-desktop.js';
import { electronBinary, electronEnvironment } from '../../scripts/package/electron-binary.mjs';
import { shellScript } from '../../scripts/package/stage.mjs';
import { Agent, until } from '../support/service.js';

const WINDOWS = process.platform === 'win32';
/** An app that every such machine has, whose process ends with its window. */
const TARGET = WINDOWS
  ? { command: 'charmap.exe', window: 'charmap' }
  : { command: 'galculator', window: 'galculator' };
const FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

const folder = mkdtempSync(join(tmpdir(), 'deskhand-electron-'));
const endpointFile = join(folder, 'endpoint.json');
let desktop, launch, app, agent, target;

const pageAt = (name) => until(() => app.windows().find((page) => page.url().startsWith(`deskhand://${name}/`)));

beforeAll(async () => {
  if (!WINDOWS) Object.assign(process.env, (desktop = await startVirtualDesktop()).env);
  const { binary, obstacle } = await electronBinary({ flags: FLAGS });
  if (obstacle)
    throw new Error(
      `${obstacle}. These tests drive the real app: run them where it can be, or set ELECTRON_OVERRIDE_DIST_PATH.`,
    );
  const env = { ...electronEnvironment(), DESKHAND_DATA_DIR: folder, DESKHAND_PORT: '0' };
  launch = { executablePath: binary, args: [shellScript(), ...FLAGS], env };
  app = await _electron.launch(launch);
  await until(() => existsSync(endpointFile));
  const { url, token } = JSON.parse(readFileSync(endpointFile, 'utf8'));
  agent = new Agent(new Client({ name: 'test-agent', version: '1' }));
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await agent.client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  target = spawn(TARGET.command, { env, stdio: 'ignore' });
  await until(async () => (await agent.try('list_windows', {})).text.includes(TARGET.window));
}, 600_000);

afterAll(async () => {
  target?.kill();
  await agent?.close();
  await app?.close();
  await desktop?.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
});

test('the console opens, with the bridge and nothing of Node', async () => {
  const page = await pageAt('console');
  await page.getByRole('link', { name: 'Live' }).click();
  await until(() => page.getByAltText('The desktop').evaluate((image) => image.naturalWidth > 0));
  expect(await page.evaluate(() => [typeof window.deskhand.call, typeof require, typeof process])).toEqual([
    'function',
    'undefined',
    'undefined',
  ]);
});

test('the stop key is held, and agents cannot read the console', async () => {
  expect(await app.evaluate(({ globalShortcut }) => globalShortcut.isRegistered('Control+Alt+Shift+S'))).toBe(true);
  expect((await agent.try('observe', { window: 'Deskhand Console' })).isError).toBe(true);
});

test("the overlay shows marks, and neither takes the agent's clicks nor changes what it sees", async () => {
  await agent.try('set_window', { window: TARGET.window, action: 'focus' });
  const { text } = await agent.try('observe', { window: TARGET.window, mode: 'full' });
  const [, mark] = /\[(\d+)\] button/.exec(text);
  await (await pageAt('overlay')).getByText(mark, { exact: true }).waitFor();
  expect((await agent.try('observe', { window: 'desktop', ocr: 'always' })).text).not.toContain('is working');
  expect((await agent.try('pointer', { mark: Number(mark), action: 'hover' })).isError).toBeFalsy();
});

test('a prompt opens, and Allow once closes the app', async () => {
  const reply = agent.try('close_window', { window: TARGET.window });
  const page = await pageAt('approval');
  await page
    .getByRole('button', { name: 'Allow once' })
    .click()
    .catch(() => expect(page.isClosed()).toBe(true));
  expect((await reply).isError).toBeFalsy();
  await until(() => target.exitCode !== null);
});

test('a second instance leaves, and quitting takes the service along', async () => {
  const [code] = await once(spawn(launch.executablePath, launch.args, { env: launch.env, stdio: 'ignore' }), 'exit');
  expect([code, existsSync(endpointFile)]).toEqual([0, true]);
  await app.close();
  app = undefined;
  expect(existsSync(endpointFile)).toBe(false);
});
