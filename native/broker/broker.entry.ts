// Answers the service's calls with one half of this platform's back end.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { BackendHost, BackendOptions } from '../contract/backend.js';
import { DesktopError } from '../contract/errors.js';
import { choosePlatform } from '../platforms.js';
import { openPrograms } from '../programs.js';
import { serveCalls, tellService } from '../rpc/serve.js';
import type { BrokerRole } from './broker.js';
import { DisplayHost } from './display-host.js';

const CLOSE_MS = 2500;

type Methods = Record<string, (...args: unknown[]) => unknown>;

const current = new AsyncLocalStorage<AbortSignal>();
const never = new AbortController().signal;
/** A call goes to the first that has the method. */
let targets: { close(): Promise<void> }[] = [];
let stopping = false;
let lingerMs = 0;

const fail = (reason: string): void => tellService({ type: 'fail', reason }, () => process.exit(1));

async function open(role: BrokerRole, options: BackendOptions, remembered: unknown): Promise<void> {
  const host: BackendHost = {
    options,
    remember: (state) => tellService({ type: 'remember', state }),
    signal: () => current.getStore() ?? never,
    fail,
  };
  const platform = choosePlatform(process.env);
  if (role === 'accessibility') {
    lingerMs = platform.accessibilityLingerMs ?? 0;
    targets = [await platform.openAccessibility(host)];
  } else {
    const backend = await platform.openDisplay(host);
    targets = [new DisplayHost(backend), backend, { ...(await openPrograms()), close: async () => undefined }];
    if (remembered !== undefined) await backend.recover(remembered);
  }
}

const cancelAll = serveCalls({
  Foreseen: DesktopError,
  answer(method, args, signal) {
    // A broker that cannot open does not answer: it ends, and gives the reason.
    if (method === 'open') {
      const opening = open(...(args as Parameters<typeof open>));
      return opening.catch((error: Error) => new Promise(() => fail(error.message)));
    }
    const target = targets.find((each) => method in each) as Methods | undefined;
    if (!target) throw new DesktopError('unsupported', `This back end has no ${method}.`);
    return current.run(signal, () => target[method]!(...args));
  },
});

/** Puts everything right and ends the process. */
function stop(): void {
  if (stopping) return;
  stopping = true;
  cancelAll();
  setTimeout(() => process.exit(1), CLOSE_MS);
  const close = (): void => void Promise.allSettled([targets[0]?.close()]).then(() => process.exit(0));
  current.exit(() => setTimeout(close, lingerMs));
}

for (const event of ['disconnect', 'SIGTERM', 'SIGHUP']) process.on(event, stop);
// Ctrl+C in a terminal reaches the whole process group. The service ends its brokers in good order.
process.on('SIGINT', () => undefined);
