import type { Desktop } from '../../../native/contract/desktop.js';
import type { NativeWindow } from '../../../native/contract/display.js';
import { isKind } from '../../conventions/apps.js';

/** How long after an agent's input an app may still be working through it. */
const IN_FLIGHT_MS = 1500;
const HOLD_WATCH_MS = 100;

interface Input {
  /** Undefined for the bare desktop. */
  window: NativeWindow | undefined;
  /** Infinity while its turn runs. */
  ended: number;
}

function reachesAnything({ window }: Input): boolean {
  if (!window || window.pid === 0) return true;
  return window.kind === 'panel' || window.kind === 'desktop' || (window.kind === 'menu' && window.owner === undefined);
}

/**
 * Where agents' input went just now. A page cannot tell an agent's click from a person's, so a request that
 * loosens supervision is believed only when no agent's input can have caused it.
 */
export class InputTrail {
  private readonly inputs = new Map<string | undefined, Input>();
  private lastHeld = -Infinity;
  private holdWatch: NodeJS.Timeout | undefined;

  constructor(
    private readonly listing: () => readonly NativeWindow[],
    private readonly desktop: Pick<Desktop, 'held'>,
  ) {}

  sending(window: NativeWindow | undefined): void {
    this.inputs.set(window?.handle, { window, ended: Infinity });
  }

  turnEnded(): void {
    const now = performance.now();
    for (const [handle, input] of this.inputs) {
      if (input.ended === Infinity) input.ended = now;
      else if (now - input.ended > IN_FLIGHT_MS) this.inputs.delete(handle);
    }
    this.watchHolds();
  }

  /** For how much longer input may be reaching a supervisor in these processes, or in an unknown browser. */
  inFlightMs(pids: readonly number[] | undefined): number {
    const onDesktop =
      pids === undefined || pids.includes(process.pid) || this.listing().some(({ pid }) => pids.includes(pid));
    const reaches = (input: Input): boolean => {
      if (reachesAnything(input)) return onDesktop;
      return pids ? pids.includes(input.window!.pid) : isKind('browser', input.window!.app);
    };
    return this.remainingMs([...this.inputs.values()].filter(reaches), onDesktop);
  }

  /** The same for the tray's menu. An open menu takes the keys and clicks that were meant for any window. */
  anyInFlightMs(): number {
    return this.remainingMs([...this.inputs.values()], true);
  }

  private remainingMs(inputs: readonly Input[], onDesktop: boolean): number {
    // A held key repeats into whichever window gets the focus.
    if (onDesktop && this.desktop.held().length > 0) return IN_FLIGHT_MS;
    const last = Math.max(onDesktop ? this.lastHeld : -Infinity, ...inputs.map(({ ended }) => ended));
    return Math.max(0, last + IN_FLIGHT_MS - performance.now());
  }

  /** A hold may end outside any turn, as when its client leaves, and a button that is let go chooses a menu's item. */
  private watchHolds(): void {
    clearTimeout(this.holdWatch);
    if (this.desktop.held().length === 0) return;
    this.lastHeld = performance.now();
    this.holdWatch = setTimeout(() => this.watchHolds(), HOLD_WATCH_MS).unref();
  }
}
