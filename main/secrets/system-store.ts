// Windows' Credential Manager, which DPAPI encrypts, or the Secret Service.
import type { AsyncEntry } from '@napi-rs/keyring';
import { hasCode, messageOf, UserError } from '../core/errors.js';
import { Secret } from './secret.js';

const SERVICE = 'Deskhand';

async function withEntry<T>(id: string, work: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // The library's other store on Linux is the kernel's, which a restart empties.
  return work(new AsyncEntry(SERVICE, id, { linux: { store: 'secret-service' } }));
}

function refusal(error: unknown): never {
  throw new UserError(`The system's store of passwords refused: ${messageOf(error)}. Unlock it, and try again.`);
}

/** False on a machine that has no such store. */
export function keepInSystem(id: string, secret: Secret): Promise<boolean> {
  return withEntry(id, (entry) => entry.setPassword(secret.reveal())).then(
    () => true,
    (error: unknown) => (process.platform === 'linux' && hasCode(error, 'PlatformFailure') ? false : refusal(error)),
  );
}

export async function readFromSystem(id: string, name: string): Promise<Secret | undefined> {
  const value = await withEntry(id, (entry) => entry.getPassword()).catch(refusal);
  return value ? new Secret(value, name) : undefined;
}

export async function removeFromSystem(id: string): Promise<void> {
  await withEntry(id, (entry) => entry.deleteCredential()).catch(refusal);
}
