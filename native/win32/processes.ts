import { appName } from '../contract/app-name.js';
import type { ProcessInfo } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import { ERROR, iphlpapi, kernel32, MIB_TCP6ROW_OWNER_PID, MIB_TCPROW_OWNER_PID } from './api/processes.tables.js';
import { ntdll, PROCESS, SYSTEM, SYSTEM_PROCESS_INFORMATION } from './api/processes.tables.js';
import { SYSTEM_THREAD_INFORMATION, TCP } from './api/processes.tables.js';
import { fromWide, readMemory } from './ffi/memory.js';
import { scoped, type Releasable } from './ffi/scope.js';
import { refusal } from './system-error.js';

export interface OwnedHandle extends Releasable {
  handle: number;
}

const PATH_CHARS = 1024;
const FIRST_TABLE_BYTES = 2 ** 19;
const TABLE_ATTEMPTS = 6;
const TICKS_PER_MS = 10_000;
const KILLED_EXIT_CODE = 1;
export const SERVICES_SESSION = 0;
const LOOPBACK_NETWORK = 127;
const LOOPBACK_V6 = Buffer.from('1'.padStart(32, '0'), 'hex');
const SESSION_PROGRAMS = new Set([
  'csrss',
  'winlogon',
  'wininit',
  'dwm',
  'fontdrvhost',
  'logonui',
  'sihost',
  'svchost',
]);

export function ownHandle(handle: number): OwnedHandle {
  return { handle, release: () => void kernel32.CloseHandle(handle) };
}

export function openProcess(pid: number, access: number): OwnedHandle | undefined {
  const handle = kernel32.OpenProcess(access, 0, pid);
  return handle ? ownHandle(handle) : undefined;
}

export function programName(pid: number): string {
  const path = scoped((own) => {
    const target = own(openProcess(pid, PROCESS.QUERY_LIMITED_INFORMATION));
    const [name, length] = [Buffer.alloc(PATH_CHARS * 2), new Uint8Array(Uint32Array.of(PATH_CHARS).buffer)];
    return target && kernel32.QueryFullProcessImageNameW(target.handle, 0, name, length) ? fromWide(name) : undefined;
  });
  // Another user's process cannot be opened, but is listed.
  return path === undefined ? (listProcesses().find((one) => one.pid === pid)?.name ?? '') : appName(path);
}

/** For tables that can grow between asking for their size and reading them. */
function readTable(what: string, fill: (table: Buffer, needed: Buffer) => boolean): Buffer {
  const needed = Buffer.alloc(4);
  for (let attempt = 0, size = FIRST_TABLE_BYTES; attempt < TABLE_ATTEMPTS; attempt++) {
    const table = Buffer.alloc(size);
    needed.writeUInt32LE(size);
    if (fill(table, needed)) return table;
    size = Math.max(size, needed.readUInt32LE()) * 2;
  }
  throw new DesktopError('unsupported', `Windows would not list ${what}.`);
}

function allSuspended(table: Buffer, offset: number, threads: number): boolean {
  for (let index = 0; index < threads; index++) {
    const thread = SYSTEM_THREAD_INFORMATION.read(table, offset + index * SYSTEM_THREAD_INFORMATION.size);
    if (thread.ThreadState !== SYSTEM.StateWait || thread.WaitReason !== SYSTEM.Suspended) return false;
  }
  return true;
}

/** In one call, which needs no right to any process. */
export function listProcesses(): ProcessInfo[] {
  const table = readTable(
    'its processes',
    (into, needed) => ntdll.NtQuerySystemInformation(SYSTEM.SystemProcessInformation, into, into.length, needed) >= 0,
  );
  const processes: ProcessInfo[] = [];
  for (let offset = 0, step = -1; step !== 0; offset += step) {
    const entry = SYSTEM_PROCESS_INFORMATION.read(table, offset);
    step = entry.NextEntryOffset;
    // Id 0 is the idle process, which is no program. A process without threads has ended.
    if (entry.UniqueProcessId === 0 || entry.NumberOfThreads === 0) continue;
    const name = appName(readMemory(entry.ImageName.Buffer, entry.ImageName.Length).toString('utf16le'));
    processes.push({
      pid: entry.UniqueProcessId,
      parent: entry.InheritedFromUniqueProcessId,
      name,
      started: String(entry.CreateTime),
      workingSet: entry.VirtualMemoryCounters.WorkingSetSize,
      privateBytes: entry.VirtualMemoryCounters.PagefileUsage,
      cpuMs: Number(entry.UserTime + entry.KernelTime) / TICKS_PER_MS,
      handles: entry.HandleCount,
      threads: entry.NumberOfThreads,
      system: entry.SessionId === SERVICES_SESSION || SESSION_PROGRAMS.has(name),
      suspended: allSuspended(table, offset + SYSTEM_PROCESS_INFORMATION.size, entry.NumberOfThreads),
    });
  }
  return processes;
}

export function lineage(pid: number, processes: ProcessInfo[]): ProcessInfo[] {
  const byPid = new Map(processes.map((one) => [one.pid, one]));
  const line: ProcessInfo[] = [];
  for (let next = byPid.get(pid); next && !line.includes(next); next = byPid.get(next.parent)) {
    // Windows keeps a dead parent's number, which a younger process may have taken.
    const child = line.at(-1);
    if (child && BigInt(next.started) > BigInt(child.started)) break;
    line.push(next);
  }
  return line;
}

export function processOnPort(port: number): number | undefined {
  const families = [
    [TCP.AF_INET, MIB_TCPROW_OWNER_PID],
    [TCP.AF_INET6, MIB_TCP6ROW_OWNER_PID],
  ] as const;
  for (const [family, row] of families) {
    const table = readTable('its connections', (into, needed) => {
      const result = iphlpapi.GetExtendedTcpTable(into, needed, 0, family, TCP.TCP_TABLE_OWNER_PID_CONNECTIONS, 0);
      // Any other failure, such as a machine without IPv6, leaves the table empty.
      return result !== ERROR.INSUFFICIENT_BUFFER;
    });
    for (let index = 0; index < table.readUInt32LE(); index++) {
      const entry = row.read(table, 4 + index * row.size);
      // Another program may have the same port at another address.
      const loopback =
        'dwLocalAddr' in entry
          ? (entry.dwLocalAddr & 0xff) === LOOPBACK_NETWORK
          : entry.ucLocalAddr.equals(LOOPBACK_V6);
      const { dwLocalPort, dwState, dwOwningPid } = entry;
      const localPort = ((dwLocalPort & 0xff) << 8) | ((dwLocalPort >> 8) & 0xff);
      if (loopback && localPort === port && dwState === TCP.MIB_TCP_STATE_ESTAB && dwOwningPid !== 0)
        return dwOwningPid;
    }
  }
  return undefined;
}

export function requireRunning(pid: number): void {
  if (!listProcesses().some((one) => one.pid === pid)) throw new DesktopError('stale', `Process ${pid} has ended.`);
}

export function terminate(pid: number): void {
  scoped((own) => {
    const target = own(openProcess(pid, PROCESS.TERMINATE));
    if (target && kernel32.TerminateProcess(target.handle, KILLED_EXIT_CODE)) return;
    const error = refusal(`end process ${pid}`);
    // Ending a process that has just ended is denied too.
    requireRunning(pid);
    throw error;
  });
}
