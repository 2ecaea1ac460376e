import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { hasCode } from './errors.js';

const OWNER_ONLY = 0o600;
const NOT_TEXT = 'it is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8.';

/** UTF-8, or UTF-16 with a byte order mark. Throws on anything else. */
export function decodeText(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(NOT_TEXT);
  }
  // NUL is valid UTF-8, but no text file holds one.
  if (text.includes('\0')) throw new Error(NOT_TEXT);
  return text;
}

/** Undefined when there is no such file. */
export function readText(file: string): string | undefined {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** A reader sees the old content or the new, never a part. */
export function writeAtomically(file: string, content: string | Uint8Array, mode = OWNER_ONLY): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode, flush: true });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
