import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { encode, fill, fit, unpack } from '../../main/perception/pictures.js';
import { encodePng } from '../../native/frames/png.js';

const pixelsIn = (png: Uint8Array) => sharp(png).ensureAlpha().raw().toBuffer();

function frameOf(width: number, height: number, seed: number) {
  const bgra = new Uint8Array(width * height * 4 + 1).subarray(1);
  for (let i = 0, state = seed; i < bgra.length; i++) bgra[i] = (state = (Math.imul(state, 69_069) + 1) >>> 0) >>> 24;
  const rgba = Buffer.from(bgra.map((_, i) => (i % 4 === 3 ? 255 : bgra[i + 2 - 2 * (i % 4)]!)));
  return { bounds: { x: 0, y: 0, width, height }, bgra, rgba };
}

test('any frame reads back exactly, by libpng and by unpacking, with others encoded at once', async () => {
  const edge = fc.integer({ min: 1, max: 40 });
  const frames = fc.array(fc.tuple(edge, edge, fc.nat()), { minLength: 1, maxLength: 3 });
  const check = async (sizes: [number, number, number][]) => {
    const checks = sizes.map(async (size) => {
      const frame = frameOf(...size);
      const { bounds, bgra, rgba } = frame;
      const png = await encodePng({ bounds, bgra });
      expect((await encodePng({ bounds, rgba })).equals(png)).toBe(true);
      const unpacked = await unpack({ bounds, png });
      expect([frame.rgba.equals(await pixelsIn(png)), frame.rgba.equals(unpacked.rgba)]).toEqual([true, true]);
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
  expect((await encode({ bounds, png }, { size: bounds })).bytes.equals(png)).toBe(true);
  const frame = await unpack({ bounds, png });
  fill(frame, bounds, [1, 2, 3]);
  expect([...(await pixelsIn((await encode(frame, { size: bounds })).bytes)).subarray(0, 4)]).toEqual([1, 2, 3, 255]);
});

test.each([1568, 700, 100])('a line one pixel wide keeps its place and its ink when shrunk to %i', async (width) => {
  const bounds = { x: 0, y: 0, width: 1920, height: 40 };
  for (const x of [500, 501, 502, 1203]) {
    const frame = { bounds, rgba: Buffer.alloc(bounds.width * bounds.height * 4) };
    fill(frame, bounds, [0, 0, 0]);
    fill(frame, { ...bounds, x, width: 1 }, [255, 0, 0]);
    const pixels = await pixelsIn((await encode(frame, { size: fit(bounds, width) })).bytes);
    const reds = Array.from({ length: width }, (_, at) => pixels[4 * at]!);
    const [scale, ink] = [width / bounds.width, reds.reduce((sum, red) => sum + red)];
    expect(Math.abs(reds.indexOf(Math.max(...reds)) + 0.5 - (x + 0.5) * scale)).toBeLessThan(1);
    expect(Math.abs(ink / (255 * scale) - 1)).toBeLessThan(0.25);
    expect([...pixels.subarray(0, 4)]).toEqual([0, 0, 0, 255]);
  }
});
