import type { Frame } from '../../native/contract/desktop.js';
import { bottom, containsRect, intersect, overlaps, right, type Rect } from '../../native/contract/geometry.js';
import { PIXEL_BYTES } from '../../native/frames/pixels.js';
import type { Colour } from './imaging/bitmap.js';
import { fill, WHITE } from './pictures.js';

export interface MarkBox {
  mark: number;
  /** In the picture's pixels. */
  bounds: Rect;
}

/** Digits are drawn from these rows of bits, because the WebAssembly build of sharp has no fonts. */
// prettier-ignore
const DIGITS = [
  [0x1e, 0x33, 0x33, 0x33, 0x33, 0x33, 0x33, 0x33, 0x1e], [0x0c, 0x1c, 0x3c, 0x0c, 0x0c, 0x0c, 0x0c, 0x0c, 0x3f],
  [0x1e, 0x33, 0x03, 0x03, 0x06, 0x0c, 0x18, 0x30, 0x3f], [0x1e, 0x33, 0x03, 0x03, 0x0e, 0x03, 0x03, 0x33, 0x1e],
  [0x06, 0x0e, 0x16, 0x26, 0x26, 0x3f, 0x06, 0x06, 0x06], [0x3f, 0x30, 0x30, 0x3e, 0x03, 0x03, 0x03, 0x33, 0x1e],
  [0x0e, 0x18, 0x30, 0x3e, 0x33, 0x33, 0x33, 0x33, 0x1e], [0x3f, 0x03, 0x03, 0x06, 0x06, 0x0c, 0x0c, 0x18, 0x18],
  [0x1e, 0x33, 0x33, 0x33, 0x1e, 0x33, 0x33, 0x33, 0x1e], [0x1e, 0x33, 0x33, 0x33, 0x33, 0x1f, 0x03, 0x06, 0x1c],
];
const GLYPH = { width: 6, height: 9, advance: 8 };
const PADDING = 2;
/** Dark enough for white digits. Neighbours differ, so that a number can be matched to its box. */
// prettier-ignore
const COLOURS: Colour[] = [[200, 20, 60], [0, 90, 200], [0, 120, 60], [140, 40, 180], [170, 80, 0], [0, 110, 130]];
/** A step in brightness between neighbouring pixels that counts as the edge of a letter. */
const INK_STEP = 48;
const COVERING_A_NUMBER = 10_000;

function ink({ bounds, rgba }: Frame, region: Rect): number {
  let count = 0;
  for (let y = region.y; y < bottom(region); y++) {
    for (let x = region.x; x < right(region) - 1; x++) {
      const green = (y * bounds.width + x) * PIXEL_BYTES + 1;
      if (Math.abs(rgba[green]! - rgba[green + PIXEL_BYTES]!) > INK_STEP) count++;
    }
  }
  return count;
}

/** Where each number goes: on its own box's rim, where it hides the least ink and no other number. */
export function placeBadges(picture: Frame, boxes: readonly MarkBox[]): Rect[] {
  const placed: Rect[] = [];
  for (const { mark, bounds: box } of boxes) {
    const width = String(mark).length * GLYPH.advance + PADDING;
    const height = GLYPH.height + 2 * PADDING;
    const middle = box.y + Math.round((box.height - height) / 2);
    const [left, far] = [box.x, right(box) - width];
    const spots = [
      ...[box.y, bottom(box) - height].flatMap((y) => [left, far].map((x) => ({ x, y, cost: 0 }))),
      ...[box.x - width, right(box)].map((x) => ({ x, y: middle, cost: 2 })),
      ...[box.y - height + 4, bottom(box) - 4].flatMap((y) => [left, far].map((x) => ({ x, y, cost: 2 }))),
      ...[box.y - height, bottom(box)].flatMap((y) => [left, far].map((x) => ({ x, y, cost: 3 }))),
    ].map(({ x, y, cost }) => {
      const rect = {
        x: Math.max(0, Math.min(picture.bounds.width - width, x)),
        y: Math.max(0, Math.min(picture.bounds.height - height, y)),
        width,
        height,
      };
      // Inside a neighbour's box, a number would seem to be the neighbour's.
      const strays =
        !containsRect(box, rect) &&
        boxes.some((other) => !containsRect(other.bounds, box) && overlaps(other.bounds, rect));
      const hidden = placed.filter((other) => overlaps(other, rect)).length;
      const under = intersect(rect, picture.bounds);
      return { rect, cost: cost + (strays ? 8 : 0) + hidden * COVERING_A_NUMBER + (under ? ink(picture, under) : 0) };
    });
    placed.push(spots.reduce((best, spot) => (spot.cost < best.cost ? spot : best)).rect);
  }
  return placed;
}

/** Outlines each box and numbers it. The picture's origin is (0, 0). */
export function drawMarks(picture: Frame, boxes: readonly MarkBox[]): void {
  const badges = placeBadges(picture, boxes);
  const colourOf = (index: number): Colour => COLOURS[index % COLOURS.length]!;
  boxes.forEach(({ bounds: box }, index) => {
    for (const y of [box.y, bottom(box) - 1]) fill(picture, { ...box, y, height: 1 }, colourOf(index));
    for (const x of [box.x, right(box) - 1]) fill(picture, { ...box, x, width: 1 }, colourOf(index));
  });
  badges.forEach((badge, index) => {
    fill(picture, badge, colourOf(index));
    [...String(boxes[index]!.mark)].forEach((digit, place) => {
      DIGITS[Number(digit)]!.forEach((bits, row) => {
        for (let column = 0; column < GLYPH.width; column++) {
          if (!(bits & (1 << (GLYPH.width - 1 - column)))) continue;
          const x = badge.x + PADDING + place * GLYPH.advance + column;
          const start = ((badge.y + PADDING + row) * picture.bounds.width + x) * PIXEL_BYTES;
          if (x < picture.bounds.width && start < picture.rgba.length) picture.rgba.set(WHITE, start);
        }
      });
    });
  });
}
