import { advapi32 as tokens, kernel32 as system, SID_AND_ATTRIBUTES, TOKEN } from '../../api/processes.tables.js';
import { user32 } from '../../api/windows.tables.js';
import { commandLine } from '../../command-line.js';
import { addressOf, POINTER_BYTES, readHandle, readMemory, wide } from '../../ffi/memory.js';
import { inShellApartment } from '../../ffi/ole.js';
import { scoped } from '../../ffi/scope.js';
import { ownHandle } from '../../processes.js';
import { refusal } from '../../system-error.js';
import { advapi32, kernel32, SHELL, shell32, SHELLEXECUTEINFOW } from '../api/elevation.tables.js';

/** Room for a token's user and its SID. */
const USER_BYTES = 256;

/** An elevated process may be another user's, where an administrator has typed a password. */
export function ownSid(): string {
  return scoped((own) => {
    const [answer, user] = [Buffer.alloc(POINTER_BYTES), Buffer.alloc(USER_BYTES)];
    const check = (succeeded: number): void => {
      if (!succeeded) throw refusal('name this user');
    };
    check(tokens.OpenProcessToken(kernel32.GetCurrentProcess(), TOKEN.TOKEN_QUERY, answer));
    const token = own(ownHandle(readHandle(answer)));
    check(tokens.GetTokenInformation(token.handle, SHELL.TokenUser, user, USER_BYTES, answer));
    check(advapi32.ConvertSidToStringSidW(SID_AND_ATTRIBUTES.read(user).Sid, answer));
    const text = answer.readBigUInt64LE();
    own({ release: () => kernel32.LocalFree(text) });
    return readMemory(text, kernel32.lstrlenW(text) * 2).toString('utf16le');
  });
}

/** Blocks until the person has answered Windows' prompt. Resolves when the program has ended. */
export async function runElevated(program: string, args: string[]): Promise<void> {
  const texts = ['runas', program, commandLine(args)].map(wide);
  const [lpVerb, lpFile, lpParameters] = texts.map(addressOf);
  const request = SHELLEXECUTEINFOW.create({
    cbSize: SHELLEXECUTEINFOW.size,
    fMask: SHELL.SEE_MASK_NOCLOSEPROCESS | SHELL.SEE_MASK_NOASYNC | SHELL.SEE_MASK_FLAG_NO_UI,
    // A prompt with no window in the foreground only blinks in the taskbar.
    hwnd: user32.GetForegroundWindow(),
    lpVerb,
    lpFile,
    lpParameters,
    nShow: SHELL.SW_HIDE,
  });
  const code = inShellApartment(() => (shell32.ShellExecuteExW(request) ? undefined : system.GetLastError()));
  // The request holds only their addresses, so this keeps them alive until now.
  texts.length = 0;
  if (code === SHELL.ERROR_CANCELLED) throw new Error('The consent prompt was declined.');
  if (code !== undefined) throw refusal('start an elevated process', code);
  const { hProcess } = SHELLEXECUTEINFOW.read(request);
  // The shell may start a program and give no handle. Its end is then never seen.
  await (hProcess ? kernel32.WaitForSingleObject.async(hProcess, SHELL.INFINITE) : new Promise(() => undefined));
}
