// Both halves of the Windows back end in one process, without brokers.
import { tmpdir } from 'node:os';
import type { AccessibilityBackend } from '../../../native/contract/accessibility.js';
import type { BackendHost } from '../../../native/contract/backend.js';
import type { DisplayBackend } from '../../../native/contract/display.js';
import { platform } from '../../../native/win32/index.js';

export const host: BackendHost = {
  options: {
    dataDir: tmpdir(),
    version: 'test',
    fastPaths: { dxgi: 'off', graphicsCapture: 'off', uiaEvents: 'off', systemOcr: 'off' },
    elevate: false,
  },
  remember: () => undefined,
  signal: () => new AbortController().signal,
  fail: (reason) => {
    throw new Error(reason);
  },
};

let displayBackend: Promise<DisplayBackend> | undefined;
let accessibilityBackend: Promise<AccessibilityBackend> | undefined;

export async function display(method: keyof DisplayBackend, ...args: unknown[]): Promise<unknown> {
  const backend = await (displayBackend ??= platform.openDisplay(host));
  return Reflect.apply(backend[method], backend, args);
}

export async function accessibility(method: keyof AccessibilityBackend, ...args: unknown[]): Promise<unknown> {
  const backend = await (accessibilityBackend ??= platform.openAccessibility(host));
  return Reflect.apply(backend[method], backend, args);
}
