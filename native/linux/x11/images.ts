import type { PathStatus } from '../../contract/display.js';
import { area, type Rect } from '../../contract/geometry.js';
import { PIXEL_BYTES } from '../../frames/pixels.js';
import type { Connection } from './xcb/connection.js';
import { libc, type Pointer } from './xcb/library.js';
import { Core, Shm } from './xcb/protocol.js';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffff_ffff;
const MFD_CLOEXEC = 1;
const PROT_READ = 1;
const MAP_SHARED = 1;
const MAP_FAILED = 0xffff_ffff_ffff_ffffn;
const PROOF_AREA: Rect = { x: 0, y: 0, width: 1, height: 1 };

export function rootIsReadable(x: Connection): boolean {
  return x.call(Core.GetImage, Z_PIXMAP, x.root, 0, 0, 1, 1, ALL_PLANES) !== undefined;
}

/** Reads the pixels of windows and pixmaps, through memory shared with the server where it can. */
export class Images {
  private segment: { id: number; memory: Pointer; bytes: number } | undefined;
  private fallback: string | undefined;

  constructor(private readonly x: Connection) {
    if (!x.setup.local) this.fallback = 'the X server is reached over a network';
    else if (!x.supports(Shm.GetImage)) this.fallback = 'the X server lacks the MIT-SHM extension';
    else if (!this.sharedMatchesPlain()) this.fallback ??= 'shared memory gave other pixels than GetImage';
  }

  path(): PathStatus {
    const { fallback } = this;
    return fallback ? { name: 'capture', using: 'GetImage', fallback } : { name: 'capture', using: 'MIT-SHM' };
  }

  /** Fills the start of `into` with BGRA. False when the drawable is gone or does not hold that area. */
  read(drawable: number, rect: Rect, into: Uint8Array): boolean {
    const bytes = area(rect) * PIXEL_BYTES;
    const segment = this.fallback ? undefined : this.segmentOf(bytes);
    if (!segment) return this.readPlain(drawable, rect, into);
    const { x, y, width, height } = rect;
    if (!this.x.call(Shm.GetImage, drawable, x, y, width, height, ALL_PLANES, Z_PIXMAP, segment.id, 0)) return false;
    libc.memcpy(into, segment.memory, Math.min(bytes, into.length));
    return true;
  }

  close(): void {
    if (this.segment) libc.munmap(this.segment.memory, this.segment.bytes);
    this.segment = undefined;
  }

  private readPlain(drawable: number, { x, y, width, height }: Rect, into: Uint8Array): boolean {
    const reply = this.x.call(Core.GetImage, Z_PIXMAP, drawable, x, y, width, height, ALL_PLANES);
    reply?.pixels.copy(into);
    return reply !== undefined;
  }

  private sharedMatchesPlain(): boolean {
    const [shared, plain] = [Buffer.alloc(PIXEL_BYTES), Buffer.alloc(PIXEL_BYTES)];
    // Nothing may be drawn between the two.
    this.x.send(Core.GrabServer);
    const read = this.read(this.x.root, PROOF_AREA, shared) && this.readPlain(this.x.root, PROOF_AREA, plain);
    this.x.send(Core.UngrabServer);
    this.x.sync();
    return read && shared.equals(plain);
  }

  private segmentOf(bytes: number): Images['segment'] {
    if (this.segment && this.segment.bytes >= bytes) return this.segment;
    if (this.segment) this.x.send(Shm.Detach, this.segment.id);
    this.close();

    // A memory file, unlike a System V segment, reaches a server in another container and ends with its users.
    const descriptor = libc.memfdCreate('deskhand-capture', MFD_CLOEXEC);
    const sized = descriptor >= 0 && libc.ftruncate(descriptor, bytes) === 0;
    const memory = sized ? libc.mmap(null, bytes, PROT_READ, MAP_SHARED, descriptor, 0) : MAP_FAILED;
    if (memory === MAP_FAILED) {
      libc.close(descriptor);
      this.fallback = 'no memory could be shared';
      return undefined;
    }
    this.segment = { id: this.x.newId(), memory, bytes };
    this.x.attach(descriptor);
    if (!this.x.attempt(Shm.AttachFd, this.segment.id)) {
      this.close();
      this.fallback = 'the X server refused shared memory';
    }
    return this.segment;
  }
}
