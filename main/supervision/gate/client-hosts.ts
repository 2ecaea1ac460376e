import type { Display } from '../../../native/contract/desktop.js';
import type { NativeWindow } from '../../../native/contract/display.js';
import { isKind } from '../../conventions/apps.js';
import type { Client } from '../../core/client.js';
import { showsProcess } from '../../perception/window-relations.js';

const lookups = new WeakMap<Client, Promise<number[]>>();

async function findHosts(client: Client, display: Display): Promise<number[]> {
  const pid = await client.process();
  const lineage = pid === undefined ? [] : await display.lineage(pid);
  // The shell's process owns every folder window, and is the ancestor of whatever the person started.
  return lineage.filter(({ name }) => !isKind('shell', name)).map((each) => each.pid);
}

/** The processes that a client runs in. A lookup that fails with its call is made again by the next. */
export function hostsOf(client: Client, display: Display): Promise<number[]> {
  const lookup =
    lookups.get(client) ??
    findHosts(client, display).catch((error: unknown) => {
      lookups.delete(client);
      throw error;
    });
  lookups.set(client, lookup);
  return lookup;
}

export function isHost(window: NativeWindow, windows: readonly NativeWindow[], hosts: readonly number[]): boolean {
  return window.kind !== 'panel' && window.kind !== 'desktop' && showsProcess(window, windows, hosts);
}
