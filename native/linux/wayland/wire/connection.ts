import { DesktopError } from '../../../contract/errors.js';
import { Display, DISPLAY_ID, Registry } from './protocol.js';
import { DescriptorSocket } from './socket.js';

const HEADER_BYTES = 8;
const ANSWER_MS = 5000;

/** Reads an event's arguments in their order. */
export interface Arguments {
  word(): number;
  text(): string;
  descriptor(): number;
}
export type Listener = (event: number, args: Arguments) => void;
export interface Global {
  name: string;
  version: number;
}

const padded = (bytes: number): number => (bytes + 3) & ~3;

function encode(value: number | string): Buffer {
  if (typeof value === 'number') return Buffer.from(Uint32Array.of(value).buffer);
  const length = Buffer.byteLength(value) + 1;
  return Buffer.concat([encode(length), Buffer.from(value)], 4 + padded(length));
}

/** A Wayland client that shows nothing. */
export class Connection {
  /** By the number that the compositor gives each. */
  readonly globals = new Map<number, Global>();
  private readonly socket: DescriptorSocket;
  private readonly listeners = new Map<number, Listener>();
  private readonly freeIds: number[] = [];
  private readonly descriptors: number[] = [];
  private readonly registry: number;
  private lastId = DISPLAY_ID;
  private input = Buffer.alloc(0);

  constructor(path: string, fail: (reason: string) => void) {
    this.socket = new DescriptorSocket(
      path,
      (data, descriptors) => this.receive(data, descriptors),
      () => fail('The Wayland compositor has closed the connection.'),
    );
    this.listen(DISPLAY_ID, (event, args) => {
      const id = args.word();
      if (event === Display.on.error) return fail(`The compositor refused a request (${args.word()}): ${args.text()}`);
      this.listeners.delete(id);
      this.freeIds.push(id);
    });
    this.registry = this.newId((event, args) => {
      if (event === Registry.on.global) this.globals.set(args.word(), { name: args.text(), version: args.word() });
      else this.globals.delete(args.word());
    });
    this.send(DISPLAY_ID, Display.getRegistry, [this.registry]);
  }

  /** The id for an object that the next request creates. */
  newId(listener?: Listener): number {
    const id = this.freeIds.pop() ?? ++this.lastId;
    if (listener) this.listen(id, listener);
    return id;
  }

  listen(id: number, listener: Listener): void {
    this.listeners.set(id, listener);
  }

  send(id: number, request: number, values: (number | string)[] = [], descriptor?: number): void {
    const body = Buffer.concat(values.map(encode));
    const head = [id, ((HEADER_BYTES + body.length) << 16) | request].map(encode);
    this.socket.send(Buffer.concat([...head, body]), descriptor);
  }

  /** The numbers of the globals of this kind. */
  offered({ name, version }: Global): number[] {
    return [...this.globals].flatMap(([key, each]) => (each.name === name && each.version >= version ? key : []));
  }

  bind(global: Global, key = this.offered(global)[0], listener?: Listener): number {
    if (key === undefined) throw new DesktopError('unsupported', `The compositor does not offer ${global.name}.`);
    const id = this.newId(listener);
    this.send(this.registry, Registry.bind, [key, global.name, global.version, id]);
    return id;
  }

  /** Resolves once the compositor has handled every request so far, and its events have been heard. */
  sync(): Promise<void> {
    return answered(new Promise((done) => this.send(DISPLAY_ID, Display.sync, [this.newId(() => done())])));
  }

  serverPid(): number {
    return this.socket.peerPid();
  }

  close(): void {
    this.socket.close();
  }

  private receive(data: Buffer, descriptors: number[]): void {
    this.descriptors.push(...descriptors);
    this.input = Buffer.concat([this.input, data]);
    while (this.input.length >= HEADER_BYTES && this.input.length >= this.input.readUInt16LE(6)) {
      const message = this.input.subarray(0, this.input.readUInt16LE(6));
      this.input = this.input.subarray(message.length);
      let at = HEADER_BYTES;
      const word = (): number => message.readUInt32LE((at += 4) - 4);
      const text = (): string => {
        const [length, start] = [word(), at];
        at += padded(length);
        return message.toString('utf8', start, start + length - 1);
      };
      const descriptor = (): number => this.descriptors.shift()!;
      this.listeners.get(message.readUInt32LE(0))?.(message.readUInt16LE(4), { word, text, descriptor });
    }
  }
}

/** Gives up on a compositor that has stopped. */
export function answered<T>(answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new DesktopError('timeout', 'The Wayland compositor does not answer.'));
    const timer = setTimeout(giveUp, ANSWER_MS);
    void answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
