import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';
import { Deadline, withDeadline } from '../../../main/core/deadline.js';
import { ToolError } from '../../../main/core/errors.js';
import { blankFrame } from '../../../main/perception/imaging/bitmap.js';
import { compareFrames } from '../../../main/perception/imaging/compare.js';
import { loadImage } from '../../../main/perception/imaging/image-file.js';
import { createImaging } from '../../../main/perception/imaging/index.js';
import { decode } from '../../../main/perception/pictures.js';
import type { Frame } from '../../../native/contract/desktop.js';
import { containsPoint, enclose } from '../../../native/contract/geometry.js';
import { button, paint, text } from './painted-screen.js';

const folder = mkdtempSync(join(tmpdir(), 'deskhand-images-'));
const imaging = createImaging();
afterAll(async () => {
  await imaging.close();
  rmSync(folder, { recursive: true });
});

function file(name: string, bytes: Uint8Array | string) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

const sample = await paint(120, 40, '<rect width="20" height="20"/>' + text(30, 25, 'Sample'));
const source = () => sharp(sample.rgba, { raw: { width: 120, height: 40, channels: 4 } });

describe('image files', () => {
  test.each([
    ['a grey PNG', () => source().removeAlpha().toColourspace('b-w').png()],
    ['a grey PNG with alpha', () => source().toColourspace('b-w').png()],
    ['a 16-bit PNG', () => source().toColourspace('rgb16').png()],
    ['a PNG with a palette', () => source().png({ palette: true })],
    ['a CMYK JPEG', () => source().toColourspace('cmyk').jpeg({ quality: 95 })],
    ['a JPEG with an EXIF rotation', () => source().rotate(270).withMetadata({ orientation: 6 }).jpeg({ quality: 95 })],
    ['a WebP', () => source().webp({ quality: 95 })],
  ])('%s loads upright', async (_, encoded) => {
    const frame = await loadImage(file('image', await encoded().toBuffer()));
    expect([frame.bounds, frame.rgba.length]).toEqual([sample.bounds, sample.rgba.length]);
    expect(compareFrames(sample, frame, 60).pixels).toBe(0);
  });

  test.each([
    ['white', 0],
    ['black', 255],
  ])('%s text on nothing gets a backdrop that shows it', async (fill, backdrop) => {
    const svg = `<svg width="120" height="40">${text(10, 25, 'Sample', `fill="${fill}"`)}</svg>`;
    const png = await sharp(Buffer.from(svg)).png().toBuffer();
    for (const { rgba } of [await loadImage(file('clear.png', png)), await decode(png, Infinity)]) {
      expect([...rgba.subarray(0, 4)]).toEqual([backdrop, backdrop, backdrop, 255]);
    }
    const { rgba } = await loadImage(file('clear.png', png), [10, 20, 30]);
    expect([...rgba.subarray(0, 4)]).toEqual([10, 20, 30, 255]);
  });

  test("bytes without a file, such as the clipboard's, are refused with the cause too", async () => {
    const png = await source().png().toBuffer();
    const cases: [Uint8Array, number, RegExp][] = [
      [Buffer.from('<svg width="9" height="9"/>'), Infinity, /not a PNG, JPEG or WebP/],
      [png.subarray(0, png.length * 0.7), Infinity, /cut short/],
      [png, 1000, /120x40, over the limit/],
    ];
    for (const [bytes, maxPixels, cause] of cases) {
      const refusal = { code: 'invalid_argument', message: expect.stringMatching(cause) };
      await expect(decode(bytes, maxPixels)).rejects.toMatchObject(refusal);
    }
  });

  test('bad ones are refused with the cause', async () => {
    const png = await source().png().toBuffer();
    const huge = Buffer.from(png);
    huge.writeUInt32BE(20_000, 16);
    huge.writeUInt32BE(20_000, 20);
    huge.writeUInt32BE(crc32(huge.subarray(12, 29)), 29);
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    const cases: [string, RegExp][] = [
      [join(folder, 'missing.png'), /There is no file/],
      [folder, /is a folder/],
      [join(folder, 'pipe'), /not a regular file/],
      [file('empty.png', ''), /is empty/],
      [file('drawing.png', '<svg width="9" height="9"/>'), /not a PNG, JPEG or WebP/],
      [file('huge.png', huge), /20000x20000, over the limit of 42 megapixels/],
    ];
    for (const format of ['png', 'jpeg', 'webp'] as const) {
      const whole = await source().toFormat(format).toBuffer();
      cases.push([file(`half.${format}`, whole.subarray(0, whole.length * 0.7)), /cut short/]);
    }
    for (const [path, cause] of cases) await expect(loadImage(path)).rejects.toThrow(cause);
  });
});

test('a comparison finds every changed pixel, the last row and column included', () => {
  const bounds = { x: 0, y: 0, width: 101, height: 67 };
  const point = fc.record({ x: fc.nat(100), y: fc.nat(66) });
  const property = fc.property(fc.uniqueArray(point, { selector: ({ x, y }) => y * 101 + x }), (points) => {
    const after = blankFrame(bounds);
    for (const { x, y } of points) after.rgba[(y * 101 + x) * 4 + 2] = 1;
    const found = compareFrames(blankFrame(bounds), after, 0);
    expect(found.pixels).toBe(points.length);
    expect(found.bounds).toEqual(enclose(points.map((each) => ({ ...each, width: 1, height: 1 }))));
    expect(points.every((each) => found.regions.some((region) => containsPoint(region.bounds, each)))).toBe(true);
  });
  fc.assert(property, { seed: 5, examples: [[[{ x: 100, y: 66 }]]] });
});

describe('template matching', () => {
  const logo = (x: number, y: number, scale: number, colour = '#c22') =>
    `<g transform="translate(${x} ${y}) scale(${scale})"><circle cx="18" cy="20" r="14" fill="${colour}"/>
     <path d="M8 44L44 8v36z" fill="#137"/><rect x="12" y="14" width="10" height="8" fill="#fff"/></g>`;
  const find = async (image: Frame, deadline: Deadline) => {
    const template = await paint(48, 48, logo(0, 0, 1));
    return imaging.call('findTemplate', { image, template, minScale: 0.25, maxScale: 4, threshold: 0.85 }, deadline);
  };

  test('finds each copy once, from a quarter to four times the size', async () => {
    const copies = [
      [20, 20, 0.25],
      [61, 23, 0.6],
      [133, 41, 1],
      [200, 41, 1],
      [301, 77, 1.5],
      [451, 150, 4],
    ] as const;
    const others = button(20, 200, 'Save') + text(20, 300, 'Some text that is no logo');
    const image = await paint(700, 400, copies.map(([x, y, scale]) => logo(x, y, scale)).join('') + others);
    const found = (await withDeadline(25_000, (deadline) => find(image, deadline))).sort(
      (a, b) => a.bounds.x - b.bounds.x,
    );
    expect(found).toHaveLength(copies.length);
    for (const [index, [x, y, scale]] of copies.entries()) {
      const { bounds } = found[index]!;
      expect(
        Math.max(Math.abs(bounds.x - x), Math.abs(bounds.y - y), Math.abs(bounds.width - 48 * scale)),
      ).toBeLessThan(3);
    }
  });

  test('does not take the same form in another colour', async () => {
    const image = await paint(200, 100, logo(20, 20, 1, '#080'));
    expect(await withDeadline(25_000, (deadline) => find(image, deadline))).toEqual([]);
  });

  test('reports progress, can be cancelled, and leaves the worker fit for the next call', async () => {
    const image = await paint(1920, 1080, logo(20, 20, 1));
    const deadline: Deadline = new Deadline(25_000, () => deadline.abort(new ToolError('timeout', 'Cancelled.')));
    await expect(find(image, deadline)).rejects.toThrow('Cancelled.');
    const request = { before: sample, after: sample, tolerance: 0 };
    expect((await withDeadline(25_000, (next) => imaging.call('compare', request, next))).pixels).toBe(0);
  });
});
