import { EventEmitter } from 'node:events';
import type { Display } from '../../native/contract/desktop.js';
import type { NativeWindow } from '../../native/contract/display.js';
import { sameRect } from '../../native/contract/geometry.js';
import type { DeskWindow } from './element.js';
import { isPopup } from './window-relations.js';

interface Known {
  window: DeskWindow;
  stillSince: number;
}

/** How long a vanished window's id waits for its app to recreate the handle. */
const RECREATION_MS = 1000;

const sameKind = (a: NativeWindow, b: NativeWindow): boolean =>
  a.pid === b.pid && a.className === b.className && a.title === b.title && a.kind === b.kind;

/** Gives windows their ids, and knows when each appeared or last moved. */
export class WindowRegistry extends EventEmitter<{ closed: [id: string] }> {
  /** The last listing, however old. */
  latest: DeskWindow[] = [];
  private next = 1;
  private known = new Map<string, Known>();
  private vanished: { window: DeskWindow; time: number }[] = [];

  /** Topmost first. */
  async list(display: Pick<Display, 'windows'>): Promise<DeskWindow[]> {
    const natives = await display.windows();
    const now = performance.now();
    const lives = ({ handle, pid, className }: NativeWindow): boolean => {
      const former = this.known.get(handle)?.window;
      return former?.pid === pid || (!!former?.awaitsApp && former.className === className);
    };
    const survivors = new Set(natives.filter(lives).map((native) => native.handle));
    const gone = [...this.known.values()].map(({ window }) => window).filter(({ handle }) => !survivors.has(handle));
    this.vanished = [
      ...this.vanished.filter(({ time }) => now - time < RECREATION_MS),
      ...gone.map((window) => ({ window, time: now })),
    ];

    const newcomers = natives.filter((native) => !survivors.has(native.handle));
    const known = new Map<string, Known>();
    for (const native of natives) {
      const old = survivors.has(native.handle) ? this.known.get(native.handle) : undefined;
      const id = old?.window.id ?? this.inherit(native, newcomers) ?? this.newId(native);
      const still = old && sameRect(old.window.bounds, native.bounds) && old.window.state === native.state;
      known.set(native.handle, { window: { ...native, id }, stillSince: still ? old.stillSince : now });
    }
    this.known = known;
    this.latest = [...known.values()].map(({ window }) => window);
    for (const window of gone) this.emit('closed', window.id);
    return this.latest;
  }

  /** For how long the window is known to have been where it is. */
  stillForMs(window: DeskWindow): number {
    return performance.now() - (this.known.get(window.handle)?.stillSince ?? performance.now());
  }

  wasGiven(id: string): boolean {
    return Number(id.slice(1)) >= 1 && Number(id.slice(1)) < this.next;
  }

  /** An id follows a recreated handle only when process, class and title leave one candidate on each side. */
  private inherit(native: NativeWindow, newcomers: readonly NativeWindow[]): string | undefined {
    if (native.kind !== 'normal' || native.pid === 0) return undefined;
    const [former, ...rivals] = this.vanished.filter(({ window }) => sameKind(window, native));
    if (!former || rivals.length > 0 || newcomers.filter((each) => sameKind(each, native)).length > 1) return undefined;
    this.vanished = this.vanished.filter((each) => each !== former);
    return former.window.id;
  }

  /** A popup is read as part of its owner, so it gets no `w` number. */
  private newId(native: NativeWindow): string {
    return isPopup(native) && native.owner !== undefined ? `popup${native.handle}` : `w${this.next++}`;
  }
}
