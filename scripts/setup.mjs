// Gets a fresh clone ready. `npm run setup -- --tests` adds the apps and fonts that the tests drive.
import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { languagePackages } from './setup/languages.mjs';
import { installNpmPackages, NEEDS_OLD_SQLITE, npmPackagesAreCurrent } from './setup/npm-packages.mjs';
import { installSystemPackages, PACKAGES } from './setup/system-packages.mjs';

const OLDEST_NODE = { major: 20, minor: 19 };
const DEMO_PACKAGES = ['chromium', 'fonts-liberation'];
const root = fileURLToPath(new URL('..', import.meta.url));
const say = (line) => console.error(line);

function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > OLDEST_NODE.major || (major === OLDEST_NODE.major && minor >= OLDEST_NODE.minor)) return;
  throw new Error(
    `Deskhand needs Node ${OLDEST_NODE.major}.${OLDEST_NODE.minor} or later. This is ${process.version}.`,
  );
}

/** Deskhand works without them, and names the languages that it cannot read. */
function installLanguages() {
  try {
    const packages = languagePackages();
    if (packages.length > 0) installSystemPackages(packages, say);
  } catch (error) {
    say(`OCR's languages were not installed. ${error.message}`);
  }
}

/**
 * Silent when there is nothing to do. When something cannot be done, it says why and exits.
 * `built` tells that installing has just built dist/ as well.
 */
export function setUp({
  tests = false,
  wayland = false,
  demo = false,
  virtualDesktop = tests || demo || !process.env.DISPLAY,
} = {}) {
  try {
    checkNode();
    const install = !npmPackagesAreCurrent(root);
    const wanted = { runtime: true, virtualDesktop, tests, wayland, compiler: install && NEEDS_OLD_SQLITE };
    const packages = Object.keys(wanted).flatMap((group) => (wanted[group] ? PACKAGES[group] : []));
    installSystemPackages([...packages, ...(demo ? DEMO_PACKAGES : [])], say);
    const built = install && installNpmPackages(root, say);
    installLanguages();
    return { built };
  } catch (error) {
    say(error.message);
    process.exit(1);
  }
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const args = process.argv.slice(2);
  const unknown = args.find((arg) => arg !== '--tests');
  if (unknown) {
    say(`There is no option ${unknown}. The only one is --tests.`);
    process.exit(1);
  }
  setUp({ tests: args.includes('--tests'), virtualDesktop: true });
  say('Deskhand is set up.');
}
