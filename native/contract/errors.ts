export type DesktopErrorCode =
  /** The window, node or process no longer exists. */
  | 'stale'
  | 'not_found'
  | 'invalid_argument'
  | 'obscured'
  | 'focus_lost'
  | 'app_hung'
  | 'timeout'
  /** The system refuses: an elevated target, the secure desktop, another user's process. */
  | 'denied'
  | 'busy'
  | 'unsupported'
  /** The request may or may not have taken effect, so it must not be repeated. */
  | 'unknown_outcome';

/** A failure that a back end can name. It crosses the process boundary and reaches the agent as it is. */
export class DesktopError extends Error {
  constructor(
    readonly code: DesktopErrorCode,
    message: string,
  ) {
    super(message);
    this.name = 'DesktopError';
  }
}
