// npm's `prepare`, which builds after an install in a checkout, before a pack, and for an install from a git URL.
import { existsSync, rmSync, writeFileSync } from 'node:fs';

const { npm_config_global: isGlobal, _PACOTE_NO_PREPARE_: fromGit } = process.env;
/** For a git URL npm runs this twice in its clone: once it has fetched the build's tools, and again to pack. */
const JUST_BUILT = new URL('../dist/.just-built', import.meta.url);

/** npm hides what a dependency's scripts print. */
function tell(line) {
  try {
    writeFileSync(process.platform === 'win32' ? '\\\\.\\CONOUT$' : '/dev/tty', `\ndeskhand: ${line}\n`, {
      flag: 'r+',
    });
  } catch {
    // Nobody is watching.
  }
}

// npm passes --global on to the install that should fetch the build's tools, which then overwrites the outer one.
if (isGlobal === 'true' && fromGit) {
  console.error('npm cannot install globally from a git URL a package that must be built. Instead, in a clone:');
  console.error('  npm run setup && npm pack');
  console.error('  npm install --global ./deskhand-*.tgz');
  process.exit(1);
}
if (existsSync(JUST_BUILT)) rmSync(JUST_BUILT);
else {
  if (fromGit) tell('Building from source.');
  await import('./build.mjs');
  if (fromGit) {
    writeFileSync(JUST_BUILT, '');
    tell('Built. If npm now has to compile SQLite, that takes two more minutes.');
  }
}
