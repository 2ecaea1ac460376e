/** What an MCP client can be asked to do in return, where it has declared that it can. */
export interface ClientPowers {
  /** Puts a yes-or-no question to the client's user, by elicitation. */
  confirm?(question: string, signal: AbortSignal): Promise<boolean>;
  /** Has the client's model answer a question about an image, by sampling. */
  sample?(question: string, png: Uint8Array, signal: AbortSignal): Promise<string>;
}

/** An MCP session or, without one, a caller's name. Modules keep their share of its state in a `PerClient`. */
export class Client {
  readonly since = Date.now();
  lastCall = Date.now();
  /** Its process, where that can be found. Windows of that process's ancestors host the client. */
  process: () => Promise<number | undefined> = () => Promise.resolve(undefined);
  /** What its relative paths count from. */
  directory = '.';
  private readonly presence = new AbortController();
  private readonly cleanups: (() => void | Promise<void>)[] = [];

  constructor(
    readonly id: string,
    /** Self-declared: a rule may restrict by it and never permit by it. */
    readonly name: string,
  ) {}

  /** Aborted when it leaves. */
  get signal(): AbortSignal {
    return this.presence.signal;
  }

  onLeave(cleanup: () => void | Promise<void>): void {
    this.cleanups.push(cleanup);
  }

  async leave(): Promise<void> {
    this.presence.abort();
    await Promise.allSettled(this.cleanups.splice(0).map(async (cleanup) => cleanup()));
  }
}

/** A value for each client, made on first use and dropped with the client. */
export class PerClient<T> {
  private readonly values = new WeakMap<Client, T>();

  constructor(private readonly create: (client: Client) => T) {}

  of(client: Client): T {
    if (!this.values.has(client)) this.values.set(client, this.create(client));
    return this.values.get(client) as T;
  }
}
