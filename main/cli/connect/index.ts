import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { messageOf, UserError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import { type Table, valueAt } from '../../settings/config-format.js';
import type { ConnectionInfo } from '../../supervision/supervisor/api.js';
import { CLIENTS, type KnownClient } from './clients.js';
import { backupOf, replaceConfig } from './config-file.js';
import { withEntry } from './server-entry.js';
import { type Runtime, stdioCommand } from './stdio-command.js';

const SERVER_NAME = 'deskhand';

export const CLIENT_IDS = CLIENTS.map(({ id }) => id);

function thisRuntime(): Runtime {
  const { platform, env, execPath, versions } = process;
  return { platform, env, execPath, home: homedir(), electron: 'electron' in versions };
}

function clientNamed(id: string): KnownClient {
  const client = CLIENTS.find((each) => each.id === id.toLowerCase());
  if (client) return client;
  throw new UserError(`There is no client named ${JSON.stringify(id)}. The clients are ${CLIENT_IDS.join(', ')}.`);
}

const pathIn = (client: KnownClient, config: Table): string[] => [...client.servers(config), SERVER_NAME];

function added(client: KnownClient, text: string, runtime: Runtime): string {
  const path = pathIn(client, client.format.parse(text));
  return withEntry(client.format, text, path, client.entry(stdioCommand(runtime), runtime));
}

function removed(client: KnownClient, text: string): string {
  return withEntry(client.format, text, pathIn(client, client.format.parse(text)), undefined);
}

/** The backup, if the file has not changed since `connect`. Restoring it also removes a table that `connect` added. */
function beforeConnecting(client: KnownClient, file: string, text: string, runtime: Runtime): string | undefined {
  try {
    const backup = readText(backupOf(file)) ?? text;
    return removed(client, backup) === backup && added(client, backup, runtime) === text ? backup : undefined;
  } catch {
    return undefined;
  }
}

/** What to put into the client's file by hand. */
export function snippetFor(id: string, runtime = thisRuntime()): string {
  return added(clientNamed(id), '', runtime).trimEnd();
}

/** Adds Deskhand to a client's settings, or takes it out. Returns what happened, for a person. */
export function connectClient(
  id: string,
  options: { remove?: boolean; file?: string },
  runtime = thisRuntime(),
): string {
  const client = clientNamed(id);
  const file = options.file ?? client.file(runtime);
  try {
    const text = readText(file) ?? '';
    const edited = options.remove
      ? (beforeConnecting(client, file, text, runtime) ?? removed(client, text))
      : added(client, text, runtime);
    if (edited === text) return `Deskhand is ${options.remove ? 'not' : 'already'} in ${file}. Nothing was changed.`;
    const backup = replaceConfig(file, edited) ? ` The old file is ${backupOf(file)}.` : '';
    return `${options.remove ? 'Removed Deskhand from' : 'Added Deskhand to'} ${file}.${backup} Restart ${client.name}.`;
  } catch (error) {
    const byHand = options.remove ? '' : ` To do it by hand, run: deskhand connect ${client.id} --print`;
    throw new UserError(`Left ${file} as it is: ${messageOf(error).replace(/\.$/, '')}.${byHand}`);
  }
}

/** The program and arguments that a client's file has for Deskhand. Undefined without a readable entry. */
export function configuredCommand(id: string, runtime = thisRuntime()): unknown[] | undefined {
  const client = clientNamed(id);
  try {
    const config = client.format.parse(readText(client.file(runtime)) ?? '');
    const entry = valueAt(config, pathIn(client, config));
    return entry === undefined ? undefined : [valueAt(entry, ['command']), valueAt(entry, ['args'])].flat();
  } catch {
    return undefined;
  }
}

/** The file that a client's entry names and that is gone, as after an upgrade of Node or a move of the installation. */
export function missingFile(id: string, runtime = thisRuntime()): string | undefined {
  const isGone = (word: unknown): word is string => typeof word === 'string' && isAbsolute(word) && !existsSync(word);
  return configuredCommand(id, runtime)?.find(isGone);
}

export function describeClients(runtime = thisRuntime()): Pick<ConnectionInfo, 'stdio' | 'clients'> {
  const clients = CLIENTS.map((client) => ({
    id: client.id,
    name: client.name,
    file: client.file(runtime),
    snippet: snippetFor(client.id, runtime),
    connected: configuredCommand(client.id, runtime) !== undefined,
    missing: missingFile(client.id, runtime),
  }));
  return { stdio: stdioCommand(runtime), clients };
}
