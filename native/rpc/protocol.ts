// The one way to call a child process. Brokers and workers both speak it.

export type ToChild =
  { type: 'call'; id: number; method: string; args: unknown[] } | { type: 'cancel'; id: number } | { type: 'ping' };

export type FromChild =
  | { type: 'result'; id: number; value: unknown }
  | { type: 'progress'; id: number; report: unknown[] }
  /** Without a code, the child did not foresee it. */
  | { type: 'error'; id: number; code?: string; message: string }
  | { type: 'remember'; state: unknown }
  | { type: 'fail'; reason: string }
  | { type: 'pong' };

/** The service's end of one child process. */
export interface Channel {
  pid: number | undefined;
  send(message: ToChild): void;
  /** Asks the child to put things right and exit. */
  disconnect(): void;
  kill(): void;
}

export interface ChannelListener {
  message(message: FromChild): void;
  /** Called once, with how it ended. */
  exit(how: string): void;
}

export type StartChild = (listener: ChannelListener) => Channel;
