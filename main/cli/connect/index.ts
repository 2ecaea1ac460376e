import { homedir } from 'node:os';
import { messageOf, UserError } from '../../core/errors.js';
import { readText } from '../../core/files.js';
import { type Table, valueAt } from '../../settings/config-format.js';
import type { ConnectionInfo } from '../../supervision/supervisor/api.js';
import { CLIENTS, type KnownClient } from './clients.js';
import { backupOf, replaceConfig } from './config-file.js';
import { withEntry } from './server-entry.js';
import { type Machine, stdioCommand } from './stdio-command.js';

const SERVER_NAME = 'deskhand';

export const CLIENT_IDS = CLIENTS.map(({ id }) => id);

function thisMachine(): Machine {
  const { platform, env, execPath, versions } = process;
  return { platform, env, execPath, home: homedir(), electron: 'electron' in versions };
}

function clientNamed(id: string): KnownClient {
  const client = CLIENTS.find((each) => each.id === id.toLowerCase());
  if (client) return client;
  throw new UserError(`There is no client named ${JSON.stringify(id)}. The clients are ${CLIENT_IDS.join(', ')}.`);
}

const pathIn = (client: KnownClient, config: Table): string[] => [...client.servers(config), SERVER_NAME];

function added(client: KnownClient, text: string, machine: Machine): string {
  const path = pathIn(client, client.format.parse(text));
  return withEntry(client.format, text, path, client.entry(stdioCommand(machine), machine));
}

function removed(client: KnownClient, text: string): string {
  return withEntry(client.format, text, pathIn(client, client.format.parse(text)), undefined);
}

/** The backup, if connecting is all that has happened since. It lacks even the table that held the entry. */
function beforeConnecting(client: KnownClient, file: string, text: string, machine: Machine): string | undefined {
  try {
    const backup = readText(backupOf(file)) ?? text;
    return removed(client, backup) === backup && added(client, backup, machine) === text ? backup : undefined;
  } catch {
    return undefined;
  }
}

/** What to put into the client's file by hand. */
export function snippetFor(id: string, machine = thisMachine()): string {
  return added(clientNamed(id), '', machine).trimEnd();
}

/** Adds Deskhand to a client's settings, or takes it out. Returns what happened, for a person. */
export function connectClient(
  id: string,
  options: { remove?: boolean; file?: string },
  machine = thisMachine(),
): string {
  const client = clientNamed(id);
  const file = options.file ?? client.file(machine);
  try {
    const text = readText(file) ?? '';
    const edited = options.remove
      ? (beforeConnecting(client, file, text, machine) ?? removed(client, text))
      : added(client, text, machine);
    if (edited === text) return `Deskhand is ${options.remove ? 'not' : 'already'} in ${file}. Nothing was changed.`;
    const backup = replaceConfig(file, edited) ? ` The old file is ${backupOf(file)}.` : '';
    return `${options.remove ? 'Removed Deskhand from' : 'Added Deskhand to'} ${file}.${backup} Restart ${client.name}.`;
  } catch (error) {
    const byHand = options.remove ? '' : ` To do it by hand, run: deskhand connect ${client.id} --print`;
    throw new UserError(`Left ${file} as it is: ${messageOf(error).replace(/\.$/, '')}.${byHand}`);
  }
}

/** The program and arguments that a client's file has for Deskhand. Undefined without a readable entry. */
export function configuredCommand(id: string, machine = thisMachine()): unknown[] | undefined {
  const client = clientNamed(id);
  try {
    const config = client.format.parse(readText(client.file(machine)) ?? '');
    const entry = valueAt(config, pathIn(client, config));
    return entry === undefined ? undefined : [valueAt(entry, ['command']), valueAt(entry, ['args'])].flat();
  } catch {
    return undefined;
  }
}

export function describeClients(machine = thisMachine()): Pick<ConnectionInfo, 'stdio' | 'clients'> {
  const clients = CLIENTS.map((client) => ({
    id: client.id,
    name: client.name,
    file: client.file(machine),
    snippet: snippetFor(client.id, machine),
    connected: configuredCommand(client.id, machine) !== undefined,
  }));
  return { stdio: stdioCommand(machine), clients };
}
