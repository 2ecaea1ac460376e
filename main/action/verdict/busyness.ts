import type { DeskWindow } from '../../perception/element.js';
import type { Sight } from '../target/sight.js';

/** Systems count CPU time in steps of 10 to 16 ms, so a shorter span tells nothing. */
const SPAN_MS = 100;
const BUSY_SHARE = 0.25;
const PING_MS = 1000;

/** Tells an app that is still working from one that has nothing more to do. */
export class Busyness {
  private samples: { time: number; cpuMs: number }[] = [];

  constructor(
    private readonly sight: Sight,
    private readonly pid: number | undefined,
  ) {}

  /** For polling. It is true until `spentMs` reaches `leastMs`, and then for as long as the app uses the CPU. */
  async isBusy(spentMs: number, leastMs: number): Promise<boolean> {
    if (spentMs < leastMs - SPAN_MS) return true;
    const cpuMs = this.pid ? (await this.sight.display.lineage(this.pid))[0]?.cpuMs : undefined;
    if (cpuMs === undefined) return spentMs < leastMs;
    const time = performance.now();
    const base = this.samples.findLast((sample) => time - sample.time >= SPAN_MS);
    this.samples = [...this.samples.filter((sample) => !base || sample.time >= base.time), { time, cpuMs }];
    return spentMs < leastMs || !base || cpuMs - base.cpuMs > (time - base.time) * BUSY_SHARE;
  }

  async isHung(window: DeskWindow): Promise<boolean> {
    const { display } = this.sight;
    if (this.pid && (await display.lineage(this.pid))[0]?.suspended) return true;
    return (await display.responds(window.handle, PING_MS)) === false;
  }
}

/** How long an app that has stopped answering is given to finish its exit. */
const EXIT_MS = 4000;

/** For a window that does not answer: an app on its way out is silent too, so this waits to see whether it goes. */
export async function closesSoon(sight: Sight, window: DeskWindow): Promise<boolean> {
  const suspended = (await sight.display.lineage(window.pid))[0]?.suspended;
  const gone = await sight.deadline.poll(suspended ? 0 : EXIT_MS, async () =>
    (await sight.list()).every(({ id }) => id !== window.id),
  );
  return gone === true;
}
