import koffi from 'koffi';
import { DesktopError } from '../../../contract/errors.js';

export type Pointer = bigint;

/** Returns what declares one of the library's functions by its C prototype. */
function load(name: string | null): <Signature>(prototype: string) => Signature {
  try {
    const library = koffi.load(name);
    return (prototype) => library.func(prototype) as never;
  } catch {
    throw new DesktopError('unsupported', 'The X11 library libxcb is missing. Run: sudo apt-get install libxcb1');
  }
}

const fromXcb = load('libxcb.so.1');
const fromLibc = load(null);

/** Only the transport is xcb's. Requests are laid out in protocol.ts, so no extension needs a library of its own. */
export const xcb = {
  connect: fromXcb<(name: string, screen: Buffer) => Pointer>('void *xcb_connect(const char *, void *)'),
  disconnect: fromXcb<(c: Pointer) => void>('void xcb_disconnect(void *)'),
  hasError: fromXcb<(c: Pointer) => number>('int xcb_connection_has_error(void *)'),
  descriptor: fromXcb<(c: Pointer) => number>('int xcb_get_file_descriptor(void *)'),
  setup: fromXcb<(c: Pointer) => Pointer>('void *xcb_get_setup(void *)'),
  generateId: fromXcb<(c: Pointer) => number>('uint32_t xcb_generate_id(void *)'),
  flush: fromXcb<(c: Pointer) => number>('int xcb_flush(void *)'),
  sendDescriptor: fromXcb<(c: Pointer, fd: number) => void>('void xcb_send_fd(void *, int)'),
  pollForEvent: fromXcb<(c: Pointer) => Pointer | null>('void *xcb_poll_for_event(void *)'),
  sendRequest: fromXcb<(c: Pointer, flags: number, vector: Buffer, request: Buffer) => number>(
    'uint32_t xcb_send_request(void *, int, void *, void *)',
  ),
  waitForReply: fromXcb<(c: Pointer, sequence: number, error: null) => Pointer | null>(
    'void *xcb_wait_for_reply(void *, uint32_t, void *)',
  ),
  requestCheck: fromXcb<(c: Pointer, sequence: number) => Pointer | null>('void *xcb_request_check(void *, uint32_t)'),
};

export const libc = {
  free: fromLibc<(memory: Pointer) => void>('void free(void *)'),
  memcpy: fromLibc<(to: Uint8Array, from: Pointer, bytes: number) => void>('void memcpy(void *, void *, size_t)'),
  memfdCreate: fromLibc<(name: string, f: number) => number>('int memfd_create(const char *, uint32_t)'),
  ftruncate: fromLibc<(fd: number, bytes: number) => number>('int ftruncate(int, long)'),
  close: fromLibc<(fd: number) => number>('int close(int)'),
  mmap: fromLibc<(at: null, bytes: number, protection: number, flags: number, fd: number, offset: number) => Pointer>(
    'void *mmap(void *, size_t, int, int, int, long)',
  ),
  munmap: fromLibc<(memory: Pointer, bytes: number) => number>('int munmap(void *, size_t)'),
  getsockname: fromLibc<(fd: number, address: Buffer, length: Uint32Array) => number>(
    'int getsockname(int, void *, void *)',
  ),
};

export function copyOut(memory: Pointer, bytes: number): Buffer {
  const copy = Buffer.allocUnsafe(bytes);
  libc.memcpy(copy, memory, bytes);
  return copy;
}
