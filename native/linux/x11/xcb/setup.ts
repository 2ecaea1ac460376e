import koffi from 'koffi';
import { existsSync } from 'node:fs';
import { DesktopError } from '../../../contract/errors.js';
import { copyOut, libc, xcb, type Pointer } from './library.js';
import { decode, padded, records, u16, u32, u8 } from './wire.js';

export interface Setup {
  pointer: Pointer;
  root: number;
  screen: number;
  depth: number;
  /** The bits of an id that differ among one client's resources. */
  resourceMask: number;
  /** Whether the socket can carry a file descriptor. Trying on one that cannot breaks the connection. */
  local: boolean;
}

const SETUP = { resourceMask: u32(16), vendorLength: u16(24), screens: u8(28), formats: u8(29) };
const SETUP_BYTES = 40;
const FORMAT_BYTES = 8;
const SCREEN = { root: u32(0), depth: u8(38) };
const AF_UNIX = 1;
const CONNECTION_ERROR = { badName: 5, badScreen: 6 };

export const WAYLAND_ADVICE =
  'This display is Xwayland, which shows only some of the windows of a Wayland session. ' +
  'Set WAYLAND_DISPLAY, or give Deskhand a desktop of its own with --virtual.';

function screenSize(bytes: Buffer): number {
  let size = 40;
  for (let depths = u8(39)(bytes); depths > 0; depths--) size += 8 + 24 * u16(size + 2)(bytes);
  return size;
}

/** Connects to the display, or says why that failed. */
export function connect(display: string | undefined): Setup {
  if (!display) {
    const advice = 'DISPLAY is not set. Start Deskhand in an X11 session, or give it a desktop with --virtual.';
    throw new DesktopError('unsupported', advice);
  }
  const screenOut = Buffer.alloc(4);
  const pointer = xcb.connect(display, screenOut);
  const error = xcb.hasError(pointer);
  if (error) {
    xcb.disconnect(pointer);
    const reason = cause(display, error);
    throw new DesktopError('unsupported', `Cannot open the X display ${JSON.stringify(display)}: ${reason}`);
  }

  const memory = xcb.setup(pointer);
  const bytes = copyOut(memory, 8 + 4 * koffi.decode.uint16(memory + 6n));
  const { resourceMask, vendorLength, screens, formats } = decode(SETUP, bytes);
  const screen = screenOut.readInt32LE();
  const list = bytes.subarray(SETUP_BYTES + padded(vendorLength) + formats * FORMAT_BYTES);
  const family = Buffer.alloc(2);
  libc.getsockname(xcb.descriptor(pointer), family, Uint32Array.of(family.length));
  const local = family.readUInt16LE() === AF_UNIX;
  return { pointer, screen, resourceMask, local, ...decode(SCREEN, records(list, screens, screenSize)[screen]!) };
}

function cause(display: string, error: number): string {
  if (error === CONNECTION_ERROR.badName) return 'DISPLAY should look like ":0".';
  if (error === CONNECTION_ERROR.badScreen) return 'it has no such screen.';
  const number = /^:(\d+)/.exec(display)?.[1];
  return number !== undefined && !existsSync(`/tmp/.X11-unix/X${number}`)
    ? 'no X server is running there.'
    : 'its X server has ended, or refuses this user (check XAUTHORITY).';
}
