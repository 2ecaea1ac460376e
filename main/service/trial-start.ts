import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:net';
import { findPlatform } from '../../native/platforms.js';
import { hasCode, messageOf, UserError } from '../core/errors.js';
import { quote } from '../core/text.js';
import { findModelFiles } from '../perception/ocr/model-files.js';
import { isExposed } from '../settings/addresses.js';
import type { SettingName, Settings } from '../settings/schema.js';

const NETWORK: SettingName[] = ['host', 'port', 'allow_remote', 'allowed_hosts'];

/** Throws a `UserError` if, with this change, the next start would fail on this machine. `ownPort` is in use by us. */
export async function tryStarting(changed: SettingName, next: Settings, ownPort: number): Promise<void> {
  const { host, port, ocr_models: models, baselines } = next;
  if (NETWORK.includes(changed) && isExposed(next)) {
    throw new UserError(
      changed === 'host'
        ? `${quote(host)} can be reached from other machines. First turn on allow_remote and fill allowed_hosts, or use 127.0.0.1.`
        : `The address ${quote(host)} needs allow_remote and a name in allowed_hosts. First set host to 127.0.0.1.`,
    );
  }
  if (changed === 'host' || changed === 'port') await tryListening(host, port === ownPort ? 0 : port);
  if (changed === 'virtual' && next.virtual && !findPlatform()?.virtualDesktop) {
    throw new UserError('A virtual desktop needs Linux.');
  }
  if (changed === 'ocr_models' && models !== undefined) tryModels(models);
  if (changed === 'baselines' && baselines !== undefined && isFolder(baselines) === false) {
    throw new UserError(`${quote(baselines)} is a file. Name a folder, such as ~/baselines.`);
  }
}

/** Undefined when nothing is there. */
function isFolder(path: string): boolean | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory();
}

function tryModels(folder: string): void {
  if (!isFolder(folder)) {
    throw new UserError(
      `There is no folder ${quote(folder)}. Name one that holds OCR models, such as ~/models/korean.`,
    );
  }
  try {
    findModelFiles(folder);
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}

async function tryListening(host: string, port: number): Promise<void> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  try {
    await once(server, 'listening');
  } catch (error) {
    const another = 'Choose another, such as 47801, or 0 for any free one.';
    if (hasCode(error, 'EADDRINUSE')) throw new UserError(`Another program uses port ${port}. ${another}`);
    if (hasCode(error, 'EACCES')) throw new UserError(`The system keeps port ${port} for itself. ${another}`);
    throw new UserError(`${quote(host)} is not an address of this machine. Use one that is, such as 127.0.0.1.`);
  } finally {
    server.close();
  }
}
