import type { PageName } from '../../preload/bridges.js';
import { CONTENT_SECURITY_POLICY, readPageFile } from '../supervision/supervisor/page-files.js';
import type { ElectronApi } from './electron.js';

const SCHEME = 'deskhand';
const NOT_FOUND = 404;

/** Each page is an origin of its own, with its own storage and zoom. */
export function pageOrigin(page: PageName): string {
  return `${SCHEME}://${page}`;
}

export function pageUrl(page: PageName): string {
  return `${pageOrigin(page)}/${page}/index.html`;
}

/** Only before `ready`. */
export function declareScheme({ protocol }: ElectronApi): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePages({ protocol }: ElectronApi): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const file = await readPageFile(new URL(url).pathname.slice(1));
    if (!file) return new Response(null, { status: NOT_FOUND });
    return new Response(file.content, {
      headers: {
        'content-type': file.type,
        'content-security-policy': CONTENT_SECURITY_POLICY,
        'x-content-type-options': 'nosniff',
      },
    });
  });
}
