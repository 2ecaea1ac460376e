import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DesktopError } from '../../../contract/errors.js';

export const EXTENSION_ID = 'deskhand@deskhand.invalid';
/** From this version on, an extension's entry is an ES module. */
const FIRST_WITH_MODULES = 45;
const ENTRIES = { module: 'entry-module.js', script: 'entry-script.js' };

const dataHome = (): string => process.env.XDG_DATA_HOME || join(homedir(), '.local/share');
export const extensionFolder = (data = dataHome()): string => join(data, 'gnome-shell/extensions', EXTENSION_ID);

export function copyExtension(resources: string, data: string, shellVersion: number): void {
  const [from, to] = [join(resources, 'gnome-extension'), extensionFolder(data)];
  const read = (file: string): string => readFileSync(join(from, file), 'utf8');
  const versions = (JSON.parse(read('metadata.json')) as { 'shell-version': string[] })['shell-version'];
  if (!versions.includes(String(shellVersion))) {
    const range = `${versions[0]} to ${versions.at(-1)}`;
    throw new DesktopError('unsupported', `The extension is for GNOME ${range}, and this is GNOME ${shellVersion}.`);
  }
  mkdirSync(to, { recursive: true });
  const common = readdirSync(from).filter((file) => !Object.values(ENTRIES).includes(file));
  for (const file of common) writeFileSync(join(to, file), read(file));
  writeFileSync(join(to, 'extension.js'), read(shellVersion < FIRST_WITH_MODULES ? ENTRIES.script : ENTRIES.module));
}

function run(program: string, ...args: string[]): string {
  try {
    return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new DesktopError('unsupported', `This needs GNOME, and ${program} failed: ${(error as Error).message}`);
  }
}

/** `gnome-extensions enable` knows only the extensions that were there at login. */
function setListed(key: string, listed: boolean): void {
  const others = (run('gsettings', 'get', 'org.gnome.shell', key).match(/'[^']*'/g) ?? []).filter(
    (entry) => entry !== `'${EXTENSION_ID}'`,
  );
  run(
    'gsettings',
    'set',
    'org.gnome.shell',
    key,
    `[${[...others, ...(listed ? [`'${EXTENSION_ID}'`] : [])].join(', ')}]`,
  );
}

/** Both return what to tell the person. */
export function installExtension(resources: string): string {
  copyExtension(resources, dataHome(), Number(/\d+/.exec(run('gnome-shell', '--version'))?.[0]));
  setListed('enabled-extensions', true);
  setListed('disabled-extensions', false);
  const allOff = run('gsettings', 'get', 'org.gnome.shell', 'disable-user-extensions').trim() === 'true';
  const first = allOff ? 'Extensions are switched off: switch them on in the Extensions app. ' : '';
  return `Installed the GNOME extension in ${extensionFolder()}. ${first}Log out and in again to start it.`;
}

export function removeExtension(): string {
  setListed('enabled-extensions', false);
  rmSync(extensionFolder(), { recursive: true, force: true });
  return 'Removed the GNOME extension.';
}
