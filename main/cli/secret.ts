import { createInterface } from 'node:readline/promises';
import { PassThrough } from 'node:stream';
import { dataFolder } from '../core/data-folder.js';
import { messageOf, UserError } from '../core/errors.js';
import { decodeText } from '../core/files.js';
import { type Binding, checkedBinding } from '../secrets/binding.js';
import { checkName, SecretStore } from '../secrets/secret-store.js';
import { Secret } from '../secrets/secret.js';

const MAX_INPUT_BYTES = 64 * 1024;
const KEPT_IN = { system: "the system's store", file: 'a file, unencrypted' };

async function askHidden(name: string): Promise<string> {
  // What is typed is echoed to a stream that nobody reads.
  const reader = createInterface({ input: process.stdin, output: new PassThrough().resume(), terminal: true });
  process.stderr.write(`Value of ${name} (not shown): `);
  try {
    return await reader.question('');
  } catch {
    throw new UserError('Nothing was stored.');
  } finally {
    reader.close();
    process.stderr.write('\n');
  }
}

/** Without the line's end that `echo` or an editor adds. */
async function readPiped(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const piece of process.stdin) {
    bytes = Buffer.concat([bytes, piece as Buffer]);
    if (bytes.length > MAX_INPUT_BYTES) throw new UserError('That is far too long for a secret. Nothing was stored.');
  }
  try {
    return decodeText(bytes).replace(/[\r\n]+$/, '');
  } catch (error) {
    throw new UserError(`Cannot read the value: ${messageOf(error)}`);
  }
}

export async function setSecret(name: string, binding: Binding): Promise<void> {
  checkName(name);
  checkedBinding(binding);
  const store = new SecretStore(dataFolder());
  const secret = new Secret(process.stdin.isTTY ? await askHidden(name) : await readPiped(), name);
  const { boundTo, keptIn } = await store.set(name, binding, secret);
  const where =
    keptIn === 'system'
      ? "It is in the system's store."
      : `This machine has no store for passwords, so it is in the file ${store.file}, unencrypted. You alone can read that.`;
  process.stdout.write(`Stored ${name} for ${boundTo}. ${where}\n`);
}

export function listSecrets(): void {
  const all = new SecretStore(dataFolder()).list();
  if (all.length === 0) process.stderr.write('No secret is stored. `deskhand secret set NAME` stores one.\n');
  for (const { name, boundTo, keptIn } of all) process.stdout.write(`${name}  for ${boundTo}  in ${KEPT_IN[keptIn]}\n`);
}

export async function removeSecret(name: string): Promise<void> {
  await new SecretStore(dataFolder()).remove(name);
  process.stdout.write(`Removed ${name}.\n`);
}
