import type { Frame } from '../../../native/contract/desktop.js';
import { inflate, intersect, subtract, translate } from '../../../native/contract/geometry.js';
import { blankFrame, paste, type Colour } from '../../perception/imaging/bitmap.js';
import { fill } from '../../perception/pictures.js';
import type { Difference } from './baseline.js';

const GAP = 12;
const BOX = { margin: 3, line: 2, most: 200 };
const RED: Colour = [230, 0, 40];
const BACKDROP: Colour = [40, 40, 40];

/** The baseline and the present, side by side or one over the other, with the changes boxed and the masks grey. */
export function diffImage(before: Frame, after: Frame, { regions, masks }: Difference): Frame {
  const width = Math.max(before.bounds.width, after.bounds.width);
  const height = Math.max(before.bounds.height, after.bounds.height);
  const second = isStacked(after) ? { x: 0, y: height + GAP } : { x: width + GAP, y: 0 };
  const image = blankFrame({ x: 0, y: 0, width: second.x + width, height: second.y + height });
  fill(image, image.bounds, BACKDROP);
  for (const [frame, { x, y }] of [
    [before, { x: 0, y: 0 }],
    [after, second],
  ] as const) {
    const panel = { bounds: frame.bounds, rgba: Uint8Array.from(frame.rgba) };
    for (const mask of masks) fill(panel, mask);
    for (const { bounds } of regions.slice(0, BOX.most)) {
      const box = intersect(inflate(bounds, BOX.margin + BOX.line), frame.bounds)!;
      for (const edge of subtract(box, [inflate(box, -BOX.line)])) fill(panel, edge, RED);
    }
    paste(image, { ...panel, bounds: translate(panel.bounds, x, y) });
  }
  return image;
}

export const isStacked = ({ bounds }: Frame): boolean => bounds.width > 1.5 * bounds.height;
