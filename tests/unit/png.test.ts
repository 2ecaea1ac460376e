import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { shrink } from '../../main/perception/imaging/shrink.js';
import { encode, fill, packedFrame } from '../../main/perception/pictures.js';
import { decodeOwnPng, encodePng } from '../../native/frames/png.js';

const pixelsIn = (png: Uint8Array) => sharp(png).ensureAlpha().raw().toBuffer();

function frameOf(width: number, height: number, seed: number) {
  const bgra = new Uint8Array(width * height * 4 + 1).subarray(1);
  for (let i = 0, state = seed; i < bgra.length; i++) bgra[i] = (state = (Math.imul(state, 69_069) + 1) >>> 0) >>> 24;
  const rgba = Buffer.from(bgra.map((_, i) => (i % 4 === 3 ? 255 : bgra[i + 2 - 2 * (i % 4)]!)));
  return { bounds: { x: 0, y: 0, width, height }, bgra, rgba };
}

test('any frame reads back exactly, by libpng and by our decoder, with others encoded at once', async () => {
  const edge = fc.integer({ min: 1, max: 40 });
  const frames = fc.array(fc.tuple(edge, edge, fc.nat()), { minLength: 1, maxLength: 3 });
  const check = async (sizes: [number, number, number][]) => {
    const checks = sizes.map(async (size) => {
      const frame = frameOf(...size);
      const { bounds, bgra, rgba } = frame;
      const png = await encodePng({ bounds, bgra });
      expect((await encodePng({ bounds, rgba })).equals(png)).toBe(true);
      expect([frame.rgba.equals(await pixelsIn(png)), frame.rgba.equals(decodeOwnPng(png, frame.bounds))]).toEqual([
        true,
        true,
      ]);
    });
    await Promise.all(checks);
  };
  await fc.assert(fc.asyncProperty(frames, check), { seed: 7, numRuns: 60 });
  // Noise, so that a strip outgrows zlib's output buffer.
  await check([[2000, 1200, 1]]);
});

test('a packed frame is sent as it came, but never once something has been masked in it', async () => {
  const { bounds, bgra } = frameOf(8, 8, 1);
  const png = await encodePng({ bounds, bgra });
  const frame = packedFrame({ bounds, png });
  expect((await encode(frame, { size: bounds })).bytes.equals(png)).toBe(true);
  fill(frame, bounds, [1, 2, 3]);
  expect([...(await pixelsIn((await encode(frame, { size: bounds })).bytes)).subarray(0, 4)]).toEqual([1, 2, 3, 255]);
});

test('a shrunk pixel is the mean of the area that it covers', async () => {
  const edge = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.nat(20)).map(([to, more]) => ({ to, from: to + more }));
  const shared = ({ from, to }, place, source) =>
    Math.max(0, Math.min(place + 1, ((source + 1) * to) / from) - Math.max(place, (source * to) / from));
  const check = async (across, down, seed) => {
    const frame = frameOf(across.from, down.from, seed);
    const small = await shrink(frame, { width: across.to, height: down.to });
    const errors = [...small].map((value, at) => {
      const [x, y] = [(at >> 2) % across.to, Math.floor((at >> 2) / across.to)];
      let mean = 0;
      for (let source = 0; source < across.from * down.from; source++) {
        const weight = shared(across, x, source % across.from) * shared(down, y, Math.floor(source / across.from));
        mean += weight * frame.rgba[4 * source + (at & 3)];
      }
      return Math.abs(value - mean);
    });
    // Weights are rounded to 256ths, and each of the two passes rounds its result.
    expect(Math.max(...errors)).toBeLessThan(4);
  };
  await fc.assert(fc.asyncProperty(edge, edge, fc.nat(), check), { seed: 3, numRuns: 60 });
});
