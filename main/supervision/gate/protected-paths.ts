import { readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { DataFolder } from '../../core/data-folder.js';
import { built } from '../../core/installation.js';
import { secretsFile } from '../../secrets/secret-store.js';

const MAX_LINKS = 40;
/** Drafts, backups, SQLite's journals, and on Windows a stream or an ignored last character. */
const VARIANT = /^($|[.\-: ])/;
const KERNEL_FILES = /^\/(proc|sys)\/|^\/dev\/(?!shm\/)/;

/** Where a path leads, even if its last parts, or the target of a link in it, do not exist yet. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
  }
  const inFolder = join(realPath(dirname(path), links), basename(path));
  if (links >= MAX_LINKS) return inFolder;
  try {
    const target = readlinkSync(inFolder);
    // Not `resolve`, which would cancel a `..` against a link before it.
    return realPath(isAbsolute(target) ? target : `${dirname(inFolder)}${sep}${target}`, links + 1);
  } catch {
    return inFolder;
  }
}

/** A file's identity, which is the same through a hard link, a mount or a network share. */
function identity(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** The files that no agent may name: credentials, config, policy, database and log. */
export class ProtectedPaths {
  private readonly files: string[];

  constructor(private readonly folder: DataFolder) {
    const { config, database, endpoint, token, supervisorKey, policy, log } = folder;
    this.files = [config, database, endpoint, token, supervisorKey, policy, log, secretsFile(folder)];
  }

  covers(path: string, access: 'read' | 'write'): boolean {
    const real = realPath(path);
    if (KERNEL_FILES.test(real) || KERNEL_FILES.test(resolve(path))) return true;
    if (access === 'write' && isInside(realPath(built()), real)) return true;
    const file = identity(real);
    if (file !== undefined && this.files.some((own) => identity(own) === file)) return true;
    if (this.files.some((own) => realPath(own) === real)) return true;
    if (identity(dirname(real)) !== identity(this.folder.path)) return false;
    const name = basename(real).toLowerCase();
    return this.files
      .map((own) => basename(own))
      .some((own) => name.startsWith(own) && VARIANT.test(name.slice(own.length)));
  }

  /** Whether text spells one out, as in a file dialog, an address bar or an editor's title. */
  namedIn(text: string): boolean {
    const spelt = (path: string): string => path.toLowerCase().replaceAll('\\', '/');
    const haystack = spelt(text);
    if (haystack.includes(basename(this.folder.supervisorKey))) return true;
    // A home folder is often abbreviated, so only the data folder's own name is looked for.
    const folder = spelt(basename(this.folder.path));
    return haystack.includes(folder) && this.files.some((own) => haystack.includes(`${folder}/${basename(own)}`));
  }
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
