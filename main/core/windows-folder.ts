// A packaged client, such as Claude Desktop, has its descendants' writes to AppData redirected to a folder of its own.
// So the data lives outside AppData, where every process sees the same files.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isAlive } from './process.js';

const OLD_TAIL = ['deskhand', 'Data'];
/** These belong to one run, or are a cache that a running tray app keeps locked. */
const LEFT_BEHIND = /^(endpoint\.json|service\.lock|supervisor\.key|tray-profile|start-\d+\.txt)$/;
/** A database and its journal files move together or not at all. */
const JOURNAL = /-(wal|shm)$/;

function oldFolders(localAppData: string): { path: string; label: string }[] {
  const packages = join(localAppData, 'Packages');
  const redirected = (existsSync(packages) ? readdirSync(packages) : []).map((label) => ({
    path: join(packages, label, 'LocalCache', 'Local', ...OLD_TAIL),
    label,
  }));
  return [{ path: join(localAppData, ...OLD_TAIL), label: 'AppData' }, ...redirected].filter(({ path }) =>
    existsSync(path),
  );
}

function isServed(folder: string): boolean {
  try {
    return isAlive((JSON.parse(readFileSync(join(folder, 'endpoint.json'), 'utf8')) as { pid: number }).pid);
  } catch {
    return false;
  }
}

/** What `target` already has stays. The other of that name goes into `aside`. */
function copyInto(source: string, target: string, aside: string): void {
  const names = readdirSync(source).filter((name) => !LEFT_BEHIND.test(name));
  const taken = new Set(names.filter((name) => existsSync(join(target, name.replace(JOURNAL, '')))));
  for (const name of names) {
    const to = join(taken.has(name) ? aside : target, name);
    cpSync(join(source, name), to, { recursive: true, preserveTimestamps: true });
  }
}

/**
 * `.deskhand` in the home folder, into which the folders of version 0.1.0 are copied once. They are not removed: inside
 * a package, that would only hide them. One that a service still runs with stays in use, so that `pause` reaches it.
 */
export function windowsDataFolder(home: string, localAppData = join(home, 'AppData', 'Local')): string {
  const path = join(home, '.deskhand');
  if (existsSync(path)) return path;
  const old = oldFolders(localAppData);
  const served = old.find((each) => isServed(each.path));
  if (served) return served.path;
  const draft = join(home, `${basename(path)}.${process.pid}.tmp`);
  try {
    for (const each of old) copyInto(each.path, draft, join(draft, `from-${each.label}`));
    if (existsSync(draft)) renameSync(draft, path);
  } catch (error) {
    // Another process may have got there first.
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return path;
}
