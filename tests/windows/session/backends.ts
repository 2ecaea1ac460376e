import type { AccessibilityBackend } from '../../../native/contract/accessibility.js';
import type { DisplayBackend } from '../../../native/contract/display.js';
import type { Remote } from './remote.js';

type Dispatch = (method: never, ...args: unknown[]) => Promise<unknown>;

export interface Backends {
  display: Remote<DisplayBackend>;
  accessibility: Remote<AccessibilityBackend>;
}

/** Gives the back ends' own shape to a loaded module that exports what inside/backends.ts does. */
export function backendsOf(module: { display: Dispatch; accessibility: Dispatch }): Backends {
  const shaped = <T extends object>(dispatch: Dispatch) =>
    new Proxy({} as T, { get: (_, method) => dispatch.bind(undefined, method as never) });
  return { display: shaped(module.display), accessibility: shaped(module.accessibility) };
}
