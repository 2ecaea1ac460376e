// Packs and shrinks pixels with the vector code of `rows.wat`.
import { readFileSync } from 'node:fs';
import { built } from '../built.js';
import type { Frame, RawFrame } from '../contract/display.js';
import { intersect, type Rect, type Size } from '../contract/geometry.js';
import { MASK_GREY, PIXEL_BYTES } from './pixels.js';
import { borrow } from './spare-buffers.js';

/** Opaque pixels as a PNG holds them: in each row a zero, then red, green and blue. Give the bytes back after use. */
export interface Rows extends Size {
  bytes: Buffer;
}

export const RGB_BYTES = 3;
export const strideOf = ({ width }: Size): number => 1 + RGB_BYTES * width;

interface Kernels {
  memory: WebAssembly.Memory;
  pack(from: number, end: number, to: number, isBgra: number): void;
  add(from: number, end: number, sums: number, weight: number): void;
  narrow(taps: number, pairs: number, to: number, end: number): void;
}

const PAGE_BYTES = 1 << 16;
const SLACK = 64;
const SUM_BYTES = 2;
/** What the weights of one pixel add up to. A sum must fit 15 bits. */
const WHOLE = { down: 128, across: 256 };

let loaded: Kernels | undefined;

/** The kernels, and the address of an area of each length. The next layout writes over these. */
function layOut<Lengths extends number[]>(...lengths: Lengths): { run: Kernels; heap: Buffer; areas: Lengths } {
  loaded ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(built('rows.wasm'))))
    .exports as unknown as Kernels;
  let end = 0;
  const areas = lengths.map((length) => {
    const start = end;
    end += (Math.ceil(length / SLACK) + 1) * SLACK;
    return start;
  }) as Lengths;
  const missing = end - loaded.memory.buffer.byteLength;
  if (missing > 0) loaded.memory.grow(Math.ceil(missing / PAGE_BYTES));
  return { run: loaded, heap: Buffer.from(loaded.memory.buffer), areas };
}

function blankRows({ width, height }: Size): Rows {
  return { width, height, bytes: borrow(strideOf({ width, height }) * height) };
}

/** A copy of the frame, with `masks` painted over. */
export function rowsOf(frame: Frame | RawFrame, masks: readonly Rect[] = []): Rows {
  const { bounds } = frame;
  const pixels = 'rgba' in frame ? frame.rgba : frame.bgra;
  const [length, stride] = [bounds.width * PIXEL_BYTES, strideOf(bounds)];
  const { run, heap, areas } = layOut(length, stride);
  const [from, to] = areas;
  const rows = blankRows(bounds);
  const packed = heap.subarray(to, to + stride).fill(0);
  for (let row = 0; row < bounds.height; row++) {
    heap.set(pixels.subarray(row * length, (row + 1) * length), from);
    run.pack(from, from + length, to + 1, Number('bgra' in frame));
    rows.bytes.set(packed, row * stride);
  }
  for (const { x, y, width, height } of masks.flatMap((mask) => intersect(mask, bounds) ?? [])) {
    for (let row = y - bounds.y; row < y - bounds.y + height; row++) {
      const start = row * stride + 1 + (x - bounds.x) * RGB_BYTES;
      rows.bytes.fill(MASK_GREY, start, start + width * RGB_BYTES);
    }
  }
  return rows;
}

/** With its corner at 0, 0. */
export function frameFrom({ width, height, bytes }: Rows): Frame {
  const rgba = Buffer.alloc(width * height * PIXEL_BYTES, 0xff);
  for (let row = 0, from = 1, to = 0; row < height; row++, from++) {
    for (let column = 0; column < width; column++, to++) {
      rgba[to++] = bytes[from++]!;
      rgba[to++] = bytes[from++]!;
      rgba[to++] = bytes[from++]!;
    }
  }
  return { bounds: { x: 0, y: 0, width, height }, rgba };
}

/** The share of small pixel `small` that large pixel `large` covers, rounded so that the shares add up to `whole`. */
function weightOf(large: number, small: number, scale: number, whole: number): number {
  const upTo = (edge: number): number => Math.round(whole * Math.min(1, Math.max(0, edge * scale - small)));
  return upTo(large + 1) - upTo(large);
}

/** Averages by area, so that a thin line keeps its ink. It takes the picture from the top, in bands of any height. */
export class Shrinker {
  readonly result: Rows;
  private readonly sums: Buffer;
  private taken = 0;
  private given = 0;

  constructor(
    private readonly from: Size,
    to: Size,
  ) {
    this.result = blankRows(to);
    this.sums = Buffer.alloc(from.width * RGB_BYTES * SUM_BYTES);
  }

  add(band: Rows): void {
    const { from, result } = this;
    const [stride, smallStride] = [strideOf(from), strideOf(result)];
    const pairs = Math.ceil((Math.ceil(from.width / result.width) + 1) / 2);
    // The last pixel's taps reach past the row, with no weight.
    const sumsLength = (from.width + 2 * pairs) * RGB_BYTES * SUM_BYTES;
    const { run, heap, areas } = layOut(stride, sumsLength, 4 * (1 + pairs) * result.width, smallStride);
    const [source, sums, taps, target] = areas;
    this.writeTaps(heap.subarray(taps), sums, pairs);
    heap.set(this.sums, sums);
    const narrowed = heap.subarray(target, target + smallStride).fill(0);
    const scale = result.height / from.height;

    for (let row = 0; row < band.height; row++, this.taken++) {
      heap.set(band.bytes.subarray(row * stride, (row + 1) * stride), source);
      while (this.given * from.height < (this.taken + 1) * result.height) {
        run.add(source + 1, source + stride, sums, weightOf(this.taken, this.given, scale, WHOLE.down));
        if ((this.given + 1) * from.height > (this.taken + 1) * result.height) break;
        run.narrow(taps, pairs, target + 1, target + smallStride);
        result.bytes.set(narrowed, this.given++ * smallStride);
        heap.fill(0, sums, sums + sumsLength);
      }
    }
    heap.copy(this.sums, 0, sums);
  }

  private writeTaps(taps: Buffer, sums: number, pairs: number): void {
    const [large, small] = [this.from.width, this.result.width];
    for (let pixel = 0, at = 0; pixel < small; pixel++) {
      const first = Math.floor((pixel * large) / small);
      at = taps.writeInt32LE(sums + first * RGB_BYTES * SUM_BYTES, at);
      for (let tap = 0; tap < 2 * pairs; tap++)
        at = taps.writeInt16LE(weightOf(first + tap, pixel, small / large, WHOLE.across), at);
    }
  }
}

export function shrink(rows: Rows, to: Size): Rows {
  const shrinker = new Shrinker(rows, to);
  shrinker.add(rows);
  return shrinker.result;
}
