import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder;
  if (dirname(folder) === folder) throw new Error('Deskhand cannot find its own package.json.');
  return findRoot(dirname(folder));
}

/** The package's folder, whether this runs from the source, a build or a packaged app. */
export const ROOT = findRoot(dirname(fileURLToPath(import.meta.url)));

/** A file of the build, such as `broker.js`. */
export function built(...path: string[]): string {
  return join(ROOT, 'dist', ...path);
}
