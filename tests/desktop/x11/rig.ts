import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, vi } from 'vitest';
import type { VirtualDesktop } from '../../../native/contract/backend.js';
import { openDesktop } from '../../../native/broker/open-desktop.js';
import type { Desktop, Display } from '../../../native/contract/desktop.js';
import { startVirtualDesktop } from '../../../native/linux/x11/virtual-desktop.js';
import { Connection } from '../../../native/linux/x11/xcb/connection.js';
import { limit, waitFor } from '../../conformance/driving.js';
import type { Fixture } from '../../conformance/fixture.js';

export function openBrokers(env: NodeJS.ProcessEnv): Promise<Desktop> {
  const fastPaths = { dxgi: 'auto', graphicsCapture: 'auto', uiaEvents: 'auto', systemOcr: 'off' } as const;
  return openDesktop({
    script: fileURLToPath(new URL('../../../dist/broker.js', import.meta.url)),
    env,
    backend: { dataDir: env.HOME!, version: 'test', fastPaths, elevate: false },
    log: () => undefined,
  });
}

/** A virtual desktop with both brokers on it, and a connection of the test's own, for all the tests of a file. */
export class Rig {
  desktop!: Desktop;
  x!: Connection;
  env!: NodeJS.ProcessEnv;
  private virtual!: VirtualDesktop;

  constructor() {
    beforeAll(async () => {
      this.virtual = await startVirtualDesktop();
      this.env = { ...process.env, ...this.virtual.env };
      this.desktop = await openBrokers(this.env);
      vi.stubEnv('XAUTHORITY', this.env.XAUTHORITY);
      this.x = new Connection(this.env.DISPLAY, () => undefined);
    });
    afterAll(async () => {
      this.x?.close();
      await this.desktop?.close();
      await this.virtual?.close();
    });
  }

  get display(): Display {
    return this.desktop.display(limit());
  }

  get fixture(): Fixture {
    return {
      folder: this.env.HOME!,
      editor: (file) => ({ command: 'mousepad', args: ['--disable-server', file] }),
      editorApp: 'mousepad',
      openDialogKeys: ['ctrl', 'o'],
      openMenuKeys: ['alt', 'f'],
      controls: { launch: { command: 'gtk3-widget-factory', args: [] }, button: 'Close', checkbox: 'checkbutton' },
    };
  }

  run(command: string, ...args: string[]): string {
    return execFileSync(command, args, { env: this.env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
  }

  /** Resolves once the display broker's successor answers. */
  async killBrokers(): Promise<void> {
    const { pids, restarts } = this.desktop.brokers();
    for (const pid of pids) process.kill(pid, 'SIGKILL');
    await waitFor('a new broker', () => this.desktop.brokers().restarts > restarts);
    await this.display.pointer();
  }
}
