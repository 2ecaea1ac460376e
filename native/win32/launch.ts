import { homedir } from 'node:os';
import { win32 } from 'node:path';
import type { LaunchRequest } from '../contract/display.js';
import { DesktopError } from '../contract/errors.js';
import { launchEnvironment } from '../launch-environment.js';
import { CLSCTX } from './api/ole.tables.js';
import { ACTIVATION, advapi32, CLSID_ApplicationActivationManager, CREATE, ERROR } from './api/processes.tables.js';
import { FILE, IApplicationActivationManager, kernel32, PROCESS_INFORMATION } from './api/processes.tables.js';
import { REGISTRY, STARTUPINFOW } from './api/processes.tables.js';
import { commandLine } from './command-line.js';
import { watchEnding } from './endings.js';
import { ComError } from './ffi/com.js';
import { fromWide, wide } from './ffi/memory.js';
import { createInstance } from './ffi/ole.js';
import { scopedAsync } from './ffi/scope.js';
import { refusal } from './system-error.js';

/** A package family name, `!`, and an app's id: Microsoft.WindowsCalculator_8wekyb3d8bbwe!App. */
export const AUMID = /^[\w.-]+_[a-z\d]{13}![\w.-]+$/i;
const PROGRAM_EXTENSION = /\.(exe|com)$/i;
/** CreateProcess hands these to cmd.exe, which would read the arguments as commands. */
const BATCH_EXTENSION = /\.(bat|cmd)[. ]*$/i;
const APP_PATHS = 'Software\\Microsoft\\Windows\\CurrentVersion\\App Paths';
const PATH_BYTES = 2 ** 16;
const MAX_COMMAND_LINE = 32_766;

interface Program {
  path: string;
  /** Folders that it needs at the front of its PATH. */
  folders?: string;
}

/** Node's `stat` fails on the execution aliases that Store apps put on the PATH. A network folder may be slow. */
async function isFile(path: string): Promise<boolean> {
  const attributes = await kernel32.GetFileAttributesW.async(path);
  return attributes !== FILE.INVALID_FILE_ATTRIBUTES && (attributes & FILE.FILE_ATTRIBUTE_DIRECTORY) === 0;
}

function registryText(root: number, key: string, name: string | null): string {
  const [value, size] = [Buffer.alloc(PATH_BYTES), Buffer.alloc(4)];
  size.writeUInt32LE(PATH_BYTES);
  return advapi32.RegGetValueW(root, key, name, REGISTRY.RRF_RT_REG_SZ, null, value, size) === 0 ? fromWide(value) : '';
}

/** Where installers register a program, such as winword or chrome, for the Run box. */
function registeredPrograms(file: string): Program[] {
  return [REGISTRY.HKEY_CURRENT_USER, REGISTRY.HKEY_LOCAL_MACHINE].flatMap((root) => {
    const key = `${APP_PATHS}\\${file}`;
    const path = registryText(root, key, null).replaceAll('"', '');
    return PROGRAM_EXTENSION.test(path) ? [{ path, folders: registryText(root, key, 'Path') }] : [];
  });
}

/** A bare name is never looked for in the working folder, where anyone may have put a program of that name. */
async function findProgram(command: string, cwd: string): Promise<Program> {
  if (BATCH_EXTENSION.test(command)) {
    throw new DesktopError('invalid_argument', 'A batch file needs a shell. Launch cmd with /c and its path.');
  }
  const files = PROGRAM_EXTENSION.test(command) ? [command] : [`${command}.exe`, `${command}.com`];
  const folders = (process.env.PATH ?? '').replaceAll('"', '').split(win32.delimiter);
  const inFolder = (folder: string): Program[] => files.map((file) => ({ path: win32.join(folder, file) }));
  const candidates = /[\\/]/.test(command)
    ? files.map((file): Program => ({ path: win32.resolve(cwd, file) }))
    : [...folders.filter((one) => win32.isAbsolute(one)).flatMap(inFolder), ...files.flatMap(registeredPrograms)];
  for (const candidate of candidates) if (await isFile(candidate.path)) return candidate;
  const ways = "Give an .exe's path, its name, or a Store app's AUMID; arguments and documents go in args.";
  throw new DesktopError('not_found', `There is no program ${JSON.stringify(command)}. ${ways}`);
}

export function isProgram(command: string): Promise<boolean> {
  return findProgram(command, homedir()).then(
    () => true,
    (error: DesktopError) => error.code !== 'not_found',
  );
}

/** Sorted by name, whatever its case, as Windows expects. */
function environmentBlock(folders: string | undefined): Buffer {
  const entries = Object.entries(launchEnvironment(process.env)).map(([name, value = '']) => {
    const key = name.toUpperCase();
    return { key, text: `${name}=${key === 'PATH' && folders ? `${folders};` : ''}${value}\0` };
  });
  entries.sort((a, b) => (a.key < b.key ? -1 : 1));
  return wide(entries.map(({ text }) => text).join(''));
}

function launchError(code: number, program: string, cwd: string): DesktopError {
  const name = JSON.stringify(program);
  if (code === ERROR.DIRECTORY) return new DesktopError('not_found', `There is no folder ${JSON.stringify(cwd)}.`);
  if (code === ERROR.ELEVATION_REQUIRED) {
    return new DesktopError('denied', `${name} runs only as administrator. Ask the person to start it.`);
  }
  if (code === ERROR.BAD_EXE_FORMAT || code === ERROR.EXE_MACHINE_TYPE_MISMATCH) {
    return new DesktopError('invalid_argument', `${name} is not a program that this Windows can run.`);
  }
  return refusal(`start ${name}`, code);
}

/** Node's detached spawn gives a console program no console, so cmd would run unseen. */
function createProcess({ path: program, folders }: Program, args: string[], cwd: string): number {
  const line = commandLine([program, ...args]);
  if (line.length > MAX_COMMAND_LINE) {
    throw new DesktopError('invalid_argument', `Windows takes at most ${MAX_COMMAND_LINE} characters of arguments.`);
  }
  const [startup, created] = [STARTUPINFOW.create({ cb: STARTUPINFOW.size }), PROCESS_INFORMATION.create()];
  const start = (extra: number): number => {
    const flags = CREATE.NEW_CONSOLE | CREATE.UNICODE_ENVIRONMENT | CREATE.DEFAULT_ERROR_MODE | extra;
    const environment = environmentBlock(folders);
    return kernel32.CreateProcessW(program, wide(line), null, null, 0, flags, environment, cwd, startup, created);
  };
  // A detached process ignores Ctrl+C, and would hand that down to every console that it opens.
  kernel32.SetConsoleCtrlHandler(null, 0);
  // Outside our job the app outlives Deskhand. A job may forbid leaving it.
  if (!start(CREATE.BREAKAWAY_FROM_JOB) && !start(0)) throw launchError(kernel32.GetLastError(), program, cwd);
  const { hProcess, hThread, dwProcessId } = PROCESS_INFORMATION.read(created);
  kernel32.CloseHandle(hThread);
  watchEnding(dwProcessId, hProcess);
  return dwProcessId;
}

async function activate(aumid: string, args: string[]): Promise<number> {
  try {
    return await scopedAsync(async (own) => {
      // Out of process, so that the arguments outlive this object.
      const launcher = own(
        createInstance(CLSID_ApplicationActivationManager, IApplicationActivationManager, CLSCTX.LOCAL_SERVER),
      );
      const pid = await launcher.getAsync('ActivateApplication', aumid, commandLine(args), ACTIVATION.AO_NOERRORUI);
      return pid.readUInt32LE();
    });
  } catch (error) {
    if (!(error instanceof ComError)) throw error;
    throw new DesktopError('not_found', `Windows could not start the Store app ${aumid}: ${error.message}.`);
  }
}

export async function launch({ command, args, cwd = homedir() }: LaunchRequest): Promise<{ pid: number }> {
  if ([command, cwd, ...args].some((text) => text.includes('\0'))) {
    throw new DesktopError('invalid_argument', 'A command, its arguments and its folder cannot hold a NUL character.');
  }
  if (AUMID.test(command)) return { pid: await activate(command, args) };
  return { pid: createProcess(await findProgram(command, cwd), args, win32.resolve(cwd)) };
}
