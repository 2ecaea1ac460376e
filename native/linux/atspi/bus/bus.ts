import { join } from 'node:path';
import { App } from './app.js';
import { Connection } from './connection.js';
import { Peer } from './peer.js';
import { Accessible, ROOT_PATH, setProperty } from './protocol.js';
import { type Call, type Message, method, valuesOf } from './wire.js';

const DAEMON = 'org.freedesktop.DBus';
const DAEMON_PATH = '/org/freedesktop/DBus';
const LAUNCHER = 'org.a11y.Bus';
const LAUNCHER_PATH = '/org/a11y/bus';
const REGISTRY = 'org.a11y.atspi.Registry';
const REGISTRY_PATH = '/org/a11y/atspi/registry';
/** An app sends only the events that somebody has registered for. */
const EVENTS = ['object:', 'window:', 'document:', 'focus:'];

const hello = method<string>(DAEMON, 'Hello')();
const listNames = method<string[]>(DAEMON, 'ListNames')();
const processOf = method<number, [string]>(DAEMON, 'GetConnectionUnixProcessID', 's');
const addMatch = method<[], [string]>(DAEMON, 'AddMatch', 's');
const removeMatch = method<[], [string]>(DAEMON, 'RemoveMatch', 's');
const getAddress = method<string>(LAUNCHER, 'GetAddress')();
const registerEvent = method<[], [string]>(REGISTRY, 'RegisterEvent', 's');

const eventsOf = (name: string): string => `type='signal',sender='${name}'`;

/** The accessibility bus, and the apps on it that have been asked about. It does not outlive its connection. */
export class Bus {
  private readonly daemon = new Peer(DAEMON, 'The accessibility bus');
  private readonly pids = new Map<string, number | undefined>();
  private readonly opening = new Map<string, Promise<App | undefined>>();
  private readonly apps = new Map<string, App>();
  private registered: Promise<unknown> | undefined;
  private ownName: string | undefined;

  private constructor(
    private readonly connection: Connection,
    private readonly onGone: (app: App) => void,
  ) {
    connection.onSignal = (signal) => this.route(signal);
    connection.onClose = () => [...this.apps.keys()].forEach((name) => this.forget(name));
  }

  /** Rejects with the reason when there is no bus. `onGone` hears of each app that leaves. */
  static async connect(env: NodeJS.ProcessEnv, onGone: (app: App) => void): Promise<Bus> {
    const launched = askLauncher(env);
    // Apps prefer this variable too. The launcher is asked all the same, since that turns accessibility on.
    if (env.AT_SPI_BUS_ADDRESS) {
      await launched.catch(() => undefined);
      const bus = await Bus.open(env.AT_SPI_BUS_ADDRESS, onGone).catch(() => undefined);
      if (bus) return bus;
    }
    return Bus.open(await launched, onGone);
  }

  private static async open(address: string, onGone: (app: App) => void): Promise<Bus> {
    const bus = new Bus(new Connection(address), onGone);
    try {
      bus.ownName = await bus.askDaemon(hello);
      await bus.askDaemon(addMatch(`${eventsOf(DAEMON)},member='NameOwnerChanged'`));
      return bus;
    } catch (error) {
      bus.close();
      throw error;
    }
  }

  get lost(): boolean {
    return this.connection.lost !== undefined;
  }

  /** The apps of one process. Only the bus daemon is asked about the others. */
  async appsOf(pid: number, title: string): Promise<App[]> {
    const listed = (await this.askDaemon(listNames)) ?? [];
    const names = listed.filter((name) => name.startsWith(':') && name !== this.ownName);
    const unknown = names.filter((name) => !this.pids.has(name));
    const questions = unknown.map((name) => processOf(name));
    const pids = await this.daemon.ask(this.connection, DAEMON_PATH, questions).catch(() => []);
    unknown.forEach((name, i) => pids[i] !== undefined && this.pids.set(name, pids[i]));
    const own = names.filter((name) => this.pids.get(name) === pid);
    const apps = await Promise.all(own.map((name) => this.appNamed(name, pid, title)));
    return apps.filter((app) => app !== undefined);
  }

  /** Every process that has registered a tree. */
  async processes(): Promise<number[]> {
    const registry = new Peer(REGISTRY, 'The accessibility registry');
    const [apps = []] = await registry.ask(this.connection, ROOT_PATH, [Accessible.children]);
    const pids = await Promise.all(apps.map(([name]) => this.askDaemon(processOf(name)).catch(() => undefined)));
    return [...new Set(pids.filter((pid) => pid !== undefined))];
  }

  /** Starts the app's events, or one more claim on them. Each claim ends with `unwatch`. */
  async watch(app: App, listener: (event: Message) => void): Promise<void> {
    app.listeners.add(listener);
    await Promise.all([this.askDaemon(addMatch(eventsOf(app.name))), this.register()]);
  }

  unwatch(app: App, listener: (event: Message) => void): void {
    if (app.listeners.delete(listener)) this.askDaemon(removeMatch(eventsOf(app.name))).catch(() => undefined);
  }

  close(): void {
    this.connection.close();
  }

  private register(): Promise<unknown> {
    const registry = new Peer(REGISTRY, 'The accessibility registry');
    const calls = EVENTS.map((event) => registerEvent(event));
    this.registered ??= registry.ask(this.connection, REGISTRY_PATH, calls).catch(() => (this.registered = undefined));
    return this.registered;
  }

  private async askDaemon<T>(call: Call<T>): Promise<T | undefined> {
    return (await this.daemon.ask(this.connection, DAEMON_PATH, [call]))[0];
  }

  private async appNamed(name: string, pid: number, title: string): Promise<App | undefined> {
    const known = this.apps.get(name) ?? this.opening.get(name);
    if (known) return known;
    const opening = App.open(pid, new Peer(name, title, pid), this.connection);
    this.opening.set(name, opening);
    try {
      const app = await opening;
      if (app && this.pids.has(name)) this.apps.set(name, app);
      return app;
    } finally {
      this.opening.delete(name);
    }
  }

  private route(signal: Message): void {
    if (signal.sender !== DAEMON) return this.apps.get(signal.sender ?? '')?.hear(signal);
    if (signal.member !== 'NameOwnerChanged') return;
    const [name, , owner] = valuesOf(signal) as [string, string, string];
    if (owner) return;
    this.forget(name);
    if (name !== REGISTRY) return;
    this.registered = undefined;
    void this.register();
  }

  private forget(name: string): void {
    const app = this.apps.get(name);
    this.pids.delete(name);
    this.apps.delete(name);
    if (!app) return;
    app.close();
    this.onGone(app);
  }
}

/** Turns accessibility on for apps that start from now on. `ScreenReaderEnabled` stays as it is: it starts Orca. */
async function askLauncher(env: NodeJS.ProcessEnv): Promise<string> {
  const usual = env.XDG_RUNTIME_DIR && `unix:path=${encodeURI(join(env.XDG_RUNTIME_DIR, 'bus'))}`;
  const sessionAddress = env.DBUS_SESSION_BUS_ADDRESS || usual;
  if (!sessionAddress) throw new Error('There is no session bus: DBUS_SESSION_BUS_ADDRESS is not set.');
  const session = new Connection(sessionAddress);
  try {
    await new Peer(DAEMON, 'The session bus').ask(session, DAEMON_PATH, [hello]);
    const enable = setProperty('org.a11y.Status', 'IsEnabled', ['b', true]);
    const launcher = new Peer(LAUNCHER, 'The accessibility bus launcher (at-spi2-core)');
    const [, address] = await launcher.ask(session, LAUNCHER_PATH, [enable, getAddress]);
    if (!address) throw new Error('The accessibility bus did not start.');
    return address;
  } finally {
    session.close();
  }
}
