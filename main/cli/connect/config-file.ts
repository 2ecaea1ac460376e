import { accessSync, chmodSync, constants, existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeAtomically } from '../../core/files.js';

const UTF8_BOM = Buffer.from('\uFEFF');
const PERMISSIONS = 0o777;

export const backupOf = (file: string): string => `${file}.deskhand.bak`;

/**
 * Replaces another program's file, and says whether there was one to back up. Its link, its permissions and a UTF-8
 * byte order mark stay. UTF-16, which no client reads, becomes UTF-8.
 */
export function replaceConfig(file: string, text: string): boolean {
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, text);
    return false;
  }
  const real = realpathSync(file);
  // A rename would replace a file that its owner has made read-only.
  accessSync(real, constants.W_OK);
  const old = readFileSync(real);
  const mode = statSync(real).mode & PERMISSIONS;
  const marked = old.subarray(0, UTF8_BOM.length).equals(UTF8_BOM);
  writeAtomically(backupOf(file), old);
  writeAtomically(real, marked ? `\uFEFF${text}` : text, mode);
  chmodSync(real, mode);
  return true;
}
