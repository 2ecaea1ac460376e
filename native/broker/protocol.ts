import type { BackendOptions } from '../contract/backend.js';
import type { DesktopErrorCode } from '../contract/errors.js';

export type BrokerRole = 'display' | 'accessibility';

export type ToBroker =
  | { type: 'open'; role: BrokerRole; options: BackendOptions; remembered: unknown }
  | { type: 'call'; id: number; method: string; args: unknown[] }
  | { type: 'cancel'; id: number }
  | { type: 'ping' };

export type FromBroker =
  | { type: 'ready' }
  | { type: 'result'; id: number; value: unknown }
  /** Without a code, the back end did not foresee it. */
  | { type: 'error'; id: number; code?: DesktopErrorCode; message: string }
  | { type: 'remember'; state: unknown }
  | { type: 'fail'; reason: string }
  | { type: 'pong' };

/** The service's end of one broker process. */
export interface BrokerChannel {
  pid: number | undefined;
  send(message: ToBroker): void;
  /** Asks the broker to put things right and exit. */
  disconnect(): void;
  kill(): void;
}

export interface ChannelListener {
  message(message: FromBroker): void;
  /** Called once, with how it ended. */
  exit(how: string): void;
}

export type StartBroker = (listener: ChannelListener) => BrokerChannel;
