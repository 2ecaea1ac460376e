import { appendFileSync } from 'node:fs';
import { messageOf } from '../core/errors.js';

/** Set for a service or a tray app that a client starts. It names the file in which that client looks for a failure. */
export const REPORT_VARIABLE = 'DESKHAND_START_REPORT';

/** A failure with these words means that another service or tray app holds the data folder. */
export const RIVAL = 'already running';

export const isStartedByClient = (): boolean => !!process.env[REPORT_VARIABLE];

/** On Windows, a process that was started apart from its client has no stream that leads back to it. */
export function reportFailedStart(error: unknown): void {
  const file = process.env[REPORT_VARIABLE];
  try {
    if (file) appendFileSync(file, `deskhand: ${messageOf(error).replace(/\s*\n\s*/g, ' ')}\n`, { mode: 0o600 });
  } catch {
    // The client then points to the log.
  }
}
