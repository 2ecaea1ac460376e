import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UserError } from '../core/errors.js';
import { readText, writeAtomically } from '../core/files.js';
import { quote, suggestion } from '../core/text.js';
import { type Binding, checkedBinding, describeBinding } from './binding.js';
import { Secret } from './secret.js';
import { keepInSystem, readFromSystem, removeFromSystem } from './system-store.js';

const FORMAT_VERSION = 1;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,63}$/u;
/** A shorter value cannot be told from other text. Windows keeps 2,560 bytes of UTF-16. */
const VALUE_LENGTH = { min: 4, max: 1024 };

const text = z.string().optional();
/** With `id` the value is in the system's store. With `value` it is here, in base64. */
const recordSchema = z.object({ name: z.string(), app: text, title: text, origin: text, id: text, value: text });
const fileSchema = z.object({ version: z.literal(FORMAT_VERSION), secrets: z.array(recordSchema) });
type Stored = z.output<typeof recordSchema>;

/** All that may be shown of a stored secret. */
export interface SecretInfo extends Binding {
  name: string;
  /** The binding in words. */
  boundTo: string;
  keptIn: 'system' | 'file';
}

export const secretsFile = (folder: { path: string }): string => join(folder.path, 'secrets.json');

function infoOf({ name, app, title, origin, id }: Stored): SecretInfo {
  const binding = { app, title, origin };
  return { name, ...binding, boundTo: describeBinding(binding), keptIn: id === undefined ? 'file' : 'system' };
}

export function checkName(name: string): void {
  if (NAME.test(name)) return;
  throw new UserError(`${quote(name, 80)} cannot name a secret. Use up to 64 letters, digits and _ . @ -`);
}

function checkValue(value: string): void {
  const { min, max } = VALUE_LENGTH;
  if (value.trim().length < min || value.length > max) {
    throw new UserError(`A secret has ${min} to ${max} characters. Nothing was stored.`);
  }
  if (/\p{Cc}/u.test(value)) {
    throw new UserError('The value holds a line break, a tab or another control character. Nothing was stored.');
  }
}

/** The secrets of one data folder. The file is read at each use, so commands need no service. Throws `UserError`s. */
export class SecretStore {
  readonly file: string;

  constructor(folder: { path: string }) {
    this.file = secretsFile(folder);
  }

  list(): SecretInfo[] {
    return this.read().map(infoOf);
  }

  /** The value comes from the same reading of the file as the binding, and is fetched only when asked for. */
  find(name: string): SecretInfo & { open(): Promise<Secret> } {
    const stored = this.named(name);
    const open = async (): Promise<Secret> => {
      const { id, value = '' } = stored;
      const secret = id ? await readFromSystem(id, name) : new Secret(Buffer.from(value, 'base64').toString(), name);
      if (secret) return secret;
      throw new UserError(`The system's store no longer holds the secret ${quote(name)}. Set it again.`);
    };
    return { ...infoOf(stored), open };
  }

  /** Replaces one of the same name. */
  async set(name: string, given: Binding, secret: Secret): Promise<SecretInfo> {
    checkName(name);
    const binding = checkedBinding(given);
    checkValue(secret.reveal());
    const former = this.read().find((each) => each.name === name);
    const id = randomUUID();
    const kept = (await keepInSystem(id, secret)) ? { id } : { value: Buffer.from(secret.reveal()).toString('base64') };
    const stored = { name, ...binding, ...kept };
    this.replace(name, stored);
    if (former?.id) await removeFromSystem(former.id);
    return infoOf(stored);
  }

  async remove(name: string): Promise<void> {
    const { id } = this.named(name);
    this.replace(name);
    if (id) await removeFromSystem(id);
  }

  private named(name: string): Stored {
    const all = this.read();
    const stored = all.find((each) => each.name === name);
    if (stored) return stored;
    const names = all.map((each) => each.name);
    const offer = names.length > 0 ? ` There are: ${names.join(', ')}.` : ' `deskhand secret set` stores one.';
    throw new UserError(`There is no secret ${quote(name, 80)}.${suggestion(name, names) || offer}`);
  }

  private replace(name: string, ...stored: Stored[]): void {
    const secrets = [...this.read().filter((each) => each.name !== name), ...stored];
    secrets.sort((one, other) => one.name.localeCompare(other.name));
    try {
      writeAtomically(this.file, `${JSON.stringify({ version: FORMAT_VERSION, secrets }, null, 2)}\n`);
    } catch (error) {
      throw new UserError(`Cannot write ${this.file}: ${messageOf(error)}`);
    }
  }

  private read(): Stored[] {
    try {
      const content = readText(this.file);
      return content === undefined ? [] : fileSchema.parse(JSON.parse(content)).secrets;
    } catch {
      // The parser's own message would quote the file.
      throw new UserError(`Cannot read ${this.file}: it is damaged, closed to you, or from a newer Deskhand.`);
    }
  }
}
