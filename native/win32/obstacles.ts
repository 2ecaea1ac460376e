import { advapi32, ERROR, kernel32, PROCESS, SESSION, SID_AND_ATTRIBUTES, TOKEN } from './api/processes.tables.js';
import { user32, wtsapi32, WTSINFOEXW } from './api/processes.tables.js';
import { addressOf, fromWide, POINTER_BYTES, readHandle, readMemory } from './ffi/memory.js';
import { scoped } from './ffi/scope.js';
import { creatorOf, type Hwnd } from './hwnd.js';
import { openProcess, ownHandle, SERVICES_SESSION } from './processes.js';

/** Room for a desktop's name, or a label and its SID. */
const ANSWER_BYTES = 256;

/** The process's integrity level, `denied` if Windows will not say, and undefined if it has ended. */
function integrityOf(pid: number): number | 'denied' | undefined {
  return scoped((own) => {
    const target = own(openProcess(pid, PROCESS.QUERY_LIMITED_INFORMATION));
    const answer = Buffer.alloc(POINTER_BYTES);
    if (!target || !advapi32.OpenProcessToken(target.handle, TOKEN.TOKEN_QUERY, answer)) {
      return kernel32.GetLastError() === ERROR.ACCESS_DENIED ? 'denied' : undefined;
    }
    const token = own(ownHandle(readHandle(answer))).handle;
    const label = Buffer.alloc(ANSWER_BYTES);
    if (!advapi32.GetTokenInformation(token, TOKEN.TokenIntegrityLevel, label, label.length, answer)) return undefined;
    // An integrity SID has one sub-authority: the level. It lies inside `label`, which reading it there keeps alive.
    const level = advapi32.GetSidSubAuthority(SID_AND_ATTRIBUTES.read(label).Sid, 0)!;
    return label.readUInt32LE(Number(level - addressOf(label)));
  });
}

/** Windows drops input and messages for such a window without a word. */
export function outranksUs(hwnd: Hwnd): boolean {
  const [ours, theirs] = [integrityOf(process.pid), integrityOf(creatorOf(hwnd).pid)];
  if (typeof ours !== 'number' || theirs === undefined) return false;
  return theirs === 'denied' ? ours < TOKEN.SECURITY_MANDATORY_HIGH_RID : theirs > ours;
}

export const ELEVATED =
  'That window runs as administrator or as another user, and Windows keeps Deskhand out of it. ' +
  'Ask the person to start the app normally, or to let Deskhand run elevated.';

/** Why this session has no desktop to work on, if Windows says so. */
function sessionStateObstacle(): string | undefined {
  const [answer, length] = [Buffer.alloc(POINTER_BYTES), Buffer.alloc(4)];
  const { WTS_CURRENT_SESSION, WTSSessionInfoEx } = SESSION;
  if (!wtsapi32.WTSQuerySessionInformationW(0, WTS_CURRENT_SESSION, WTSSessionInfoEx, answer, length)) return undefined;
  const pointer = answer.readBigUInt64LE();
  const info =
    length.readUInt32LE() >= WTSINFOEXW.size ? WTSINFOEXW.read(readMemory(pointer, WTSINFOEXW.size)) : undefined;
  wtsapi32.WTSFreeMemory(pointer);
  if (info?.Level !== 1) return undefined;
  const { SessionId, SessionFlags, SessionState } = info.Data;
  if (SessionId === SERVICES_SESSION)
    return 'Deskhand runs as a service or over SSH, where there is no desktop. Ask the person to start it from theirs.';
  if (SessionFlags === SESSION.WTS_SESSIONSTATE_LOCK) return 'The screen is locked. Ask the person to unlock it.';
  if (SessionState !== SESSION.WTSDisconnected) return undefined;
  return 'This Remote Desktop session is disconnected. Ask the person to reconnect.';
}

function desktopName(desktop: number): string {
  const name = Buffer.alloc(ANSWER_BYTES);
  user32.GetUserObjectInformationW(desktop, SESSION.UOI_NAME, name, name.length, null);
  return fromWide(name).toLowerCase();
}

function ourDesktopTakesInput(): boolean {
  // Opening the secure desktop is denied.
  const input = user32.OpenInputDesktop(0, 0, SESSION.DESKTOP_READOBJECTS);
  if (!input) return false;
  const same = desktopName(input) === desktopName(user32.GetThreadDesktop(kernel32.GetCurrentThreadId()));
  user32.CloseDesktop(input);
  return same;
}

/** Why no window at all can be reached, if so. */
export function sessionObstacle(): string | undefined {
  const obstacle = sessionStateObstacle();
  if (obstacle) return obstacle;
  if (ourDesktopTakesInput()) return undefined;
  return 'Windows is showing its secure desktop (a consent prompt or sign-in), which only a person can answer.';
}

export function inputObstacle(hwnd: Hwnd): string | undefined {
  return sessionObstacle() ?? (hwnd && outranksUs(hwnd) ? ELEVATED : undefined);
}
