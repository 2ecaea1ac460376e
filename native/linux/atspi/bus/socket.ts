import { closeSync } from 'node:fs';
import { createConnection, Socket } from 'node:net';
import koffi from 'koffi';

const AF_UNIX = 1;
const SOCK_STREAM = 1;
const SOCK_CLOEXEC = 0x80000;
const SOCK_NONBLOCK = 0x800;

/** Opens the first Unix socket that a D-Bus address names. Other transports would leave this machine. */
export function dial(address: string): Socket {
  for (const entry of address.split(';')) {
    const [, kind, name] = /^unix:(?:.*,)?(path|abstract)=([^,]+)/.exec(entry) ?? [];
    if (name === undefined) continue;
    return kind === 'path' ? createConnection(decodeURIComponent(name)) : dialAbstract(decodeURIComponent(name));
  }
  throw new Error(`${JSON.stringify(address)} names no Unix socket`);
}

/** Node 20 pads an abstract name with zeros, which makes it another name. */
function dialAbstract(name: string): Socket {
  const libc = koffi.load('libc.so.6');
  const open = libc.func('int socket(int, int, int)') as (domain: number, type: number, protocol: number) => number;
  const connect = libc.func('int connect(int, void *, int)') as (fd: number, address: Buffer, size: number) => number;
  const address = Buffer.concat([Buffer.from(Uint16Array.of(AF_UNIX).buffer), Buffer.from(`\0${name}`)]);
  const fd = open(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (fd >= 0 && connect(fd, address, address.length) === 0) return new Socket({ fd, readable: true, writable: true });
  if (fd >= 0) closeSync(fd);
  throw new Error(`nothing listens on the abstract socket ${name}`);
}
