import { bottom, center, type Rect, right } from '../../../../native/contract/geometry.js';
import { type Bitmap, contrast, pixelAt } from '../../imaging/bitmap.js';
import type { Ground } from './surfaces.js';

const MIN_CONTROL = 12;
const MAX_CONTROL_HEIGHT = 200;
const BORDER_CONTRAST = 10;
const MAX_BORDER = 4;
const MIN_KNOB = 8;
const MAX_KNOB = 48;
const MIN_TRACK = 48;
const TRACK_CONTRAST = 12;

export function couldBeControl(ground: Ground, image: Bitmap): boolean {
  const whole = ground.width === image.width || ground.height === image.height;
  return ground.box && !whole && ground.height >= MIN_CONTROL && ground.height <= MAX_CONTROL_HEIGHT;
}

/** Whether a line runs round the box that is neither its colour nor that of what lies beyond. */
export function hasBorder(image: Bitmap, box: Rect): boolean {
  const { x, y } = center(box);
  const side = (fromX: number, fromY: number, dx: number, dy: number): boolean => {
    const at = (step: number): number => pixelAt(image, fromX + dx * step, fromY + dy * step);
    const [face, beyond] = [at(0), at(MAX_BORDER)];
    return [1, 2].some(
      (step) => contrast(at(step), face) + contrast(at(step), beyond) > contrast(face, beyond) + BORDER_CONTRAST,
    );
  };
  const sides = [
    side(box.x, y, -1, 0),
    side(right(box) - 1, y, 1, 0),
    side(x, box.y, 0, -1),
    side(x, bottom(box) - 1, 0, 1),
  ];
  return sides.filter(Boolean).length >= 3;
}

/** The whole slider, if a thin track runs out of the middle of this knob. The knob's bounds may include some track. */
export function sliderAround(image: Bitmap, knob: Rect, paper: number): Rect | undefined {
  if (knob.height < MIN_KNOB || knob.height > MAX_KNOB) return undefined;
  const { y } = center(knob);
  const drawn = (x: number, row: number): boolean => contrast(pixelAt(image, x, row), paper) > TRACK_CONTRAST;
  const isTrack = (x: number): boolean =>
    x >= 0 &&
    x < image.width &&
    (drawn(x, y) || drawn(x, y - 1) || drawn(x, y + 1)) &&
    !drawn(x, knob.y + 1) &&
    !drawn(x, bottom(knob) - 2) &&
    !drawn(x, knob.y - 2);
  let left = knob.x;
  let end = right(knob);
  while (isTrack(left - 1)) left--;
  while (isTrack(end)) end++;
  let thick = 0;
  for (let x = knob.x; x < right(knob); x++) if (!isTrack(x)) thick++;
  const crowded = [left - 2, left - 4, end + 1, end + 3].some((x) => drawn(x, y) && x >= 0 && x < image.width);
  const long = end - left - thick >= Math.max(MIN_TRACK, 3 * knob.height);
  if (!long || crowded || thick < 4 || thick > 1.5 * knob.height) return undefined;
  return { x: left, y: knob.y, width: end - left, height: knob.height };
}
