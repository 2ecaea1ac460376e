import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { crop } from '../../main/perception/imaging/bitmap.js';
import { maskedPicture } from '../../main/perception/masked-picture.js';
import { encode, fill, unpack } from '../../main/perception/pictures.js';
import { Pictures } from '../../native/broker/pictures.js';
import type { Frame, RawFrame } from '../../native/contract/display.js';
import { fit, type Rect } from '../../native/contract/geometry.js';
import { encodeRows } from '../../native/frames/picture.js';
import { frameFrom, rowsOf, Shrinker } from '../../native/frames/rows.js';

const pixelsIn = (png: Uint8Array) => sharp(png).ensureAlpha().raw().toBuffer();
const encodePng = async (frame: Frame | RawFrame) => (await encodeRows(rowsOf(frame))).bytes;
const packed = (bounds: Rect, png: Uint8Array) => ({ bounds, picture: undefined!, original: async () => png });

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
      const unpacked = await unpack(packed(bounds, png));
      expect([frame.rgba.equals(await pixelsIn(png)), frame.rgba.equals(unpacked.rgba)]).toEqual([true, true]);
    });
    await Promise.all(checks);
  };
  await fc.assert(fc.asyncProperty(frames, check), { seed: 7, numRuns: 60 });
  // Noise, so that a strip outgrows zlib's output buffer.
  await check([[2000, 1200, 1]]);
});

function picturesOf({ bounds, bgra }: RawFrame) {
  return new Pictures((region) => ({ bounds: region, bgra: crop({ bounds, rgba: bgra }, region).rgba }));
}

test.each([
  [300, 200, 300],
  [300, 200, 120],
  [4000, 1000, 1568],
])(
  'a %ix%i screen sent at %i has its masks in the picture and in the exact original',
  async (width, height, maxEdge) => {
    const { bgra, rgba } = frameOf(width, height, 3);
    const bounds = { x: -50, y: 20, width, height };
    const masks = [{ x: -90, y: height - 150, width: 200, height: 400 }];
    const pictures = picturesOf({ bounds, bgra });
    const request = { region: bounds, masks, maxEdge, maxBytes: 750_000, keepsOriginal: true };
    const { picture, original } = await pictures.take(request);
    expect([picture.width, picture.bytes.length <= request.maxBytes]).toEqual([maxEdge, true]);
    const corner = (await pixelsIn(picture.bytes)).subarray(-4 * maxEdge, -4 * maxEdge + 80);
    expect([...corner].filter((value, at) => at % 4 < 3 && Math.abs(value - 0x80) > 2)).toEqual([]);

    fill({ bounds, rgba }, masks[0]!);
    const exact = packed(bounds, original ? await pictures.original(original) : picture.bytes);
    expect(rgba.equals((await unpack(exact)).rgba)).toBe(true);
    const part = { x: 100, y: 0, width: 30, height: 50 };
    expect([...(await unpack(exact, part)).rgba]).toEqual([...crop({ bounds, rgba }, part).rgba]);
  },
);

test('what comes to need a mask during the grab is masked, and what never rests is refused', async () => {
  const { bounds, bgra } = frameOf(8, 8, 1);
  const pictures = picturesOf({ bounds, bgra });
  const display = { picture: pictures.take.bind(pictures) };
  const { picture } = await maskedPicture(display, { region: bounds, masks: [] }, async () => [bounds]);
  expect(new Set(await pixelsIn(picture.bytes))).toEqual(new Set([0x80, 0xff]));
  let x = 0;
  const moving = async () => [{ ...bounds, x: x++, width: 1 }];
  await expect(maskedPicture(display, { region: bounds, masks: [] }, moving)).rejects.toThrow('keeps moving');
});

test('shrinking gives each pixel the average of its area, whatever the bands', () => {
  const edge = fc.integer({ min: 1, max: 60 });
  const property = fc.property(edge, edge, edge, edge, fc.nat(), (width, height, maxEdge, step, seed) => {
    const { bounds, rgba } = frameOf(width, height, seed);
    const size = fit(bounds, Math.max(maxEdge, Math.max(width, height) / 8));
    const shrinker = new Shrinker(bounds, size);
    for (let y = 0; y < height; y += step) shrinker.add(rowsOf(crop({ bounds, rgba }, { ...bounds, y, height: step })));
    const share = (large: number, small: number, scale: number) =>
      Math.max(0, Math.min((large + 1) * scale, small + 1) - Math.max(large * scale, small));
    const errors = [...frameFrom(shrinker.result).rgba].map((value, at) => {
      const [column, row] = [(at >> 2) % size.width, Math.floor((at >> 2) / size.width)];
      let sum = 0;
      for (let y = 0; y < height; y++) {
        const down = share(y, row, size.height / height);
        for (let x = 0; down > 0 && x < width; x++)
          sum += down * share(x, column, size.width / width) * rgba[4 * (y * width + x) + (at % 4)]!;
      }
      return Math.abs(value - sum);
    });
    // The weights have seven bits.
    expect(Math.max(...errors)).toBeLessThan(5);
  });
  fc.assert(property, { seed: 11, numRuns: 80 });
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
