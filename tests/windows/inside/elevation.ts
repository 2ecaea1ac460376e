// Real brokers behind the keeper, and the keeper's pipe on its own.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Starter } from '../../../native/broker/starter.js';
import { openDesktop } from '../../../native/broker/open-desktop.js';
import type { Desktop, Display } from '../../../native/contract/desktop.js';
import { kernel32 } from '../../../native/win32/fast/api/elevation.tables.js';
import { ownSid } from '../../../native/win32/fast/elevation/consent.js';
import { acceptOnly } from '../../../native/win32/fast/elevation/private-pipe.js';
import { exportedFunction } from '../../../native/win32/ffi/call.js';
import { readMemory } from '../../../native/win32/ffi/memory.js';
import { host } from './backends.js';

const WAIT_MS = 60_000;
const STRANGER = `
  const pipe = require('net').connect(process.argv[1], () => pipe.write('stranger'));
  pipe.on('data', () => process.exit(1)).on('error', () => undefined).on('close', () => process.exit(0));`;

const [READ_CONTROL, OPEN_EXISTING, DACL_INFORMATION] = [0x20000, 3, 4];
const createFile = exportedFunction('kernel32.dll', 'CreateFileW', [
  'word',
  'text',
  'u32',
  'u32',
  'pointer',
  'u32',
  'u32',
  'word',
]);
const getSecurity = exportedFunction('advapi32.dll', 'GetKernelObjectSecurity', [
  'i32',
  'word',
  'u32',
  'pointer',
  'u32',
  'pointer',
]);
const describeSecurity = exportedFunction('advapi32.dll', 'ConvertSecurityDescriptorToStringSecurityDescriptorW', [
  'i32',
  'pointer',
  'u32',
  'u32',
  'pointer',
  'pointer',
]);

let desktop: Desktop;

const newName = () => `\\\\.\\pipe\\deskhand-test-${randomUUID()}`;

export async function open(script: string): Promise<void> {
  const backend = { ...host.options, elevate: true };
  desktop = await openDesktop({ script, env: process.env, backend, log: () => undefined });
}

export function display(method: keyof Display, ...args: unknown[]): Promise<unknown> {
  const remote = desktop.display({ signal: AbortSignal.timeout(WAIT_MS), remainingMs: WAIT_MS });
  return Reflect.apply(remote[method], remote, args);
}

/** What is reported after asking for elevation through the scripts in that folder. */
export async function refusalFrom(folder: string) {
  const starter = new Starter({ script: join(folder, 'broker.js'), env: process.env, log: () => undefined });
  await starter.elevate();
  return starter.paths();
}

export const brokers = () => desktop.brokers();
export const close = () => desktop.close();
export const ownPid = () => process.pid;
export const end = (pid: number) => process.kill(pid);

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Another process of this user comes first, and then this one, for which the pipe is meant. */
export async function connectAfterStranger() {
  const name = newName();
  const accepted = acceptOnly(name, { sid: ownSid(), pid: process.pid }, WAIT_MS).then(async (pipe) => {
    pipe.write('welcome');
    return String((await once(pipe, 'data'))[0]);
  });
  const [strangerStatus] = await once(spawn(process.execPath, ['-e', STRANGER, name], { stdio: 'ignore' }), 'exit');
  const client = connect(name);
  client.write('service');
  const [[greeting], heard] = await Promise.all([once(client, 'data'), accepted]);
  client.destroy();
  return { strangerStatus, greeting: String(greeting), heard };
}

/** The pipe's access list as a client reads it back, in SDDL. */
export async function accessList() {
  const [name, sid] = [newName(), ownSid()];
  const accepted = acceptOnly(name, { sid, pid: process.pid }, WAIT_MS);
  const [descriptor, answer] = [Buffer.alloc(1024), Buffer.alloc(8)];
  const pipe = createFile(name, READ_CONTROL, 0, null, OPEN_EXISTING, 0, 0);
  getSecurity(pipe, DACL_INFORMATION, descriptor, descriptor.length, answer);
  describeSecurity(descriptor, 1, DACL_INFORMATION, answer, null);
  const text = answer.readBigUInt64LE();
  (await accepted).destroy();
  return { sid, access: readMemory(text, kernel32.lstrlenW(text) * 2).toString('utf16le') };
}

/** Resolves with the code of the error that opening another user's pipe gives. */
export async function connectAsOtherUser(): Promise<unknown> {
  const name = newName();
  acceptOnly(name, { sid: 'S-1-5-21-1-2-3-4567', pid: process.pid }, 2000).catch(() => undefined);
  return once(connect(name), 'connect').catch((error) => error.code);
}

/** Resolves with why a pipe whose name is taken cannot be made. */
export async function listenTwice(): Promise<unknown> {
  const name = newName();
  const listen = () => acceptOnly(name, { sid: ownSid(), pid: process.pid }, 100).catch((error) => error.message);
  return (await Promise.all([listen(), listen()]))[1];
}
