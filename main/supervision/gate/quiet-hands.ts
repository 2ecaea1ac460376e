import type { Desktop } from '../../../native/contract/desktop.js';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';

/** Longer than the gaps between the keys of someone who is typing. */
const QUIET_MS = 600;
const PATIENCE_MS = 15_000;

/** Waits until the person has let go of the real mouse and keyboard, where the platform can tell. */
export async function waitForQuietHands(desktop: Desktop, deadline: Deadline): Promise<void> {
  const giveUpAt = performance.now() + Math.min(PATIENCE_MS, deadline.remainingMs / 2);
  for (;;) {
    const idleMs = await desktop.display(deadline).personIdleMs();
    if (idleMs === undefined || idleMs >= QUIET_MS) return;
    if (performance.now() > giveUpAt) {
      throw new ToolError('busy', 'A person is using the mouse or the keyboard. Try again when they have stopped.');
    }
    await deadline.sleep(QUIET_MS - idleMs);
  }
}
