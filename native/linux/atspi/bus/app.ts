import { DesktopError } from '../../../contract/errors.js';
import { type Answers, type Batch, Connection } from './connection.js';
import { frameIn } from '../cache/events.js';
import type { Peer } from './peer.js';
import { Accessible, Application, ROOT_PATH } from './protocol.js';
import { GTK3, identifyToolkit, type Toolkit } from '../toolkits.js';
import type { Call, Message } from './wire.js';

/** How long a command may go unanswered before the app is asked whether it sits in a dialog. */
const COMMAND_PATIENCE_MS = 100;
const MAX_ANNOUNCED = 16;

/** One accessible application. */
export class App {
  /** Top-level nodes that events named. Chromium does not list GTK's dialogs among its children. */
  announced: string[] = [];
  /** Firefox gives a node's box in logical pixels, but counts text and points in physical ones: this many to one. */
  pointScale = 1;
  private reader: Connection;
  private commander: Connection | undefined;
  private guest: App | undefined;

  private constructor(
    readonly pid: number,
    readonly toolkit: Toolkit,
    private readonly peer: Peer,
    private readonly bus: Connection,
    private readonly address: string | undefined,
    readonly listeners = new Set<(event: Message) => void>(),
    private readonly sockets = new Set<Connection>(),
  ) {
    this.reader = bus;
  }

  /** Undefined while that connection offers no tree. */
  static async open(pid: number, peer: Peer, bus: Connection): Promise<App | undefined> {
    const calls = [Application.toolkit, Application.version, Application.address] as const;
    const [name, version, address] = await peer.ask(bus, ROOT_PATH, calls);
    if (name === undefined) return undefined;
    const app = new App(pid, identifyToolkit(name, version ?? '', Boolean(address)), peer, bus, address);
    app.reader = (await app.openSocket()) ?? bus;
    return app;
  }

  get name(): string {
    return this.peer.name;
  }

  /** The same app, for the windows that GTK 3 draws in it, such as a browser's file chooser. */
  get asGtk(): App {
    this.guest ??= new App(this.pid, GTK3, this.peer, this.bus, this.address, this.listeners, this.sockets);
    this.guest.reader = this.reader;
    return this.guest;
  }

  /** Takes one of its events. */
  hear(event: Message): void {
    const frame = this.toolkit.unlistedDialogs && frameIn(event);
    if (frame) this.announced = [frame, ...this.announced.filter((path) => path !== frame)].slice(0, MAX_ANNOUNCED);
    for (const listener of this.listeners) listener(event);
  }

  ask<const Calls extends readonly Call[]>(path: string, calls: Calls): Promise<Answers<Calls>> {
    return this.peer.ask(this.reader.lost ? this.bus : this.reader, path, calls);
  }

  async get<T>(path: string, call: Call<T>): Promise<T | undefined> {
    return (await this.ask(path, [call]))[0];
  }

  /** Resolves once every event that the app has sent so far has been delivered: they share the bus, in order. */
  async catchUp(): Promise<void> {
    await this.peer.ask(this.bus, ROOT_PATH, [Accessible.role]);
  }

  /**
   * Sends a call that changes something, and says whether the app took it. A handler that opens a modal dialog
   * may never answer, and blocks its socket until the dialog closes: so commands have a socket of their own.
   */
  async command(path: string, call: Call, signal: AbortSignal): Promise<boolean> {
    if (!this.commander?.idle || this.commander.lost) this.commander = await this.openSocket();
    signal.throwIfAborted();
    const connection = this.commander ?? this.bus;
    const answer = this.peer.ask(connection, path, [call]).then(([done]) => done !== undefined && done !== false);
    // ATK answers before it runs the handler, so only a second call shows whether the socket is free again.
    if (this.commander) this.commander.send(this.name, ROOT_PATH, [Accessible.role], unheeded());
    let timer: NodeJS.Timeout | undefined;
    const inDialog = new Promise((resolve) => (timer = setTimeout(resolve, COMMAND_PATIENCE_MS)))
      .then(() => this.ask(ROOT_PATH, [Accessible.role]))
      .then(() => this.ask(ROOT_PATH, [Accessible.role]))
      .then(() => true);
    try {
      return await Promise.race([answer, inDialog]);
    } catch (error) {
      // An app that quits in answer to a command has taken it.
      if (error instanceof DesktopError && error.code === 'stale') return true;
      throw new DesktopError('unknown_outcome', `${(error as Error).message} It may still carry out the action.`);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    for (const socket of this.sockets) socket.close();
  }

  /** A sandboxed app's socket is out of reach, and the bus serves instead. */
  private async openSocket(): Promise<Connection | undefined> {
    if (!this.address) return undefined;
    for (const socket of this.sockets) if (socket !== this.reader && socket.idle) socket.close();
    let socket: Connection | undefined;
    try {
      const opened = (socket = new Connection(this.address));
      this.sockets.add(opened);
      opened.onClose = () => this.sockets.delete(opened);
      await this.peer.ask(opened, ROOT_PATH, [Accessible.role]);
      return opened;
    } catch (error) {
      socket?.close();
      if (error instanceof DesktopError && error.code === 'app_hung') throw error;
      return undefined;
    }
  }
}

/** For calls whose answers nobody waits for. */
function unheeded(): Batch {
  return { answers: [], missing: 1, progress: () => undefined, fail: () => undefined };
}
