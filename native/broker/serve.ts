import { AsyncLocalStorage } from 'node:async_hooks';
import { setMaxListeners } from 'node:events';
import type { BackendHost, Platform } from '../contract/backend.js';
import { DesktopError } from '../contract/errors.js';
import { DisplayHost } from './display-host.js';
import type { FromBroker, ToBroker } from './protocol.js';

const CLOSE_MS = 2500;
/**
 * Chromium can crash when its last AT-SPI client leaves while it handles a key, and the other broker is releasing
 * held keys at this very moment.
 */
const LINGER_MS = 600;

type Methods = Record<string, ((...args: unknown[]) => unknown) | undefined>;

/** The broker's end of its channel. */
export interface ServiceLink {
  send(message: FromBroker, sent?: () => void): void;
}

export interface BrokerServer {
  receive(message: ToBroker): void;
  /** Puts everything right and ends the process. */
  stop(): void;
}

async function loadPlatform(): Promise<Platform> {
  if (process.platform === 'win32') return (await import('../win32/index.js')).platform;
  if (process.platform === 'darwin') {
    throw new DesktopError(
      'unsupported',
      'Deskhand has no back end for macOS. It runs on Windows and on Linux with X11.',
    );
  }
  return (await import('../linux/index.js')).platform;
}

/** Answers the service's requests with one half of this platform's back end. */
export function serveBroker(link: ServiceLink): BrokerServer {
  const current = new AsyncLocalStorage<AbortSignal>();
  const never = new AbortController().signal;
  const running = new Map<number, AbortController>();
  /** A request goes to the first that has the method. */
  let targets: { close(): Promise<void> }[] = [];
  let stopping = false;
  let lingerMs = 0;

  const fail = (reason: string): void => link.send({ type: 'fail', reason }, () => process.exit(1));

  async function open({ role, options, remembered }: Extract<ToBroker, { type: 'open' }>): Promise<void> {
    const host: BackendHost = {
      options,
      remember: (state) => link.send({ type: 'remember', state }),
      signal: () => current.getStore() ?? never,
      fail,
    };
    const platform = await loadPlatform();
    if (role === 'accessibility' && process.platform !== 'win32') lingerMs = LINGER_MS;
    if (role === 'accessibility') targets = [await platform.openAccessibility(host)];
    else {
      const backend = await platform.openDisplay(host);
      targets = [new DisplayHost(backend), backend];
      if (remembered !== undefined) await backend.recover(remembered);
    }
    link.send({ type: 'ready' });
  }

  async function call({ id, method, args }: Extract<ToBroker, { type: 'call' }>): Promise<void> {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    running.set(id, controller);
    try {
      const target = targets.find((each) => method in each) as Methods | undefined;
      if (!target) throw new DesktopError('unsupported', `This back end has no ${method}.`);
      link.send({ type: 'result', id, value: await current.run(controller.signal, () => target[method]?.(...args)) });
    } catch (error) {
      const code = error instanceof DesktopError ? error.code : undefined;
      link.send({ type: 'error', id, code, message: error instanceof Error ? error.message : String(error) });
    } finally {
      running.delete(id);
    }
  }

  const cancel = (controller: AbortController | undefined): void =>
    controller?.abort(new DesktopError('timeout', 'The call was cancelled.'));

  return {
    receive(message) {
      if (message.type === 'open') open(message).catch((error: Error) => fail(error.message));
      else if (message.type === 'call') void call(message);
      else if (message.type === 'cancel') cancel(running.get(message.id));
      else link.send({ type: 'pong' });
    },
    stop() {
      if (stopping) return;
      stopping = true;
      running.forEach(cancel);
      setTimeout(() => process.exit(1), CLOSE_MS);
      const close = (): void => void Promise.allSettled([targets[0]?.close()]).then(() => process.exit(0));
      current.exit(() => setTimeout(close, lingerMs));
    },
  };
}
