import { closeSync, ftruncateSync, readSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { DesktopError } from '../../../contract/errors.js';
import { enclose, intersect, type Rect, translate } from '../../../contract/geometry.js';
import type { ScreenCopy } from '../screen-copy.js';
import { answered, type Arguments, type Connection } from '../wire/connection.js';
import { CopyFrame, Screencopy, Shm, ShmBuffer, ShmPool } from '../wire/protocol.js';
import { memoryFile } from '../wire/socket.js';
import { type BufferShape, isUpright, upright } from './output-pixels.js';
import type { SwayOutput } from './tree.js';

/** Frames are followed for this long after a request, so that a video costs nothing while no agent looks. */
const WARM_MS = 3000;
const FRAME_MS = 17;
const WITHOUT_CURSOR = 0;
const Y_INVERTED = 1;

export interface FeedParts {
  wayland: Connection;
  screencopy: number;
  shm: number;
  screen: ScreenCopy;
}

/** Keeps one output's part of the screen's copy up to date. A copy "with damage" arrives only once something changes. */
export class OutputFeed {
  private buffer: { id: number; fd: number; shape: BufferShape; data: Buffer } | undefined;
  private pending: { frame: number; whole: boolean; done: Promise<void> } | undefined;
  private warmUntil = 0;
  /** A frame that came while no copy was asked for is delivered by then. */
  private behindUntil = 0;

  constructor(
    private readonly parts: FeedParts,
    private readonly id: number,
    readonly output: SwayOutput,
  ) {}

  /** The caller has just heard all of the compositor's events. */
  async catchUp(): Promise<void> {
    this.warmUntil = performance.now() + WARM_MS;
    const { whole, done } = (this.pending ??= this.request(true));
    if (whole) return answered(done);
    const behindMs = this.behindUntil - performance.now();
    if (behindMs > 0) await Promise.race([done, sleep(behindMs)]);
  }

  close(): void {
    if (this.pending) this.parts.wayland.send(this.pending.frame, CopyFrame.destroy);
    this.pending = undefined;
    this.dropBuffer();
  }

  private request(whole: boolean): NonNullable<OutputFeed['pending']> {
    const { wayland, screencopy } = this.parts;
    const damage: Rect[] = [];
    let inverted = false;
    const frame = wayland.newId();
    const hear = (event: number, args: Arguments): boolean => {
      if (event === CopyFrame.on.buffer) {
        const shape = { format: args.word(), width: args.word(), height: args.word(), stride: args.word() };
        wayland.send(frame, whole ? CopyFrame.copy : CopyFrame.copyWithDamage, [this.bufferFor(shape)]);
      }
      if (event === CopyFrame.on.flags) inverted = (args.word() & Y_INVERTED) !== 0;
      if (event === CopyFrame.on.damage)
        damage.push({ x: args.word(), y: args.word(), width: args.word(), height: args.word() });
      if (event !== CopyFrame.on.ready && event !== CopyFrame.on.failed) return false;
      wayland.send(frame, CopyFrame.destroy);
      this.pending = undefined;
      if (event === CopyFrame.on.failed) throw new DesktopError('busy', `sway gave no picture of ${this.output.name}.`);
      this.take(whole ? undefined : enclose(damage), inverted);
      this.follow(args);
      return true;
    };
    const done = new Promise<void>((resolve, reject: (error: Error) => void) => {
      wayland.listen(frame, (event, args) => {
        try {
          if (this.pending?.frame === frame && hear(event, args)) resolve();
        } catch (error) {
          reject(error as Error);
        }
      });
    });
    // If nobody waits for this copy, the next request asks for another and meets the failure itself.
    done.catch(() => undefined);
    wayland.send(screencopy, Screencopy.captureOutput, [frame, WITHOUT_CURSOR, this.id]);
    return { frame, whole, done };
  }

  /** `ready` holds the time at which the last frame was shown. */
  private follow(ready: Arguments): void {
    if (performance.now() > this.warmUntil) return;
    const shownMs = (ready.word() * 2 ** 32 + ready.word()) * 1e3 + ready.word() / 1e6;
    const late = Number(process.hrtime.bigint()) / 1e6 - shownMs > FRAME_MS;
    this.behindUntil = late ? performance.now() + 2 * FRAME_MS : 0;
    this.pending = this.request(false);
  }

  private take(damage: Rect | undefined, inverted: boolean): void {
    const { fd, shape, data } = this.buffer!;
    const { bounds, transform } = this.output;
    const whole = { ...bounds, x: 0, y: 0 };
    if (inverted || !isUpright(shape, bounds, transform)) {
      readSync(fd, data, 0, data.length, 0);
      return this.parts.screen.paint(upright(data, shape, bounds, transform, inverted), bounds);
    }
    const changed = (damage && intersect(damage, whole)) ?? whole;
    const start = changed.y * shape.stride;
    readSync(fd, data, start, changed.height * shape.stride, start);
    this.parts.screen.paint({ bounds, bgra: data }, translate(changed, bounds.x, bounds.y));
  }

  private bufferFor(shape: BufferShape): number {
    if (this.buffer && isDeepStrictEqual(this.buffer.shape, shape)) return this.buffer.id;
    this.dropBuffer();
    const { wayland, shm } = this.parts;
    const data = Buffer.alloc(shape.stride * shape.height);
    const [fd, pool, id] = [memoryFile(), wayland.newId(), wayland.newId()];
    ftruncateSync(fd, data.length);
    wayland.send(shm, Shm.createPool, [pool, data.length], fd);
    wayland.send(pool, ShmPool.createBuffer, [id, 0, shape.width, shape.height, shape.stride, shape.format]);
    wayland.send(pool, ShmPool.destroy);
    this.buffer = { id, fd, shape, data };
    return id;
  }

  private dropBuffer(): void {
    if (!this.buffer) return;
    this.parts.wayland.send(this.buffer.id, ShmBuffer.destroy);
    closeSync(this.buffer.fd);
    this.buffer = undefined;
  }
}
