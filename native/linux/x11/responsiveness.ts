import { setTimeout as delay } from 'node:timers/promises';
import type { WindowHandle } from '../../contract/display.js';
import { activityOf } from '../system/processes.js';
import type { ListedWindow } from './window-list.js';
import type { Windows } from './windows.js';
import type { Connection } from './xcb/connection.js';
import { createMailbox, serverTime, tellApp } from './xcb/properties.js';
import { Core } from './xcb/protocol.js';

const PING = '_NET_WM_PING';
const REST_SAMPLES = 3;
const REST_SAMPLE_MS = 3;
/** An app that prints without pause never rests, and yet reads its events. */
const MAX_BUSY_SAMPLES = 600;
/** For an app that answers no ping and whose process cannot be seen. */
const BLIND_WAIT_MS = 300;

/** Whether apps are handling their events. */
export class Responsiveness {
  private readonly mailbox: number;
  private lastStamp = 0;

  constructor(
    private readonly x: Connection,
    private readonly windows: Windows,
  ) {
    this.mailbox = createMailbox(x);
  }

  async responds(handle: WindowHandle, timeoutMs: number, signal: AbortSignal): Promise<boolean | undefined> {
    const target = this.speakerFor(this.windows.get(handle));
    if (activityOf(target.facts.pid).state === 'suspended') return false;
    return target.facts.protocols.includes(PING) ? this.ping(target, timeoutMs, signal) : undefined;
  }

  /** Resolves with true once the app has handled every event sent to it so far, or has closed the window. */
  async caughtUp(window: ListedWindow, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const target = this.speakerFor(window);
    if (target.facts.protocols.includes(PING)) return this.ping(target, timeoutMs, signal);
    if (activityOf(target.facts.pid).state !== 'gone') return this.rests(target.facts.pid, timeoutMs, signal);
    return delay(BLIND_WAIT_MS, true, { signal });
  }

  private speakerFor(listed: ListedWindow): ListedWindow {
    return (listed.facts.managed ? undefined : this.windows.find(listed.window.owner)) ?? listed;
  }

  private async ping({ window, facts }: ListedWindow, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const now = serverTime(this.x, this.mailbox);
    // Two pings within a millisecond must not be taken for one another.
    const stamp = (this.lastStamp = Math.max(now, this.lastStamp + 1)) >>> 0;
    let answered = false;
    const stop = this.x.on(Core.ClientMessage, ({ data: [protocol, time] }) => {
      answered ||= protocol === this.x.atom(PING) && time === stamp;
    });
    try {
      tellApp(this.x, facts.id, PING, [stamp, facts.id]);
      return await this.x.until(() => answered || !this.windows.find(window.handle), timeoutMs, signal);
    } finally {
      stop();
    }
  }

  /** A process that sleeps right through several of our round trips has no event to read and awaits no reply. */
  private async rests(pid: number, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const end = performance.now() + timeoutMs;
    let wakeUps = -1;
    for (let resting = 0, busy = 0; resting < REST_SAMPLES && busy < MAX_BUSY_SAMPLES;) {
      if (performance.now() > end) return false;
      this.x.sync();
      const activity = activityOf(pid);
      if (activity.state === 'gone') break;
      resting = activity.state === 'asleep' && activity.wakeUps === wakeUps ? resting + 1 : 0;
      // Only a process that gets to run can be taken to have read its events.
      if (activity.wakeUps !== wakeUps) busy++;
      wakeUps = activity.wakeUps;
      await delay(activity.state === 'suspended' ? BLIND_WAIT_MS : REST_SAMPLE_MS, undefined, { signal });
    }
    return true;
  }
}
