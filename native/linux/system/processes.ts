import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import type { ProcessInfo } from '../../contract/display.js';
import { DesktopError } from '../../contract/errors.js';

/** Fields of /proc/PID/stat, counted from the one after the name. */
const STAT = { state: 0, parent: 1, flags: 6, userTicks: 11, systemTicks: 12, threads: 17, started: 19 };
/** Columns of /proc/net/tcp. */
const SOCKET = { local: 1, state: 3, inode: 9 };
const ESTABLISHED = '01';
const PF_KTHREAD = 0x0020_0000;
const INIT_PID = 1;
/** The unit of /proc, whatever the kernel's own. */
const TICK_MS = 10;
const KIB = 1024;

// prettier-ignore
const SESSION_PROGRAM = new RegExp(`^(${[
  'init', 'systemd(-.*)?', 'udevd', 'polkitd', 'sshd', 'login', 'agetty',
  'x', 'xorg(\\.bin|\\.wrap)?', 'xvfb', 'xwayland', 'xvnc', 'xtigervnc', 'xephyr', 'xinit', 'xrdp(-.*)?',
  'dbus-(daemon|broker|broker-launch)', 'at-spi-bus-launcher', 'at-spi2-registryd',
  'gdm3?(-.*)?', 'sddm(-.*)?', 'lightdm', '(gnome|xfce4|mate|cinnamon|lxqt)-session(-binary)?', 'lxsession', 'ksmserver',
  'openbox', 'mutter', 'gnome-shell', 'cinnamon', 'kwin(_x11)?', 'xfwm4', 'marco', 'metacity', 'i3', 'fluxbox', 'icewm',
].join('|')})$`);

/** A process may end at any moment, and another user's is partly closed to us. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const readProc = (path: string): string => orElse(() => readFileSync(`/proc/${path}`, 'utf8'), '');
const linkOf = (path: string): string => orElse(() => readlinkSync(`/proc/${path}`), '');
const descriptorsOf = (pid: number): string[] => orElse(() => readdirSync(`/proc/${pid}/fd`), []);
const allPids = (): number[] => readdirSync('/proc').map(Number).filter(Number.isInteger);

function statusNumber(status: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
}

/**
 * The kernel's name for a process is that of its script, or of its program under Wine, which says more than
 * the executable's. But it is cut at 15 bytes, and some programs replace it with a thread's name.
 */
export function programName(pid: number, short = readProc(`${pid}/comm`).trimEnd()): string {
  const fileName = (path: string): string => path.split(/[/\\]/).pop()!;
  const executable = fileName(linkOf(`${pid}/exe`).replace(/ \(deleted\)$/, ''));
  const names =
    executable === short ? [short] : [executable, ...readProc(`${pid}/cmdline`).split('\0', 3).map(fileName)];
  const name = names.find((each) => each === short) ?? names.find((each) => each.startsWith(short)) ?? executable;
  return (name || short).toLowerCase().replace(/\.exe$/, '');
}

/** Since Linux 6.2 the folder's size is the count, which spares listing it. */
function descriptorCount(pid: number): number {
  return orElse(() => statSync(`/proc/${pid}/fd`).size, 0) || descriptorsOf(pid).length;
}

function readProcess(pid: number): ProcessInfo | undefined {
  const stat = readProc(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const state = fields[STAT.state];
  if (!state || state === 'Z' || state === 'X') return undefined;
  const status = readProc(`${pid}/status`);
  const name = programName(pid, stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')')));
  return {
    pid,
    parent: Number(fields[STAT.parent]),
    name,
    started: fields[STAT.started]!,
    workingSet: statusNumber(status, 'VmRSS') * KIB,
    privateBytes: (statusNumber(status, 'RssAnon') + statusNumber(status, 'VmSwap')) * KIB,
    handles: descriptorCount(pid),
    cpuMs: (Number(fields[STAT.userTicks]) + Number(fields[STAT.systemTicks])) * TICK_MS,
    threads: Number(fields[STAT.threads]),
    system: pid === INIT_PID || (Number(fields[STAT.flags]) & PF_KTHREAD) !== 0 || SESSION_PROGRAM.test(name),
    suspended: state === 'T' || state === 't',
  };
}

export function listProcesses(): ProcessInfo[] {
  return allPids().flatMap((pid) => readProcess(pid) ?? []);
}

export function lineage(pid: number): ProcessInfo[] {
  const line: ProcessInfo[] = [];
  for (let next = readProcess(pid); next; next = readProcess(next.parent)) line.push(next);
  return line;
}

/** What a process's main thread is doing. While it stays `asleep` with the same `wakeUps`, it has not run. */
export function activityOf(pid: number): { state: 'asleep' | 'busy' | 'suspended' | 'gone'; wakeUps: number } {
  const status = readProc(`${pid}/status`);
  const letter = /^State:\s*(\w)/m.exec(status)?.[1] ?? 'X';
  const states = { S: 'asleep', T: 'suspended', t: 'suspended', Z: 'gone', X: 'gone' } as const;
  return {
    state: letter in states ? states[letter as keyof typeof states] : 'busy',
    wakeUps: statusNumber(status, 'voluntary_ctxt_switches'),
  };
}

export function processOnPort(port: number): number | undefined {
  // Addresses are hexadecimal words in the machine's byte order: 127.x.x.x, the same mapped to IPv6, and ::1.
  const hexPort = port.toString(16).toUpperCase().padStart(4, '0');
  const local = new RegExp(`^((0{16}FFFF0000)?[0-9A-F]{6}7F|0{24}01000000):${hexPort}$`);
  const sockets = `${readProc('net/tcp')}${readProc('net/tcp6')}`
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter((row) => row[SOCKET.state] === ESTABLISHED && local.test(row[SOCKET.local]!))
    .map((row) => `socket:[${row[SOCKET.inode]}]`);
  if (sockets.length === 0) return undefined;
  // A client is more often a young process than an old one.
  return allPids().findLast((pid) => descriptorsOf(pid).some((fd) => sockets.includes(linkOf(`${pid}/fd/${fd}`))));
}

export function kill(pid: number, force: boolean): void {
  // Zero and negative numbers would signal whole groups.
  if (!Number.isInteger(pid) || pid <= 0) throw new DesktopError('invalid_argument', `${pid} is not a process id.`);
  try {
    const { state } = activityOf(pid);
    process.kill(pid, force ? 'SIGKILL' : 'SIGTERM');
    // A stopped process takes SIGTERM only once it runs again.
    if (!force && state === 'suspended') process.kill(pid, 'SIGCONT');
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EPERM'
      ? new DesktopError('denied', `Process ${pid} belongs to another user.`)
      : new DesktopError('stale', `There is no process ${pid}.`);
  }
}
