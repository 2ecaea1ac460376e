// `npm run release`: the tarball, this platform's MCPB bundle and the registry's server.json, in release/.
import { execSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packBundle } from './package/bundle.mjs';
import { serverListing } from './package/listings.mjs';
import { runNode } from './run-node.mjs';
import { setUp } from './setup.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const output = join(root, 'release');

if (!setUp({ virtualDesktop: false }).built) runNode('scripts/build.mjs');
mkdirSync(output, { recursive: true });
execSync('npm pack --ignore-scripts --loglevel=error --pack-destination release', { cwd: root, stdio: 'inherit' });
console.log(packBundle(output));
writeFileSync(join(output, 'server.json'), `${JSON.stringify(serverListing(), null, 2)}\n`);

const { status, error } = spawnSync('mcp-publisher', ['validate', 'server.json'], { cwd: output, stdio: 'inherit' });
if (error)
  console.error("All is built, but server.json is unchecked: the registry's mcp-publisher is not on the PATH.");
process.exitCode = status ?? 1;
