import koffi from 'koffi';
import { DesktopError } from '../../../contract/errors.js';
import { copyOut, libc, xcb } from './library.js';
import { Core } from './protocol.js';
import { connect, type Setup } from './setup.js';
import { decode, encode, PACKET_BYTES } from './wire.js';
import type { Argument, Decoded, EventType, Fields, Request } from './wire.js';

/** Waits for a reply, and must be called once. Undefined is an X error, which mostly means that a window is gone. */
export type Pending<T> = () => T | undefined;

interface Extension {
  major: number;
  firstEvent: number;
}

const MAX_REQUEST_BYTES = 0xffff * 4;
const SEND = { checked: 1, raw: 2 };
const SENT_BY_CLIENT = 0x80;
const IOVEC_BYTES = 16;
/** xcb writes to the two entries before the one that it is given. */
const SPARE_IOVECS = 2;
/** xcb_protocol_request_t: one iovec, then whether a reply follows. */
const DESCRIPTION = { bytes: 24, isVoidAt: 17 };

/** One connection to the X server. Requests are pipelined, and events are dispatched as its socket wakes. */
export class Connection {
  readonly setup: Setup;
  readonly root: number;
  private readonly request = Buffer.alloc(MAX_REQUEST_BYTES);
  private readonly requestAddress = koffi.address(this.request);
  private readonly vector = Buffer.alloc(IOVEC_BYTES * (SPARE_IOVECS + 1)).subarray(IOVEC_BYTES * SPARE_IOVECS);
  private readonly description = Buffer.alloc(DESCRIPTION.bytes);
  private readonly extensions = new Map<string, Extension | undefined>();
  private readonly atoms = new Map<string, number>();
  private readonly atomNames = new Map<number, string>();
  private readonly listeners = new Map<number, Set<(bytes: Buffer) => void>>();
  private readonly sleepers = new Set<() => void>();
  private readonly watch: ReturnType<typeof koffi.node.poll>;
  private eventCount = 0;
  private drainIsDue = false;
  private ended: DesktopError | undefined;

  constructor(
    private readonly display: string | undefined,
    private readonly onLost: (reason: string) => void,
  ) {
    this.setup = connect(display);
    this.root = this.setup.root;
    this.description.writeBigUInt64LE(1n);
    this.watch = koffi.node.poll(xcb.descriptor(this.setup.pointer), { readable: true }, () => this.drain());
    this.watch.unref();
  }

  newId(): number {
    this.assertOpen();
    return xcb.generateId(this.setup.pointer);
  }

  sameClient(a: number, b: number): boolean {
    return ((a ^ b) & ~this.setup.resourceMask) === 0;
  }

  /** Whether the server has the extension that this request or event belongs to. */
  supports({ extension }: { extension: string | undefined }): boolean {
    return extension === undefined || this.extension(extension) !== undefined;
  }

  /** Tells an extension the version that we speak, without which it may refuse us. False when the server lacks it. */
  enable(queryVersion: Request<Fields>, version: readonly number[]): boolean {
    return this.supports(queryVersion) && this.call(queryVersion, ...version) !== undefined;
  }

  /** Queues a request whose failure does not matter. */
  send(request: Request, ...args: Argument[]): void {
    this.write(request, args, 0);
  }

  /** Sends a request that has no reply, and tells whether the server accepted it. */
  attempt(request: Request, ...args: Argument[]): boolean {
    const error = xcb.requestCheck(this.setup.pointer, this.write(request, args, SEND.checked));
    if (error) libc.free(error);
    this.assertOpen();
    return !error;
  }

  ask<F extends Fields>(request: Request<F>, ...args: Argument[]): Pending<Decoded<F>> {
    const sequence = this.write(request, args, SEND.checked);
    return () => {
      const reply = xcb.waitForReply(this.setup.pointer, sequence, null);
      if (!reply) return void this.assertOpen();
      const bytes = copyOut(reply, PACKET_BYTES + 4 * koffi.decode.uint32(reply + 4n));
      libc.free(reply);
      return decode(request.reply, bytes);
    };
  }

  call<F extends Fields>(request: Request<F>, ...args: Argument[]): Decoded<F> | undefined {
    return this.ask(request, ...args)();
  }

  /** Passes a file descriptor with the next request, and closes it. */
  attach(descriptor: number): void {
    xcb.sendDescriptor(this.setup.pointer, descriptor);
  }

  /** Returns once the server has handled every request, and every event from before then has been dispatched. */
  sync(): void {
    this.call(Core.GetInputFocus);
    this.drain();
  }

  atom(name: string): number {
    let atom = this.atoms.get(name);
    if (atom === undefined) {
      atom = this.call(Core.InternAtom, name.length, Buffer.from(name, 'latin1'))!.atom;
      this.atoms.set(name, atom);
    }
    return atom;
  }

  atomName(atom: number): string {
    let name = this.atomNames.get(atom);
    if (name === undefined) {
      name = this.call(Core.GetAtomName, atom)?.name;
      if (name !== undefined) this.atomNames.set(atom, name);
    }
    return name ?? '';
  }

  /** Returns what stops the listening. */
  on<F extends Fields>(type: EventType<F>, listener: (event: Decoded<F>) => void): () => void {
    const code = type.code + (type.extension === undefined ? 0 : this.required(type.extension).firstEvent);
    const listeners = this.listeners.get(code) ?? new Set();
    const decoding = (bytes: Buffer): void => listener(decode(type.fields, bytes));
    this.listeners.set(code, listeners.add(decoding));
    return () => listeners.delete(decoding);
  }

  /** Tests the condition now and after each batch of events. Resolves with whether it held in time. */
  async until(condition: () => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const end = performance.now() + timeoutMs;
    for (;;) {
      this.assertOpen();
      const seen = this.eventCount;
      if (condition()) return true;
      signal?.throwIfAborted();
      const remainingMs = end - performance.now();
      if (remainingMs <= 0) return false;
      // The condition may itself have dispatched events after it looked.
      await this.sleep(this.eventCount === seen ? remainingMs : 0, signal);
    }
  }

  /** Sends what is queued, and dispatches the events that have arrived. */
  drain(): void {
    if (this.ended) return;
    const seen = this.eventCount;
    try {
      xcb.flush(this.setup.pointer);
      for (let event; !this.ended && (event = xcb.pollForEvent(this.setup.pointer));) {
        const bytes = copyOut(event, PACKET_BYTES);
        libc.free(event);
        this.eventCount++;
        this.listeners.get(bytes[0]! & ~SENT_BY_CLIENT)?.forEach((listener) => listener(bytes));
      }
      this.assertOpen();
    } catch (error) {
      // The loss has been reported, and the next request throws it.
      if (error !== this.ended) throw error;
    }
    if (this.eventCount !== seen) this.wake();
  }

  close(): void {
    if (this.ended) return;
    this.call(Core.GetInputFocus);
    this.end('The connection to the X server is closed.');
    xcb.disconnect(this.setup.pointer);
  }

  private write(request: Request<Fields | undefined>, args: Argument[], flags: number): number {
    if (this.ended) throw this.ended;
    const major = request.extension === undefined ? undefined : this.required(request.extension).major;
    const length = encode(this.request, request, major, args);
    this.vector.writeBigUInt64LE(this.requestAddress, 0);
    this.vector.writeBigUInt64LE(BigInt(length), 8);
    this.description[DESCRIPTION.isVoidAt] = request.reply ? 0 : 1;
    this.drainSoon();
    return xcb.sendRequest(this.setup.pointer, flags | SEND.raw, this.vector, this.description);
  }

  /** Waiting for a reply moves events from the socket to xcb's queue, where they would wake nobody. */
  private drainSoon(): void {
    if (this.drainIsDue) return;
    this.drainIsDue = true;
    setImmediate(() => {
      this.drainIsDue = false;
      this.drain();
    });
  }

  private sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = Number.isFinite(ms) ? setTimeout(wake, ms) : undefined;
      signal?.addEventListener('abort', wake);
      this.sleepers.add(wake);
    });
  }

  private wake(): void {
    for (const wake of this.sleepers) wake();
  }

  private extension(name: string): Extension | undefined {
    if (!this.extensions.has(name)) {
      const found = this.call(Core.QueryExtension, name.length, Buffer.from(name));
      this.extensions.set(name, found?.present ? found : undefined);
    }
    return this.extensions.get(name);
  }

  private required(name: string): Extension {
    const extension = this.extension(name);
    if (!extension) throw new DesktopError('unsupported', `The X server lacks the ${name} extension.`);
    return extension;
  }

  private assertOpen(): void {
    if (!this.ended && xcb.hasError(this.setup.pointer)) {
      const reason = `The X server of display ${this.display} has ended or dropped the connection.`;
      this.end(reason);
      this.onLost(reason);
    }
    if (this.ended) throw this.ended;
  }

  private end(reason: string): void {
    this.ended = new DesktopError('unsupported', reason);
    this.watch.close();
    this.wake();
  }
}
