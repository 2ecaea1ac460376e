// Gathers the app as Electron runs it on one platform: the build, and that platform's modules alone.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { addRuntimeTo } from './vc-runtime.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));
const CARRIED = ['dist', 'docs', 'resources', 'LICENSE', 'THIRD-PARTY-NOTICES.md'];
const WASM_SHARP = '@img/sharp-wasm32';

const remove = (...path) => rmSync(join(...path), { recursive: true, force: true });

function removeWhere(folder, unwanted) {
  for (const name of readdirSync(folder)) if (unwanted(name)) remove(folder, name);
}

function manifestFor(platform, lock) {
  // The one optional dependency is SQLite for Node 20, which Electron never is.
  const { scripts, devDependencies, optionalDependencies, ...manifest } = JSON.parse(
    readFileSync(join(root, 'package.json'), 'utf8'),
  );
  // On Linux, native sharp brings a GLib that clashes with Electron's. It falls back to this when it is missing.
  if (platform === 'linux')
    manifest.dependencies[WASM_SHARP] = JSON.parse(lock).packages[`node_modules/${WASM_SHARP}`].version;
  return JSON.stringify(manifest, null, 2);
}

function installModules(folder, platform, arch) {
  const flags = `--ignore-scripts --prefer-offline --no-audit --no-fund --no-bin-links --loglevel=error --os=${platform} --cpu=${arch}`;
  execSync(`npm ci ${flags}`, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  const modules = join(folder, 'node_modules');
  removeWhere(join(modules, 'better-sqlite3/prebuilds'), (name) => name !== `${platform}-${arch}.node`);
  for (const source of ['deps', 'src']) remove(modules, 'better-sqlite3', source);
  if (platform !== 'linux') return;
  removeWhere(join(modules, '@img'), (name) => name.includes('linux'));
  removeWhere(join(modules, '@napi-rs'), (name) => name.endsWith('-musl'));
  removeWhere(join(modules, '@koromix', `koffi-linux-${arch}`), (name) => name.startsWith('musl'));
}

/** Gives the folder. Modules are installed again only when what decides them has changed. */
export function stageApp(platform, arch) {
  const folder = join(root, '.cache', 'app', `${platform}-${arch}`);
  const lock = readFileSync(join(root, 'package-lock.json'), 'utf8');
  const manifest = manifestFor(platform, lock);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), manifest);
  writeFileSync(join(folder, 'package-lock.json'), lock);

  const stampFile = join(folder, 'node_modules', '.staged');
  const stamp = createHash('sha256')
    .update(manifest)
    .update(lock)
    .update(readFileSync(new URL(import.meta.url)))
    .digest('hex');
  if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
    installModules(folder, platform, arch);
    writeFileSync(stampFile, stamp);
  }

  for (const name of CARRIED) {
    remove(folder, name);
    cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  const runtimes = join(folder, 'dist/onnxruntime/bin/napi-v6');
  removeWhere(runtimes, (name) => name !== platform);
  removeWhere(join(runtimes, platform), (name) => name !== arch);
  if (platform === 'win32') addRuntimeTo(join(runtimes, platform, arch));
  return folder;
}

/** The script to give Electron in a checkout. On Linux it is the staged one, for the sake of its sharp. */
export function shellScript() {
  return join(process.platform === 'linux' ? stageApp('linux', process.arch) : root, 'dist', 'shell.js');
}
