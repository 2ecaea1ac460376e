import { execSync } from 'node:child_process';
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NEEDS_OLD_SQLITE } from '../setup/npm-packages.mjs';
import { bundleManifest } from './listings.mjs';
import { stageApp } from './stage.mjs';

const root = fileURLToPath(new URL('../..', import.meta.url));
const MCPB = '@anthropic-ai/mcpb@2.1.2';
const OLD_SQLITE = ['package.json', 'LICENSE', 'lib', 'build/Release/better_sqlite3.node'].map(
  (part) => `better-sqlite3-node20/${part}`,
);
const OLD_SQLITE_NEEDS = ['bindings', 'file-uri-to-path'];

/**
 * Packs the present build for this platform with MCPB's own tool, which validates it first. It carries the Node that
 * runs this script: a client's built-in one is the client's own executable, from which no service can be started.
 */
export function packBundle(output) {
  const { platform, arch, execPath } = process;
  const folder = join(root, '.cache', 'bundle');
  const node = basename(execPath);
  rmSync(folder, { recursive: true, force: true });
  cpSync(stageApp(platform, arch), folder, { recursive: true });
  cpSync(execPath, join(folder, node));
  const licence = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE']
    .map((file) => join(dirname(execPath), file))
    .find(existsSync);
  if (!licence) throw new Error('A bundle carries this Node, so use an official build of it, which has its LICENSE.');
  cpSync(licence, join(folder, 'NODE-LICENSE'));
  for (const part of NEEDS_OLD_SQLITE ? [...OLD_SQLITE, ...OLD_SQLITE_NEEDS] : [])
    cpSync(join(root, 'node_modules', part), join(folder, 'node_modules', part), { recursive: true });

  const manifest = bundleManifest(platform, node);
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest, null, 2));
  const file = join(output, `${manifest.name}-${manifest.version}-${platform}-${arch}.mcpb`);
  const mcpb = (words) => execSync(`npx --yes ${MCPB} ${words}`, { cwd: folder, maxBuffer: Infinity });
  mcpb('validate manifest.json');
  mcpb('pack . ../bundle.mcpb');
  cpSync(join(folder, '../bundle.mcpb'), file);
  return file;
}
