import type { Export, SupervisorApi, SupervisorMethod } from '../../main/supervision/supervisor/api.js';
import type { ConsoleBridge, PageEvent, TrayPreferences } from '../../preload/bridges.js';
import { unwrap } from './bridge.js';

/** `lost` is retried. `locked` needs a new link. */
export type Reach = 'connecting' | 'open' | 'lost' | 'locked';

export type TransportEvent = PageEvent | { type: 'reach'; reach: Reach; refusal?: string };

/** How the console reaches the service: the preload bridge in the tray app, HTTP in a browser. */
export interface Transport {
  api: SupervisorApi;
  /** Called once, for the life of the page. */
  connect(listener: (event: TransportEvent) => void): void;
  /** Gives the file that was saved, where the page can know it. */
  exportAudit(request: Export): Promise<string | null>;
  /** Only in the tray app, which also shows prompts in a window of their own. */
  setPreferences?: (change: Partial<TrayPreferences>) => Promise<void>;
}

export function apiOver(call: (method: SupervisorMethod, argument: unknown) => Promise<unknown>): SupervisorApi {
  return new Proxy({} as SupervisorApi, {
    get: (_target, method) => (argument: unknown) => call(method as SupervisorMethod, argument),
  });
}

export function bridgeTransport(bridge: ConsoleBridge): Transport {
  return {
    api: apiOver((method, argument) => unwrap(bridge.call(method, argument))),
    connect(listener) {
      bridge.subscribe(listener);
      listener({ type: 'reach', reach: 'open' });
    },
    exportAudit: (request) => unwrap(bridge.exportAudit(request)),
    setPreferences: (change) => unwrap(bridge.setPreferences(change)),
  };
}
