import type { AccessibilityBackend } from './accessibility.js';
import type { DisplayBackend } from './display.js';

export type FastPathChoice = 'auto' | 'on' | 'off';

export interface BackendOptions {
  /** Where a back end may keep what it learns about this machine. */
  dataDir: string;
  /** Deskhand's version. */
  version: string;
  fastPaths: {
    dxgi: FastPathChoice;
    graphicsCapture: FastPathChoice;
    uiaEvents: FastPathChoice;
    systemOcr: FastPathChoice;
  };
  /** Start the brokers elevated, on Windows. */
  elevate: boolean;
}

/** What the broker process gives the back end that it hosts. */
export interface BackendHost {
  options: BackendOptions;
  /** Leaves with the service what `recover` would need if this process died now. Call it before the change. */
  remember(state: unknown): void;
  /** Aborted when the call that is running now passes its deadline or is cancelled. */
  signal(): AbortSignal;
  /** Ends the broker, because its display or bus is gone. The reason reaches the agent. */
  fail(reason: string): void;
}

/** What `x11/index.ts` and `win32/index.ts` export. Opening rejects with a `DesktopError` that names the cause. */
export interface Platform {
  openDisplay(host: BackendHost): Promise<DisplayBackend>;
  openAccessibility(host: BackendHost): Promise<AccessibilityBackend>;
}
