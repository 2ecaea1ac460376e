import { dirname } from 'node:path';
import { test as base, expect as baseExpect, type TestInfo, type TestType } from '@playwright/test';
import type {
  PlaywrightTestArgs,
  PlaywrightTestOptions,
  PlaywrightWorkerArgs,
  PlaywrightWorkerOptions,
} from '@playwright/test';
import { writeTrace } from '../cli/trace-file.js';
import { dataFolder } from '../core/data-folder.js';
import type { Desktop } from './desktop.js';
import { expect as expectOnDesktop } from './expect.js';
import { startPrivateService, type PrivateService } from './private-service.js';
import { connect, type LaunchOptions } from './start.js';
import { Locatable } from './locatable.js';

export { variable } from './index.js';

export interface DeskhandOptions {
  /** How each worker's service is started. On Linux it has a private desktop unless `virtual` is false. */
  deskhand: LaunchOptions;
}

interface WorkerFixtures extends DeskhandOptions {
  /** The worker's service, started when a test first needs it. */
  deskhandWorker: { service?: PrivateService };
}

const UPDATES: Record<string, LaunchOptions['updateBaselines']> = {
  all: 'all',
  changed: 'all',
  missing: 'missing',
  default: 'missing',
};
const PNG_FIRST_BYTE = 0x89;

async function attachPictures(desktop: Desktop, info: TestInfo): Promise<void> {
  const screen = await desktop.screenshot().catch(() => undefined);
  const diffs = [...desktop.session.diffs].map(([id, body]) => [`${id} diff`, body] as const);
  for (const [name, body] of [...diffs, ['desktop', screen] as const]) {
    if (body) await info.attach(name, { body, contentType: body[0] === PNG_FIRST_BYTE ? 'image/png' : 'image/jpeg' });
  }
}

/** A worker runs one test at a time, so its service's latest run is this test's. With traces off, there is none. */
async function attachTrace({ dataDir }: PrivateService, info: TestInfo): Promise<void> {
  const path = info.outputPath('deskhand-trace.html');
  const run = await writeTrace(dataFolder({ DESKHAND_DATA_DIR: dataDir }), path).catch(() => undefined);
  if (run !== undefined) await info.attach('deskhand trace', { path, contentType: 'text/html' });
}

/** Playwright's `test`, with a `desktop` for each test on a virtual desktop for each worker. */
export const test: TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & { desktop: Desktop },
  PlaywrightWorkerArgs & PlaywrightWorkerOptions & WorkerFixtures
> = base.extend<{ desktop: Desktop }, WorkerFixtures>({
  deskhand: [{}, { scope: 'worker', option: true }],
  deskhandWorker: [
    // Playwright reads a fixture's needs from this pattern, and this one starts anew for each value of the option.
    async ({ deskhand: _options }, use): Promise<void> => {
      const worker: WorkerFixtures['deskhandWorker'] = {};
      await use(worker);
      await worker.service?.stop();
    },
    { scope: 'worker' },
  ],
  desktop: async ({ deskhand, deskhandWorker: worker }, use, info): Promise<void> => {
    const { virtual = process.platform === 'linux' } = deskhand;
    const service = (worker.service ??= await startPrivateService({ ...deskhand, virtual }));
    const desktop = await connect({
      name: 'playwright',
      directory: dirname(info.file),
      baselines: 'baselines',
      updateBaselines: UPDATES[info.config.updateSnapshots],
      ...deskhand,
      endpoint: service,
    });
    await use(desktop);

    if (info.status !== info.expectedStatus) {
      await attachPictures(desktop, info);
      await attachTrace(service, info);
    }
    // A window that will not close, such as an editor with unsaved work, is ended by stopping its private desktop.
    const left = await desktop
      .call('finish')
      .then(() => desktop.windows())
      .catch(() => undefined);
    await desktop.close();
    if (!left || (virtual && left.length > 0)) {
      worker.service = undefined;
      await service.stop();
    }
  },
});

/** Deskhand's `expect` for a window or a locator, and Playwright's for anything else. */
export const expect = new Proxy(baseExpect, {
  apply: (original, self, args: unknown[]): unknown =>
    args[0] instanceof Locatable ? expectOnDesktop(args[0] as never) : Reflect.apply(original, self, args),
}) as typeof expectOnDesktop & typeof baseExpect;
