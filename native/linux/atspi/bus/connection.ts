import type { Socket } from 'node:net';
import { dial } from './socket.js';
import { type Call, decode, encode, encodedLength, MESSAGE, type Message, messageLength, valuesOf } from './wire.js';

const OUTPUT_BYTES = 32 * 1024;
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const LAST_SERIAL = 0xffffffff;

/** Errors that speak of the peer, not of one object or method. */
const PEER_GONE = /\.(ServiceUnknown|NameHasNoOwner|NoReply|Disconnected)$/;

export class ConnectionLost extends Error {}

/** A call's answer, which is undefined where the peer sent an error: a missing interface, a dead object. */
export type Answers<Calls extends readonly Call[]> = {
  -readonly [K in keyof Calls]: Calls[K] extends Call<infer T> ? T | undefined : never;
};

/** Calls that are answered together. */
export interface Batch {
  answers: unknown[];
  missing: number;
  /** Runs for each answer, complete or not. */
  progress(): void;
  fail(error: Error): void;
}

/** One D-Bus socket, to a bus or straight to an app. Calls made in one turn leave in one write. */
export class Connection {
  onSignal: (signal: Message) => void = () => undefined;
  onClose: () => void = () => undefined;
  lost: ConnectionLost | undefined;

  private readonly socket: Socket;
  private readonly waiting = new Map<number, { batch: Batch; index: number }>();
  private serial = 0;
  private output = Buffer.alloc(OUTPUT_BYTES);
  private written = 0;
  private flushed = 0;
  private input: Buffer[] = [];
  private received = 0;
  private needed = 1;
  private authenticated = false;

  constructor(address: string) {
    this.socket = dial(address);
    this.socket.on('data', (chunk: Buffer) => this.receive(chunk));
    this.socket.on('error', (error) => this.close(error.message));
    this.socket.on('close', () => this.close('the connection closed'));
    const user = Buffer.from(String(process.getuid?.())).toString('hex');
    this.socket.write(`\0AUTH EXTERNAL ${user}\r\nBEGIN\r\n`);
  }

  send(destination: string, path: string, calls: readonly Call[], batch: Batch): void {
    if (this.lost) return batch.fail(this.lost);
    for (let index = 0; index < calls.length; index++) {
      const call = calls[index]!;
      const length = encodedLength(destination, path, call);
      if (this.written + length > this.output.length) {
        this.flush();
        this.output = Buffer.alloc(Math.max(OUTPUT_BYTES, length));
        this.written = this.flushed = 0;
      }
      if (this.written === this.flushed) process.nextTick(() => this.flush());
      this.serial = (this.serial % LAST_SERIAL) + 1;
      encode(this.output, this.written, this.serial, destination, path, call);
      this.written += length;
      this.waiting.set(this.serial, { batch, index });
    }
  }

  /** Whether every call has had its answer. */
  get idle(): boolean {
    return this.waiting.size === 0;
  }

  close(reason = 'the connection was closed'): void {
    if (this.lost) return;
    this.lost = new ConnectionLost(reason);
    this.socket.destroy();
    for (const { batch } of this.waiting.values()) batch.fail(this.lost);
    this.waiting.clear();
    this.onClose();
  }

  private flush(): void {
    if (this.written > this.flushed && !this.lost) this.socket.write(this.output.subarray(this.flushed, this.written));
    this.flushed = this.written;
  }

  private receive(chunk: Buffer): void {
    this.input.push(chunk);
    this.received += chunk.length;
    if (this.received < this.needed) return;
    const data = this.input.length === 1 ? chunk : Buffer.concat(this.input);
    try {
      let at = this.authenticated ? 0 : this.readGreeting(data);
      while (this.authenticated && at + (this.needed = messageLength(data, at)) <= data.length) {
        this.deliver(decode(data, at));
        at += this.needed;
      }
      if (this.needed > MAX_MESSAGE_BYTES) throw new Error('a message is too long');
      this.input = at < data.length ? [data.subarray(at)] : [];
      this.received = data.length - at;
    } catch (error) {
      this.close((error as Error).message);
    }
  }

  private readGreeting(data: Buffer): number {
    const end = data.indexOf('\n');
    if (end < 0) return 0;
    if (data.toString('latin1', 0, 2) !== 'OK') throw new Error('this user may not connect');
    this.authenticated = true;
    return end + 1;
  }

  private deliver(message: Message): void {
    if (message.type === MESSAGE.signal) return this.onSignal(message);
    const entry = this.waiting.get(message.replySerial);
    if (!entry) return;
    if (message.type === MESSAGE.reply) {
      const values = valuesOf(message);
      entry.batch.answers[entry.index] = values.length === 1 ? values[0] : values;
    }
    this.waiting.delete(message.replySerial);
    if (message.errorName && PEER_GONE.test(message.errorName)) return entry.batch.fail(new ConnectionLost('it left'));
    entry.batch.missing--;
    entry.batch.progress();
  }
}
