// Sets up, builds, and runs a TypeScript file that drives real X11 apps: the benchmark or the demo.
import { runNode } from './run-node.mjs';
import { setUp } from './setup.mjs';

if (process.platform !== 'linux') {
  console.error('This drives X11 apps on a virtual desktop, and runs on Linux only.');
  process.exit(1);
}
const demo = process.argv[2].endsWith('demo.ts');
if (!setUp({ demo, tests: !demo, wayland: process.argv.includes('wayland') }).built) runNode('scripts/build.mjs');
runNode('--import', 'tsx', ...process.argv.slice(2));
