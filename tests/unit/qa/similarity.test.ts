import { expect, it } from 'vitest';
import type { Rect } from '../../../native/contract/geometry.js';
import { blankFrame, type Colour } from '../../../main/perception/imaging/bitmap.js';
import { scoreChanges } from '../../../main/perception/imaging/similarity.js';
import { fill } from '../../../main/perception/pictures.js';

const WHOLE = { x: 0, y: 0, width: 301, height: 203 };

function picture(...shapes: [Rect, Colour][]) {
  const frame = blankFrame(WHOLE);
  for (const [rect, colour] of [[WHOLE, [250, 250, 250]] as [Rect, Colour], ...shapes]) fill(frame, rect, colour);
  return frame;
}
const score = (after = picture(), more = {}) =>
  scoreChanges({ before: picture(), after, masks: [], caretZones: [], ...more });

it('sees one pixel in the last corner, unless it is masked', () => {
  const dot = { x: 300, y: 202, width: 1, height: 1 };
  expect(score(picture([dot, [0, 0, 0]]))).toEqual([{ bounds: dot, ssim: expect.closeTo(0, 1) }]);
  expect(score(picture([dot, [0, 0, 0]]), { masks: [dot] })).toEqual([]);
});

it('gives two flat colours the luminance term of SSIM, in the channel that differs', () => {
  expect(score(picture([WHOLE, [250, 250, 100]]))[0]!.ssim).toBeCloseTo(
    (2 * 250 * 100 + 6.5025) / (250 ** 2 + 100 ** 2 + 6.5025),
  );
  expect(score(picture([WHOLE, [245, 255, 250]]))).toEqual([]);
});

it('excuses an upright bar only where a caret may be', () => {
  const bar = picture([{ x: 50, y: 50, width: 1, height: 16 }, [0, 0, 0]]);
  expect(score(bar, { caretZones: [{ x: 40, y: 45, width: 100, height: 25 }] })).toEqual([]);
  expect(score(bar, { caretZones: [{ x: 40, y: 100, width: 100, height: 25 }] })).toHaveLength(1);
});
