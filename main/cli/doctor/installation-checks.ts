import { once } from 'node:events';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { CLIENT_IDS, configuredCommand, missingFile } from '../connect/index.js';
import type { DataFolder } from '../../core/data-folder.js';
import { hasCode } from '../../core/errors.js';
import { built } from '../../core/installation.js';
import type { Settings } from '../../settings/schema.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { check, failed, ok, warning } from './check.js';

const OTHERS = 0o077;
const ANOTHER_PORT = 'Choose another with `port` in config.toml, or with DESKHAND_PORT.';

export function folderCheck(folder: DataFolder): Promise<DoctorCheck> {
  return check('data folder', 'Free some space, or name another folder in DESKHAND_DATA_DIR.', () => {
    const probe = join(folder.path, `doctor.${process.pid}.tmp`);
    try {
      writeFileSync(probe, 'probe', { flush: true });
    } finally {
      rmSync(probe, { force: true });
    }
    // Windows has no such bits: the user's profile guards the folder there.
    const exposed = [folder.token, folder.endpoint, folder.supervisorKey].filter(
      (file) => process.platform !== 'win32' && (statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & OTHERS,
    );
    if (exposed.length === 0) return ok(`Wrote a file in ${folder.path}.`);
    return warning(
      `Other users may read ${exposed.join(', ')}.`,
      'Run `chmod 600` on it, then `deskhand rotate-token`.',
    );
  });
}

export function freePortCheck({ host, port }: Settings): Promise<DoctorCheck> {
  return check('port', `Check that \`host\` is an address of this machine. ${ANOTHER_PORT}`, async () => {
    const server = createServer().listen(port, host);
    try {
      await once(server, 'listening');
      return ok(`No service is running, and ${port === 0 ? 'it will take any free port' : `port ${port} is free`}.`);
    } catch (error) {
      if (!hasCode(error, 'EADDRINUSE')) throw error;
      return failed(
        `Port ${port} is taken by another program, or by a Deskhand with another data folder.`,
        ANOTHER_PORT,
      );
    } finally {
      server.close();
    }
  });
}

export function servedPortCheck(url: string): Promise<DoctorCheck> {
  return check('port', 'Restart Deskhand, and check that no firewall blocks this address.', async ({ signal }) => {
    const { status } = await fetch(url, { method: 'HEAD', signal });
    if (status === 401) return ok(`The service answers at ${url}, and refuses a request without its token.`);
    throw new Error(`${url} answered a request without a token with status ${status}.`);
  });
}

export function consoleCheck(): Promise<DoctorCheck> {
  return check('console', 'Install Deskhand again, or in a checkout run `npm run build`.', () =>
    ok(`Its page is built (${statSync(built('renderer', 'console', 'index.html')).size} bytes).`),
  );
}

/** An upgrade of Node, or a move of the installation, leaves a client with a path to nothing. */
export function clientsCheck(): Promise<DoctorCheck> {
  return check('clients', 'Run `deskhand connect CLIENT`.', () => {
    const configured = CLIENT_IDS.filter((id) => configuredCommand(id));
    const broken = configured.filter((id) => missingFile(id));
    if (broken.length > 0) {
      const commands = broken.map((id) => `\`deskhand connect ${id}\``).join(' and ');
      return warning(`The entry in ${broken.join(', ')} names a file that is gone.`, `Run ${commands} again.`);
    }
    return ok(configured.length > 0 ? `Set up in ${configured.join(', ')}.` : 'None is set up by `deskhand connect`.');
  });
}
