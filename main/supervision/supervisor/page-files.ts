// The renderer's build, as both the tray app and the HTTP console serve it.
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { built } from '../../core/installation.js';

/** Pages load nothing but their own files. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
]);
/** So that no path leads out of the build. */
const PLAIN_NAME = /^[\w-][\w.-]*$/;

/** `path` is relative. Undefined when there is no such file. */
export async function readPageFile(path: string): Promise<{ type: string; content: Buffer<ArrayBuffer> } | undefined> {
  const names = (path.endsWith('/') ? `${path}index.html` : path).split('/');
  const type = TYPES.get(extname(names.at(-1)!));
  if (!type || !names.every((name) => PLAIN_NAME.test(name))) return undefined;
  const content = await readFile(built('renderer', ...names)).catch(() => undefined);
  return content && { type, content };
}
