// Sets up, builds, and runs Vitest with the given arguments.
import { runNode, runVitest } from './run-node.mjs';
import { setUp } from './setup.mjs';

/** The desktop tests drive X11 apps. On Windows, `npm run test:windows` takes their place. */
const DEFAULT_PROJECTS = process.platform === 'linux' ? ['unit', 'desktop'] : ['unit'];

const wayland = process.argv.includes('wayland') || Boolean(process.env.TEST_COMPOSITOR);

if (!setUp({ tests: true, wayland }).built) runNode('scripts/build.mjs');
runVitest(...(process.argv.some((arg) => arg.startsWith('--project')) ? [] : DEFAULT_PROJECTS));
