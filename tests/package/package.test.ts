import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { getConfig } from 'app-builder-lib/out/util/config/config.js';
import { NtExecutable, NtExecutableResource } from 'pe-library';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { built, ROOT, VERSION } from '../../main/core/installation.js';
import { packageApp } from '../../scripts/package/package-app.mjs';
import { runtimeNeededIn } from '../../scripts/package/vc-runtime.mjs';
import { until } from '../support/service.js';
import { startStage } from '../desktop/tray/rig.js';
import { placeholderRuntime } from './placeholder-runtime.js';

const ICON_GROUP_RESOURCE = 14;
const LAYOUTS = {
  linux: {
    folder: 'linux-unpacked',
    shim: 'bin/deskhand',
    binaries: [
      /^keyring\.linux-x64-gnu\.node$/,
      /^koffi\.node$/,
      /^linux-x64\.node$/,
      /^onnxruntime_binding\.node$/,
      /^libonnxruntime\.so/,
    ],
  },
  win32: {
    folder: 'win-unpacked',
    shim: 'bin/deskhand.cmd',
    binaries: [
      /^keyring\.win32-x64-msvc\.node$/,
      /^koffi\.node$/,
      /^win32-x64\.node$/,
      /^onnxruntime_binding\.node$/,
      /^onnxruntime\.dll$/,
      /^sharp-win32-x64.*\.node$/,
      /^libvips-42\.dll$/,
      /^libvips-cpp.*\.dll$/,
    ],
  },
};

// Outside the checkout, so that no module can be found in its node_modules.
const scratch = mkdtempSync(join(tmpdir(), 'deskhand package '));
const at = (platform, ...path) => join(scratch, 'release', LAYOUTS[platform].folder, ...path);

const OCR_RUNTIME = 'onnxruntime/bin/napi-v6/win32/x64';

beforeAll(async () => {
  // Placeholders stand for Microsoft's DLLs too.
  process.env.VC_RUNTIME_DIR = scratch;
  for (const name of runtimeNeededIn(built(OCR_RUNTIME))) writeFileSync(join(scratch, name), '');
  for (const platform of Object.keys(LAYOUTS)) {
    const config = {
      electronDist: placeholderRuntime(join(scratch, platform), platform),
      directories: { output: join(scratch, 'release') },
      // The empty Windows program has no fuses to set.
      ...(platform === 'win32' && { electronFuses: null }),
    };
    await packageApp(platform, { dir: true, config });
  }
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** The platform that a file is a program or library for, by its header. */
function platformOf(file) {
  const bytes = readFileSync(file);
  if (bytes.length < 64) return undefined;
  if (bytes.toString('latin1', 0, 4) === '\x7fELF') return bytes.readUInt16LE(18) === 0x3e ? 'linux' : 'other';
  if (bytes.toString('latin1', 0, 2) === 'MZ')
    return bytes.readUInt16LE(bytes.readUInt32LE(0x3c) + 4) === 0x8664 ? 'win32' : 'other';
  return [0xfeedfacf, 0xbebafeca].includes(bytes.readUInt32LE(0)) ? 'other' : undefined;
}

describe.each(Object.keys(LAYOUTS))('the %s layout', (platform) => {
  const app = (...path) => at(platform, 'resources', 'app', ...path);
  const files = () => readdirSync(app(), { recursive: true }).filter((file) => statSync(app(file)).isFile());

  test('holds each native binary that it needs, for its own platform, and no other', () => {
    const binaries = files()
      .map((file) => [basename(file), platformOf(app(file))])
      .filter(([, kind]) => kind);
    const wanted = LAYOUTS[platform].binaries.map((name) => [expect.stringMatching(name), platform]);
    expect(binaries).toEqual(expect.arrayContaining(wanted));
    expect(binaries).toHaveLength(wanted.length);
  });

  test('starts the shell, and carries the pages, the shim, the models and the notices', () => {
    const { main, version } = JSON.parse(readFileSync(app('package.json'), 'utf8'));
    expect([main, version]).toEqual(['dist/shell.js', VERSION]);
    const pages = ['console', 'approval', 'overlay'].flatMap((page) => [
      `dist/renderer/${page}/index.html`,
      `dist/preload/${page}.cjs`,
    ]);
    const entries = readdirSync(built()).filter((name) => name.endsWith('.js'));
    expect(readdirSync(app('dist'))).toEqual(expect.arrayContaining(entries));
    const icons = ['icon.ico', 'icon.png', 'tray/idle.png', 'tray/paused-elevated.ico'].map(
      (name) => `resources/icons/${name}`,
    );
    expect(files()).toEqual(
      expect.arrayContaining([main, 'dist/cli.js', 'LICENSE', 'THIRD-PARTY-NOTICES.md', ...pages, ...icons]),
    );
    expect(files().filter((file) => /ocr-models.(det|rec)\.onnx$/.test(file))).toHaveLength(2);
    expect(existsSync(at(platform, LAYOUTS[platform].shim))).toBe(true);
    expect(
      readdirSync(app('node_modules')).filter((name) => /^(electron|vite|react|typescript|better-sqlite3-)/.test(name)),
    ).toEqual([]);
  });
});

test("the Visual C++ runtime lies beside OCR's on Windows", () => {
  const dlls = ['msvcp140', 'msvcp140_1', 'msvcp140_atomic_wait', 'vcruntime140', 'vcruntime140_1', 'onnxruntime'];
  expect(readdirSync(at('win32', 'resources/app/dist', OCR_RUNTIME))).toEqual(
    expect.arrayContaining(dlls.map((name) => `${name}.dll`)),
  );
});

test('the installers ask for nothing that stock Ubuntu 24.04 lacks', async () => {
  const { toolsets, deb } = await getConfig(ROOT, null, null);
  expect([toolsets.appimage, deb.depends]).toEqual(['1.0.3', expect.arrayContaining(['libasound2t64 | libasound2'])]);
});

test('the Windows executable has the icon', () => {
  const { entries } = NtExecutableResource.from(NtExecutable.from(readFileSync(at('win32', 'Deskhand.exe'))));
  expect(entries.map(({ type }) => type)).toContain(ICON_GROUP_RESOURCE);
});

test('the fuses leave it able to run as Node, and deaf to NODE_OPTIONS and --inspect', () => {
  const [runAsNode, , nodeOptions, inspect] = readFileSync(at('linux', 'deskhand-tray'), 'latin1').trim().slice(-9);
  expect([runAsNode, nodeOptions, inspect]).toEqual(['1', '0', '0']);
});

test('the service starts from the Linux layout through its shim, reads a screen and serves the console', async () => {
  // Electron's Node takes the packaged SQLite. Node 20 cannot, and is lent the checkout's older one.
  const lent = join(scratch, 'lent');
  mkdirSync(lent);
  symlinkSync(join(ROOT, 'node_modules', 'better-sqlite3-node20'), join(lent, 'better-sqlite3-node20'));
  const link = join(scratch, 'deskhand');
  symlinkSync(at('linux', LAYOUTS.linux.shim), link);
  expect(execFileSync(link, ['--version'], { encoding: 'utf8' }).trim()).toBe(VERSION);

  const stage = await startStage();
  onTestFinished(() => stage.close());
  await stage.stopService();
  const service = spawn(link, ['serve', '--port', '0'], { env: { ...stage.env, NODE_PATH: lent }, stdio: 'inherit' });
  onTestFinished(() => service.kill() && once(service, 'exit'));
  await until(() => stage.endpoint()?.pid === service.pid, 'the packaged service');
  const agent = await stage.connect('packaged');
  const window = await stage.openWindow('Packaged', [
    '-fa',
    'DejaVu Sans Mono',
    '-fs',
    '16',
    '-e',
    'echo Invoice total 4172; sleep 600',
  ]);
  await until(async () => (await agent.try('observe', { window: window.title, mode: 'full' })).text.includes('4172'));
  expect((await agent.try('screenshot', { window: window.title, marks: true })).images).toHaveLength(1);

  const page = await stage.browser.newPage();
  await page.goto(await stage.link());
  await page.getByRole('region', { name: 'Recent calls' }).getByText('screenshot').waitFor();
  await until(() => page.getByAltText('The desktop').evaluate((image) => image.naturalWidth > 0));
});
