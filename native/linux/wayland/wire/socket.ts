// Node's sockets cannot carry file descriptors, which Wayland passes buffers, keymaps and pipes by.
import { closeSync } from 'node:fs';
import koffi from 'koffi';

const AF_UNIX = 1;
const SOCK_STREAM = 1;
const CLOEXEC = 0x80000;
const SOL_SOCKET = 1;
const SCM_RIGHTS = 1;
const SO_PEERCRED = 17;
const MSG = { dontWait: 0x40, noSignal: 0x4000, cloexec: 0x4000_0000 };
const MFD_CLOEXEC = 1;
const POLLIN = 1;
const SHUT_RDWR = 2;
const FOREVER = -1;
const CONTROL_HEADER_BYTES = 16;
const CONTROL_BYTES = 256;
const INPUT_BYTES = 65_536;

const libc = koffi.load('libc.so.6');
const vector = koffi.struct({ base: 'void *', length: 'size_t' });
// prettier-ignore
const header = koffi.struct({
  name: 'void *', nameLength: 'uint32_t', vector: koffi.pointer(vector), vectors: 'size_t',
  control: 'void *', controlLength: 'size_t', flags: 'int',
});
type Transfer = (fd: number, message: object, flags: number) => number;
const sendmsg = libc.func('sendmsg', 'long', ['int', koffi.pointer(header), 'int']) as Transfer;
const recvmsg = libc.func('recvmsg', 'long', ['int', koffi.pointer(header), 'int']) as Transfer;
const socket = libc.func('int socket(int, int, int)') as (domain: number, type: number, protocol: number) => number;
const connect = libc.func('int connect(int, void *, int)') as (fd: number, address: Buffer, size: number) => number;
const shutdown = libc.func('int shutdown(int, int)') as (fd: number, how: number) => number;
const getsockopt = libc.func('int getsockopt(int, int, int, void *, void *)');
const pipe2 = libc.func('int pipe2(void *, int)') as (ends: Int32Array, flags: number) => number;
const memfdCreate = libc.func('int memfd_create(const char *, uint32_t)') as (name: string, flags: number) => number;
const poll = libc.func('int poll(void *, unsigned long, int)');

export const memoryFile = (): number => memfdCreate('deskhand', MFD_CLOEXEC);

export function pipe(): { read: number; write: number } {
  const ends = new Int32Array(2);
  if (pipe2(ends, CLOEXEC) !== 0) throw new Error('No pipe could be made.');
  return { read: ends[0]!, write: ends[1]! };
}

function messageOf(data: Buffer, control: Buffer): object {
  const body = { vector: { base: data, length: data.length }, vectors: 1 };
  return { name: null, nameLength: 0, ...body, control, controlLength: control.length, flags: 0 };
}

export class DescriptorSocket {
  private readonly fd = socket(AF_UNIX, SOCK_STREAM | CLOEXEC, 0);
  private readonly input = Buffer.alloc(INPUT_BYTES);
  private readonly watched = Int32Array.of(this.fd, POLLIN);
  private closed = false;

  constructor(
    path: string,
    private readonly onData: (data: Buffer, descriptors: number[]) => void,
    private readonly onEnd: () => void,
  ) {
    const address = Buffer.concat([Buffer.from(Uint16Array.of(AF_UNIX).buffer), Buffer.from(`${path}\0`)]);
    if (connect(this.fd, address, address.length) !== 0) {
      closeSync(this.fd);
      throw new Error(`nothing that this user may reach listens on ${path}`);
    }
    // A process cannot end while one of its threads waits in poll.
    process.once('exit', this.close);
    this.wait();
  }

  send(data: Buffer, descriptor?: number): void {
    const rights = [CONTROL_HEADER_BYTES + 4, 0, SOL_SOCKET, SCM_RIGHTS, descriptor ?? 0, 0];
    const control = Buffer.from(Int32Array.from(descriptor === undefined ? [] : rights).buffer);
    if (!this.closed && sendmsg(this.fd, messageOf(data, control), MSG.noSignal) !== data.length) this.end();
  }

  peerPid(): number {
    const credentials = new Int32Array(3);
    getsockopt(this.fd, SOL_SOCKET, SO_PEERCRED, credentials, Uint32Array.of(credentials.byteLength));
    return credentials[0]!;
  }

  readonly close = (): void => {
    if (!this.closed) shutdown(this.fd, SHUT_RDWR);
    this.closed = true;
    process.off('exit', this.close);
  };

  private wait(): void {
    poll.async(this.watched, 1, FOREVER, () => {
      this.drain();
      if (this.closed) closeSync(this.fd);
      else this.wait();
    });
  }

  private drain(): void {
    while (!this.closed) {
      const control = Buffer.alloc(CONTROL_BYTES);
      const length = recvmsg(this.fd, messageOf(this.input, control), MSG.dontWait | MSG.cloexec);
      if (length < 0) return;
      if (length === 0) return this.end();
      const descriptors: number[] = [];
      for (let at = CONTROL_HEADER_BYTES; at < control.readUInt32LE(0); at += 4)
        descriptors.push(control.readInt32LE(at));
      this.onData(this.input.subarray(0, length), descriptors);
    }
  }

  private end(): void {
    this.close();
    this.onEnd();
  }
}
