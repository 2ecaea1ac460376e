import type { BackendOptions } from '../contract/backend.js';
import type { Accessibility, CallLimit, Desktop, Display } from '../contract/desktop.js';
import type { WindowHandle } from '../contract/display.js';
import { choosePlatform } from '../platforms.js';
import { Broker, type BrokerRole } from './broker.js';
import { HeldInput } from './held-input.js';
import { Starter, type StarterOptions } from './starter.js';

const OPEN_MS = 50_000;
const REPAIR_MS = 10_000;

export interface DesktopOptions extends StarterOptions {
  backend: BackendOptions;
}

const limitOf = (ms: number): CallLimit => ({ signal: AbortSignal.timeout(ms), remainingMs: ms });

/** Starts both brokers. Rejects with the cause when the display cannot be opened. */
export async function openDesktop(options: DesktopOptions): Promise<Desktop> {
  const { name, capabilities, advice } = choosePlatform(options.env);
  const held = new HeldInput();
  let excluded: WindowHandle[] = [];
  const starter = new Starter(options);
  if (options.backend.elevate) await starter.elevate();

  const create = (role: BrokerRole, repair?: () => Promise<void>): Broker =>
    new Broker({
      role,
      start: starter.best(role),
      backend: options.backend,
      onDeath(how) {
        options.log(`The ${role} broker ended: ${how}`);
        repair?.().catch((error: Error) => options.log(`The ${role} broker could not be replaced: ${error.message}`));
      },
    });
  // The keymap, the clipboard and held keys cannot wait for the next call.
  const displayBroker = create('display', async () => {
    await Promise.all([display(limitOf(REPAIR_MS)).excludeWindows(excluded), releaseInput()]);
  });
  const accessibilityBroker = create('accessibility');
  // An app would inherit an elevated broker's rights. This one starts when it is first needed.
  const launchBroker = new Broker({
    role: 'display',
    start: starter.plain('launch'),
    backend: {
      ...options.backend,
      fastPaths: { dxgi: 'off', graphicsCapture: 'off', uiaEvents: 'off', systemOcr: 'off' },
    },
    onDeath: (how) => options.log(`The launch broker ended: ${how}`),
  });

  function display(limit: CallLimit): Display {
    const remote = displayBroker.proxy<Display>(limit);
    const launcher = (): Display => (starter.elevated ? launchBroker.proxy<Display>(limit) : remote);
    const tracked: Pick<Display, 'input' | 'excludeWindows' | 'launch' | 'endingOf' | 'paths'> = {
      input: (events, guard) => held.track(events, () => remote.input(events, guard)),
      excludeWindows: (handles) => remote.excludeWindows((excluded = handles)),
      launch: (request) => launcher().launch(request),
      endingOf: (pid) => launcher().endingOf(pid),
      paths: async () => [...(await remote.paths()), ...starter.paths()],
    };
    return Object.setPrototypeOf(tracked, remote) as Display;
  }

  async function releaseInput(): Promise<void> {
    const releases = held.releases();
    if (releases.length > 0) await display(limitOf(REPAIR_MS)).input(releases, {});
  }

  const brokers = [displayBroker, accessibilityBroker];
  // A broker lets go of its own held input as it exits.
  const close = async (): Promise<void> => {
    await Promise.all([...brokers, launchBroker].map((broker) => broker.close()));
    starter.close();
  };
  const limit = limitOf(OPEN_MS);
  const [opened] = await Promise.allSettled(brokers.map((broker) => broker.open(limit)));
  if (opened?.status === 'rejected') {
    await close();
    throw opened.reason;
  }
  return {
    platform: name,
    capabilities,
    advice,
    display,
    accessibility: (each) => accessibilityBroker.proxy<Accessibility>(each),
    brokers: () => ({
      pids: [...[...brokers, launchBroker].flatMap((broker) => broker.pid ?? []), ...starter.pids],
      restarts: displayBroker.restarts + accessibilityBroker.restarts,
    }),
    held: () => held.list(),
    releaseInput,
    close,
  };
}
