import type { Rect } from '../../contract/geometry.js';
import type { Connection } from './xcb/connection.js';
import { Damage, Fixes, NONE } from './xcb/protocol.js';

/** One event when the damage stops being empty, and none after: a busy screen does not keep waking the broker. */
const REPORT_NON_EMPTY = 3;
const DAMAGE_VERSION = [1, 1];
const FIXES_VERSION = [2, 0];

export function enableDamage(x: Connection): boolean {
  return x.enable(Fixes.QueryVersion, FIXES_VERSION) && x.enable(Damage.QueryVersion, DAMAGE_VERSION);
}

/** Collects where a window and its children are drawn on. At first, that is all of it. */
export class DamageWatch {
  readonly id: number;
  private readonly region: number;

  constructor(
    private readonly x: Connection,
    window: number,
  ) {
    this.id = x.newId();
    this.region = x.newId();
    x.send(Damage.Create, this.id, window, REPORT_NON_EMPTY);
    x.send(Fixes.CreateRegion, this.region);
  }

  /** Queues the request for the damage since the last one, in the window's coordinates. */
  take(): () => Rect[] {
    this.x.send(Damage.Subtract, this.id, NONE, this.region);
    const pending = this.x.ask(Fixes.FetchRegion, this.region);
    return () => pending()?.rects ?? [];
  }

  close(): void {
    this.x.send(Damage.Destroy, this.id);
    this.x.send(Fixes.DestroyRegion, this.region);
  }
}
