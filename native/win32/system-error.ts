import { DesktopError } from '../contract/errors.js';
import { ERROR, kernel32 } from './api/processes.tables.js';

/** For the call that has just failed. `attempt` completes "Windows refused to". */
export function refusal(attempt: string, code: number = kernel32.GetLastError()): DesktopError {
  if (code === ERROR.ACCESS_DENIED) {
    return new DesktopError('denied', `Windows refused to ${attempt}: access is denied.`);
  }
  return new DesktopError('unsupported', `Windows refused to ${attempt} (error ${code}).`);
}
