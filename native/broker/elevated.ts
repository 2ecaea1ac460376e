import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { frameMessages, KEEPER_FLAG, type FromKeeper, type Log, type ToKeeper } from './keeper-protocol.js';
import type { ChannelListener, StartChild } from '../rpc/protocol.js';

const CONSENT_MS = 60_000;
const CONNECT_INTERVAL_MS = 100;

/** The service's end of the elevated keeper. */
export class Keeper {
  /** Resolves once it has answered. */
  readonly greeted: Promise<{ elevated: boolean }>;
  pid: number | undefined;
  private readonly brokers = new Map<number, { listener: ChannelListener; pid?: number }>();
  private readonly send: (message: ToKeeper) => void;
  private count = 0;

  constructor(
    private readonly pipe: Socket,
    private readonly log: Log,
  ) {
    let greet!: (hello: { elevated: boolean }) => void;
    this.greeted = new Promise((resolve, reject) => {
      greet = resolve;
      pipe.on('close', () => {
        this.pid = undefined;
        reject(new Error('The elevated process closed its pipe.'));
        for (const id of [...this.brokers.keys()]) this.receive({ type: 'exit', id, how: 'its keeper ended' });
      });
    });
    this.send = frameMessages<FromKeeper, ToKeeper>(pipe, (message) => {
      if (message.type !== 'hello') return this.receive(message);
      this.pid = message.pid;
      greet(message);
    });
  }

  get alive(): boolean {
    return !this.pipe.destroyed;
  }

  readonly start: StartChild = (listener) => {
    const id = ++this.count;
    const broker: { listener: ChannelListener; pid?: number } = { listener };
    this.brokers.set(id, broker);
    this.send({ type: 'start', id });
    return {
      get pid() {
        return broker.pid;
      },
      send: (message) => this.send({ type: 'send', id, message }),
      disconnect: () => this.send({ type: 'disconnect', id }),
      kill: () => this.send({ type: 'kill', id }),
    };
  };

  close(): void {
    this.pipe.destroy();
  }

  private receive(message: Exclude<FromKeeper, { type: 'hello' }>): void {
    if (message.type === 'log') return this.log(message.line);
    const broker = this.brokers.get(message.id);
    if (!broker) return;
    if (message.type === 'started') broker.pid = message.pid;
    else if (message.type === 'message') broker.listener.message(message.message);
    else if (this.brokers.delete(message.id)) broker.listener.exit(message.how);
  }
}

/** What to give this executable so that it runs the keeper. A packaged app has no `defaultApp`, and needs no script. */
export function keeperArguments(folder: string, host: { versions: object; defaultApp?: boolean }): string[] {
  if (!('electron' in host.versions)) return [join(folder, 'keeper.js')];
  return host.defaultApp ? [join(folder, 'shell.js'), KEEPER_FLAG] : [KEEPER_FLAG];
}

/** The pipe exists only once the person has consented. */
async function reach(name: string, signal: AbortSignal): Promise<Socket> {
  for (;;) {
    const pipe = connect(name);
    try {
      await once(pipe, 'connect', { signal });
      return pipe;
    } catch {
      pipe.destroy();
      signal.throwIfAborted();
      await sleep(CONNECT_INTERVAL_MS);
    }
  }
}

/** Has Windows ask the person, and starts the keeper. `folder` holds the build. Rejects with why there is none. */
export async function startKeeper(folder: string, env: NodeJS.ProcessEnv, log: Log): Promise<Keeper> {
  if (process.platform !== 'win32') throw new Error('Only Windows has elevated apps.');
  const name = `\\\\.\\pipe\\deskhand-${randomUUID()}`;
  const args = [...keeperArguments(folder, process), name, String(process.pid)];
  // The prompt blocks the thread that asks for it.
  const asker = fork(join(folder, 'consent.js'), args, {
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    ...{ windowsHide: true },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const failure = new AbortController();
  const fail = (reason: string): void => failure.abort(new Error(reason));
  const timer = setTimeout(fail, CONSENT_MS, `The consent prompt had no answer within ${CONSENT_MS / 1000} s.`);
  asker.on('message', fail);
  asker.on('error', (error) => fail(`Windows could not be asked for consent: ${error.message}.`));
  asker.on('exit', () => fail('Windows could not be asked for consent.'));
  try {
    const keeper = new Keeper(await reach(name, failure.signal), log);
    failure.signal.addEventListener('abort', () => keeper.pid ?? keeper.close());
    if ((await keeper.greeted).elevated) return keeper;
    keeper.close();
    throw new Error('Windows gave no administrator rights.');
  } finally {
    clearTimeout(timer);
    asker.kill('SIGKILL');
  }
}
