import type { Duplex } from 'node:stream';
import { frameMessages, type FromKeeper, type Log, type ToKeeper } from './keeper-protocol.js';
import type { Channel, StartChild } from '../rpc/protocol.js';

const CLOSE_GRACE_MS = 3000;

/**
 * Starts, relays and ends brokers for the service at the other end of the pipe, which lacks the rights to.
 * So one consent covers both brokers and their replacements. Resolves once the pipe has closed and they have ended.
 */
export function keepBrokers(pipe: Duplex, elevated: boolean, starter: (log: Log) => StartChild): Promise<void> {
  return new Promise((resolve) => {
    const brokers = new Map<number, Channel>();
    const start = starter((line) => send({ type: 'log', line }));
    const finish = (): void => {
      if (pipe.destroyed && brokers.size === 0) resolve();
    };
    const open = (id: number): void => {
      const broker = start({
        message: (message) => send({ type: 'message', id, message }),
        exit(how) {
          brokers.delete(id);
          send({ type: 'exit', id, how });
          finish();
        },
      });
      brokers.set(id, broker);
      send({ type: 'started', id, pid: broker.pid });
    };
    const send = frameMessages<ToKeeper, FromKeeper>(pipe, (request) => {
      if (request.type === 'start') open(request.id);
      else if (request.type === 'send') brokers.get(request.id)?.send(request.message);
      else if (request.type === 'kill') brokers.get(request.id)?.kill();
      else brokers.get(request.id)?.disconnect();
    });
    pipe.on('close', () => {
      brokers.forEach((broker) => broker.disconnect());
      setTimeout(() => brokers.forEach((broker) => broker.kill()), CLOSE_GRACE_MS).unref();
      finish();
    });
    send({ type: 'hello', pid: process.pid, elevated });
  });
}
