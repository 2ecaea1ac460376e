import { join } from 'node:path';
import { loadGnomeExtension } from '../../native/platforms.js';
import { messageOf, UserError } from '../core/errors.js';
import { ROOT } from '../core/installation.js';

export async function gnomeExtension(remove: boolean): Promise<void> {
  const { installExtension, removeExtension } = await loadGnomeExtension();
  try {
    process.stdout.write(`${remove ? removeExtension() : installExtension(join(ROOT, 'resources'))}\n`);
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}
