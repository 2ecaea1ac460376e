import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestsOf } from '../../../native/frames/frame-digest.js';

const bounds = { x: -5, y: 3, width: 300, height: 70 };
const place = fc.record({ x: fc.nat(bounds.width - 1), y: fc.nat(bounds.height - 1) });
const colour = fc.tuple(fc.nat(2), fc.nat(2), fc.nat(2));
const blocks = fc.array(fc.record({ from: place, to: place, colour }), { maxLength: 6 });
const SEEDED = { seed: 5, numRuns: 60 };

function paint(painted, alpha = () => 255) {
  const rgba = new Uint8Array(bounds.width * bounds.height * 4);
  for (const { from, to, colour } of painted) {
    for (let y = from.y; y <= to.y; y++)
      for (let x = from.x; x <= to.x; x++) rgba.set(colour, (y * bounds.width + x) * 4);
  }
  for (let at = 3; at < rgba.length; at += 4) rgba[at] = alpha(at);
  return rgba;
}

test('a digest is the same in either order of colours, whatever the fourth byte holds', () => {
  fc.assert(
    fc.property(blocks, (painted) => {
      const swapped = painted.map((block) => ({ ...block, colour: block.colour.toReversed() }));
      const bgra = paint(swapped, (at) => at % 251);
      expect(digestsOf({ bounds, bgra })).toEqual(digestsOf({ bounds, rgba: paint(painted) }));
    }),
    SEEDED,
  );
});

test('one changed bit changes the digest of its band, and of no other', () => {
  fc.assert(
    fc.property(blocks, place, fc.nat(2), fc.nat(7), (painted, { x, y }, channel, bit) => {
      const rgba = paint(painted);
      const before = digestsOf({ bounds, rgba }).bands;
      rgba[(y * bounds.width + x) * 4 + channel] ^= 1 << bit;
      const after = digestsOf({ bounds, rgba }).bands;
      expect(after.flatMap((band, index) => (band === before[index] ? [] : [index]))).toEqual([y >> 5]);
    }),
    SEEDED,
  );
});
