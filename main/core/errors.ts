import { DesktopError } from '../../native/contract/errors.js';

export const ERROR_CODES = [
  'invalid_argument',
  'not_found',
  'ambiguous',
  'stale',
  'obscured',
  'disabled',
  'focus_lost',
  'timeout',
  'app_hung',
  'expectation_failed',
  'denied',
  'paused',
  'busy',
  'unsupported',
  'unknown_outcome',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** A failure that an agent can act on. The message names the obstacle and the way on. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
    this.name = 'ToolError';
  }
}

/** A failure that a person must put right. Commands print it as one line. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether the error is ours, a back end's or the system's, with one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  // An error from a `vm` context is no instance of this realm's Error.
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

/** An unexpected error becomes `unknown_outcome`, because the action may or may not have run. */
export function toToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  if (error instanceof DesktopError) return new ToolError(error.code, error.message);
  return new ToolError('unknown_outcome', `Deskhand failed inside: ${messageOf(error)}. Observe before you go on.`);
}

/** Undefined in place of a failure with one of these codes. */
export function unless<T>(work: Promise<T>, ...codes: string[]): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  });
}
