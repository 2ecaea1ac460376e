import type { Socket } from 'node:net';
import type { Desktop } from '../../../native/contract/desktop.js';
import { withDeadline } from '../../core/deadline.js';

const LOOKUP_MS = 3000;
const LOOPBACK = /^(::1|(::ffff:)?127\.[\d.]+)$/;

/**
 * The processes that may own the window behind a connection: the one that holds it and, since a browser leaves its
 * connections to a helper, that one's parent. Undefined when they cannot be found.
 */
export async function peerProcesses(socket: Socket, desktop: Desktop): Promise<number[] | undefined> {
  const { remoteAddress = '', remotePort } = socket;
  if (!LOOPBACK.test(remoteAddress) || remotePort === undefined) return undefined;
  try {
    return await withDeadline(LOOKUP_MS, async (deadline) => {
      const display = desktop.display(deadline);
      const pid = await display.processOnPort(remotePort);
      const [holder, parent] = pid === undefined ? [] : await display.lineage(pid);
      return holder && (parent?.name === holder.name ? [holder.pid, parent.pid] : [holder.pid]);
    });
  } catch {
    return undefined;
  }
}
