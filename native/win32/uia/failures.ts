import { DesktopError } from '../../contract/errors.js';
import { HRESULT } from '../api/ole.tables.js';
import { UIA_E } from '../api/uia.tables.js';
import { gone } from '../branch.js';
import { ComError } from '../ffi/com.js';
import { notResponding } from '../messages.js';
import { failedWith } from './client.js';
import { NOT_OFFERED } from './patterns.js';

const GONE = [UIA_E.ELEMENTNOTAVAILABLE, HRESULT.RPC_E_DISCONNECTED, HRESULT.CO_E_OBJNOTCONNECTED];

/** For a call that changes nothing. */
export function readFailure(error: unknown): unknown {
  if (!(error instanceof ComError)) return error;
  if (failedWith(error, ...GONE)) return gone();
  if (failedWith(error, UIA_E.TIMEOUT)) return notResponding();
  const code = failedWith(error, HRESULT.E_ACCESSDENIED) ? 'denied' : 'unsupported';
  return new DesktopError(code, `The app refused: ${error.message}.`);
}

/** Only an outright refusal shows that nothing was done. A button that closes its window fails after it has acted. */
export function actionFailure(error: unknown): unknown {
  if (!(error instanceof ComError)) return error;
  if (failedWith(error, HRESULT.E_INVALIDARG))
    return new DesktopError('invalid_argument', 'The app refused that value.');
  if (failedWith(error, UIA_E.ELEMENTNOTENABLED)) return new DesktopError('unsupported', 'That element is disabled.');
  if (failedWith(error, ...NOT_OFFERED, UIA_E.INVALIDOPERATION, HRESULT.E_ACCESSDENIED)) return readFailure(error);
  const message = `The app may or may not have acted: ${error.message}. Look before repeating.`;
  return new DesktopError('unknown_outcome', message);
}

/** For what a tree can do without. */
export async function optional<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof ComError) return undefined;
    throw error;
  }
}
