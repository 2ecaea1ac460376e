import type { Desktop } from '../../../native/contract/desktop.js';
import type { Point } from '../../../native/contract/geometry.js';
import { PerClient, type Client } from '../../core/client.js';
import { messageOf, ToolError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Log } from '../../core/log.js';

/** Keys and buttons held across calls. One client holds at a time, and lets go when it leaves or falls silent. */
export class Holds {
  /** Where and when the pointer last clicked, for any client. */
  lastClick: { point: Point; time: number } | undefined;
  private owner: Client | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly watched = new PerClient((client) => client.onLeave(() => this.release(client)));

  constructor(
    private readonly desktop: Pick<Desktop, 'held' | 'releaseInput'>,
    private readonly log: Log,
  ) {}

  /** Another client's hold would turn this one's click into a drop, or its letters into shortcuts. */
  checkFree(client: Client): void {
    if (this.owner === undefined || this.owner === client || this.desktop.held().length === 0) return;
    throw new ToolError('busy', 'Another client is holding a key or a button down. Try again shortly.');
  }

  /** Called after each of a client's turns. */
  note(client: Client): void {
    clearTimeout(this.timer);
    this.owner = this.desktop.held().length > 0 ? client : undefined;
    if (!this.owner) return;
    this.watched.of(client);
    this.timer = setTimeout(() => void this.release(client), client.signal.aborted ? 0 : LIMITS.holdMs).unref();
  }

  async release(client: Client): Promise<void> {
    if (this.owner !== client) return;
    this.owner = undefined;
    clearTimeout(this.timer);
    await this.desktop
      .releaseInput()
      .catch((error: unknown) => this.log.warn(`Held input was not released: ${messageOf(error)}`));
  }
}
