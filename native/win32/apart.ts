import { APART, attributes, kernel, shell, STARTUPINFOEXW, userenv } from './api/apart.tables.js';
import { advapi32, CREATE, kernel32, PROCESS_INFORMATION, STARTUPINFOW, TOKEN } from './api/processes.tables.js';
import { commandLine } from './command-line.js';
import { addressOf, POINTER_BYTES, readHandle, readMemory, wide } from './ffi/memory.js';
import { refusal } from './system-error.js';

const WCHAR_BYTES = 2;

/** Explorer's process, or 0 in a session that has no shell. */
function openShell(): number {
  const pid = Buffer.alloc(4);
  shell.GetWindowThreadProcessId(shell.GetShellWindow(), pid);
  return pid.readUInt32LE() && kernel32.OpenProcess(APART.PROCESS_CREATE_PROCESS, 0, pid.readUInt32LE());
}

/** Gives `create` the start-up information that names Explorer as the parent. False where there is none. */
function asChildOfShell(create: (startup: Buffer) => boolean): boolean {
  const parent = openShell();
  if (!parent) return false;
  const [size, handle] = [Buffer.alloc(POINTER_BYTES), Buffer.alloc(POINTER_BYTES)];
  handle.writeBigInt64LE(BigInt(parent));
  attributes.InitializeProcThreadAttributeList(null, 1, 0, size);
  const list = Buffer.alloc(size.readUInt32LE());
  attributes.InitializeProcThreadAttributeList(list, 1, 0, size);
  try {
    const attribute = APART.PROC_THREAD_ATTRIBUTE_PARENT_PROCESS;
    if (!attributes.UpdateProcThreadAttribute(list, 0, attribute, handle, handle.length, null, null)) return false;
    return create(
      STARTUPINFOEXW.create({ StartupInfo: { cb: STARTUPINFOEXW.size }, lpAttributeList: addressOf(list) }),
    );
  } finally {
    attributes.DeleteProcThreadAttributeList(list);
    // The list points into this buffer, which must live until here.
    kernel32.CloseHandle(readHandle(handle));
  }
}

/**
 * A process takes its job and its token from its parent. With Explorer for one, it is outside a client's job, which may
 * forbid leaving and kill on close, and outside a client's package, whose writes to AppData are redirected.
 */
export function startUnderShell(
  program: string,
  args: string[],
  { env, cwd, hasWindows }: { env: NodeJS.ProcessEnv; cwd: string; hasWindows: boolean },
): number {
  const assignments = Object.entries(env)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a.toUpperCase() < b.toUpperCase() ? -1 : 1));
  const block = wide(assignments.map(([name, value]) => `${name}=${value}\0`).join(''));
  const created = PROCESS_INFORMATION.create();
  const usual = CREATE.UNICODE_ENVIRONMENT | APART.CREATE_NEW_PROCESS_GROUP | (hasWindows ? 0 : APART.CREATE_NO_WINDOW);
  const create = (extra: number, startup = STARTUPINFOW.create({ cb: STARTUPINFOW.size })): boolean => {
    const line = wide(commandLine([program, ...args]));
    return !!kernel32.CreateProcessW(program, line, null, null, 0, usual | extra, block, cwd, startup, created);
  };
  const started =
    asChildOfShell((startup) => create(APART.EXTENDED_STARTUPINFO_PRESENT, startup)) ||
    create(CREATE.BREAKAWAY_FROM_JOB) ||
    create(0);
  if (!started) throw refusal(`start ${JSON.stringify(program)}`);
  const { hProcess, hThread, dwProcessId } = PROCESS_INFORMATION.read(created);
  kernel32.CloseHandle(hThread);
  kernel32.CloseHandle(hProcess);
  return dwProcessId;
}

/** The variables that this user gets at sign-in. */
export function userEnvironment(): Record<string, string> {
  const [token, block] = [Buffer.alloc(POINTER_BYTES), Buffer.alloc(POINTER_BYTES)];
  if (!advapi32.OpenProcessToken(kernel.GetCurrentProcess(), TOKEN.TOKEN_QUERY | APART.TOKEN_DUPLICATE, token))
    return {};
  const made = userenv.CreateEnvironmentBlock(block, readHandle(token), 0);
  kernel32.CloseHandle(readHandle(token));
  if (!made) return {};
  const variables: Record<string, string> = {};
  for (let at = block.readBigUInt64LE(); kernel.lstrlenW(at) > 0;) {
    const bytes = kernel.lstrlenW(at) * WCHAR_BYTES;
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(readMemory(at, bytes).toString('utf16le')) ?? [];
    if (name) variables[name] = value!;
    at += BigInt(bytes + WCHAR_BYTES);
  }
  userenv.DestroyEnvironmentBlock(block.readBigUInt64LE());
  return variables;
}
