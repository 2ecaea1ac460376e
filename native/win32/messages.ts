import { DesktopError } from '../contract/errors.js';
import { SMTO, user32, WM } from './api/windows.tables.js';
import { addressOf, readHandle } from './ffi/memory.js';
import { closed, existing, type Hwnd } from './hwnd.js';
import { refusal } from './system-error.js';

/** A Buffer goes by address, which works for the messages that Windows copies between processes. */
type Parameter = number | Buffer;

const ANSWER_TIMEOUT_MS = 2000;

const toWord = (parameter: Parameter): number | bigint =>
  typeof parameter === 'number' ? parameter : addressOf(parameter);

/** Windows may write to these until the call returns. */
const lent = new Set<Parameter[]>();

async function exchange(hwnd: Hwnd, message: number, parameters: Parameter[], ms: number): Promise<number | undefined> {
  const answer = Buffer.alloc(8);
  const [wParam = 0, lParam = 0] = parameters.map(toWord);
  lent.add(parameters);
  try {
    const sent = await user32.SendMessageTimeoutW.async(hwnd, message, wParam, lParam, SMTO.ABORTIFHUNG, ms, answer);
    return sent ? readHandle(answer) : undefined;
  } finally {
    lent.delete(parameters);
  }
}

/** Every window may be sent WM_NULL, an elevated one too. */
export async function answers(hwnd: Hwnd, timeoutMs: number = ANSWER_TIMEOUT_MS): Promise<boolean> {
  if (user32.IsHungAppWindow(hwnd)) return false;
  // A time-out of zero would mean none.
  return (await exchange(hwnd, WM.NULL, [], Math.max(1, Math.round(timeoutMs)))) !== undefined;
}

export function notResponding(): DesktopError {
  return new DesktopError('app_hung', 'The app is not responding. Wait for it, or work in another window.');
}

/** The low 32 bits of the answer, signed, which is all that controls and 32-bit apps give. */
export async function send(hwnd: Hwnd, message: number, ...parameters: Parameter[]): Promise<number> {
  return (await sendForHandle(hwnd, message, ...parameters)) | 0;
}

export async function sendForHandle(hwnd: Hwnd, message: number, ...parameters: Parameter[]): Promise<number> {
  const answer = await exchange(hwnd, message, parameters, ANSWER_TIMEOUT_MS);
  if (answer !== undefined) return answer;
  existing(String(hwnd));
  throw notResponding();
}

export function post(hwnd: Hwnd, message: number, wParam = 0, lParam = 0): void {
  // A closed control's parent is zero, and a message to that goes to this thread without an error.
  if (!hwnd) throw closed();
  if (user32.PostMessageW(hwnd, message, wParam, lParam)) return;
  const error = refusal('send that window a message');
  throw user32.IsWindow(hwnd) ? error : closed();
}
