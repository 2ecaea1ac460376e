import koffi from 'koffi';
import { DesktopError } from '../../../contract/errors.js';

export type Pointer = bigint;

function load(): { xcb: ReturnType<typeof koffi.load>; libc: ReturnType<typeof koffi.load> } {
  try {
    return { xcb: koffi.load('libxcb.so.1'), libc: koffi.load(null) };
  } catch {
    throw new DesktopError('unsupported', 'The X11 library libxcb is missing. Run: sudo apt-get install libxcb1');
  }
}

const libraries = load();

/** Only the transport is xcb's. Requests are laid out in protocol.ts, so no extension needs a library of its own. */
export const xcb = {
  connect: libraries.xcb.func('void *xcb_connect(const char *, void *)') as (name: string, screen: Buffer) => Pointer,
  disconnect: libraries.xcb.func('void xcb_disconnect(void *)') as (c: Pointer) => void,
  hasError: libraries.xcb.func('int xcb_connection_has_error(void *)') as (c: Pointer) => number,
  descriptor: libraries.xcb.func('int xcb_get_file_descriptor(void *)') as (c: Pointer) => number,
  setup: libraries.xcb.func('void *xcb_get_setup(void *)') as (c: Pointer) => Pointer,
  generateId: libraries.xcb.func('uint32_t xcb_generate_id(void *)') as (c: Pointer) => number,
  flush: libraries.xcb.func('int xcb_flush(void *)') as (c: Pointer) => number,
  sendDescriptor: libraries.xcb.func('void xcb_send_fd(void *, int)') as (c: Pointer, fd: number) => void,
  pollForEvent: libraries.xcb.func('void *xcb_poll_for_event(void *)') as (c: Pointer) => Pointer | null,
  sendRequest: libraries.xcb.func('uint32_t xcb_send_request(void *, int, void *, void *)') as (
    c: Pointer,
    flags: number,
    vector: Buffer,
    request: Buffer,
  ) => number,
  waitForReply: libraries.xcb.func('void *xcb_wait_for_reply(void *, uint32_t, void *)') as (
    c: Pointer,
    sequence: number,
    error: null,
  ) => Pointer | null,
  requestCheck: libraries.xcb.func('void *xcb_request_check(void *, uint32_t)') as (
    c: Pointer,
    sequence: number,
  ) => Pointer | null,
};

export const libc = {
  free: libraries.libc.func('void free(void *)') as (memory: Pointer) => void,
  memcpy: libraries.libc.func('void memcpy(void *, void *, size_t)') as (
    to: Uint8Array,
    from: Pointer,
    bytes: number,
  ) => void,
  memfdCreate: libraries.libc.func('int memfd_create(const char *, uint32_t)') as (name: string, f: number) => number,
  ftruncate: libraries.libc.func('int ftruncate(int, long)') as (fd: number, bytes: number) => number,
  close: libraries.libc.func('int close(int)') as (fd: number) => number,
  mmap: libraries.libc.func('void *mmap(void *, size_t, int, int, int, long)') as (
    at: null,
    bytes: number,
    protection: number,
    flags: number,
    fd: number,
    offset: number,
  ) => Pointer,
  munmap: libraries.libc.func('int munmap(void *, size_t)') as (memory: Pointer, bytes: number) => number,
  getsockname: libraries.libc.func('int getsockname(int, void *, void *)') as (
    fd: number,
    address: Buffer,
    length: Uint32Array,
  ) => number,
};

export function copyOut(memory: Pointer, bytes: number): Buffer {
  const copy = Buffer.allocUnsafe(bytes);
  libc.memcpy(copy, memory, bytes);
  return copy;
}
