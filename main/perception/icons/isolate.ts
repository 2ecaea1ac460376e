import {
  area,
  center,
  containsPoint,
  inflate,
  intersect,
  type Point,
  type Rect,
  sameRect,
  translate,
  union,
} from '../../../native/contract/geometry.js';
import { type Bitmap, brightness, contrast, pixelAt } from '../imaging/bitmap.js';
import { type Ink, INKED } from '../ocr/engine.js';
import { cutInk, inkBounds, liftInk, normalise } from '../pixels/layout/ink.js';

/** A smaller control has no room for a frame around its icon. */
const MIN_FRAMED = 22;
/** In half widths of the control: the ring where its face shows, between the icon and the frame. */
const FACE = { from: 0.72, to: 0.88, share: 0.7, contrast: 20 };
const ICON_REACH = 0.78;
/** Whatever lies wholly beyond this is a crumb of a rounded frame. */
const RIM = 0.92;
const FRAME_SPAN = 0.7;
/** In sizes of an icon: how far apart its parts may lie. */
const PART_GAP = 0.2;
const FAINTEST = 14;
const MIN_ICON = 7;
/** Of the ink on a box: an outline that is at least this strong may be a stroke of the icon. */
const STROKE = 0.5;
/** The share of a button's outline that may lack a mirror image. */
const LOPSIDED = 0.03;
/** In pixels: how far a shadow may move a button's middle. */
const SHADOW = 2;

/** What a picture's bounds are those of: a control that a tree names, a box that looks like a button, or loose ink. */
export type Fit = 'control' | 'box' | 'ink';

/** The icon on a control, without the control's face and frame. */
export function isolateIcon(image: Bitmap, given: Rect, fit: Fit): Ink | undefined {
  const shape = fit === 'box' && shapeAround(image, given);
  if (shape) return isolateIcon(image, shape, 'ink');
  const tight = fit === 'ink';
  const face = tight || Math.min(given.width, given.height) < MIN_FRAMED ? undefined : faceOf(image, given);
  const paper = face ?? median(rimOf(image, inflate(given, 2)));
  const bounds = tight ? wholeAround(image, given, paper) : given;
  if (!bounds) return undefined;
  const ink = liftInk(image, bounds, paper);
  if (face !== undefined) eraseFrame(ink);
  if (!inkBounds(ink, 2 * FAINTEST)) return undefined;
  normalise(ink);
  const box = inkBounds(ink, INKED / 3)!;
  const isWord = box.width > 2.2 * box.height && box.width > 28 && box.height >= MIN_ICON;
  return Math.max(box.width, box.height) < MIN_ICON || isWord ? undefined : cutInk(ink, box);
}

function median(pixels: number[]): number {
  return pixels.sort((a, b) => brightness(a) - brightness(b))[pixels.length >> 1]!;
}

function rimOf(image: Bitmap, { x, y, width, height }: Rect): number[] {
  const rim = [];
  for (let at = x; at < x + width; at++) rim.push(pixelAt(image, at, y), pixelAt(image, at, y + height - 1));
  for (let at = y; at < y + height; at++) rim.push(pixelAt(image, x, at), pixelAt(image, x + width - 1, at));
  return rim;
}

/** Adds the loose parts of an icon to its main one. Undefined for a minor part: the + on a magnifier is no Add. */
function wholeAround(image: Bitmap, part: Rect, paper: number): Rect | undefined {
  const reach = Math.max(3, Math.round(PART_GAP * Math.max(part.width, part.height)));
  for (let whole = part; area(whole) < 2 * area(part);) {
    const around = intersect(inflate(whole, reach), { x: 0, y: 0, width: image.width, height: image.height })!;
    const ink = liftInk(image, around, paper);
    normalise(ink);
    const found = inkBounds(ink);
    const next = found ? union(whole, translate(found, around.x, around.y)) : whole;
    if (sameRect(next, whole)) return whole;
    whole = next;
  }
  return undefined;
}

/**
 * A magnifier's lens and a filled folder look like buttons too. A button is the same from left and right, above and
 * below. So this gives the bounds of the shape that a box belongs to, where that is not.
 */
function shapeAround(image: Bitmap, box: Rect): Rect | undefined {
  const { width, height, pixels } = image;
  const paper = median(rimOf(image, inflate(box, 2 + Math.round(box.height / 10))));
  const { data } = liftInk(image, box, paper);
  const least = Math.max(2 * FAINTEST, STROKE * data.reduce((most, value) => Math.max(most, value), 0));
  const isStrong = (at: number): boolean => contrast(pixels[at]!, paper) >= least;
  const [outer, inner] = [inflate(box, 2), inflate(box, -2)];
  const pointOf = (at: number): Point => ({ x: at % width, y: Math.floor(at / width) });
  const inShape = new Uint8Array(pixels.length);
  const shape: number[] = [];
  const add = (at: number): void => {
    if (inShape[at] !== 0 || !isStrong(at)) return;
    inShape[at] = 1;
    shape.push(at);
  };
  for (let at = 0; at < pixels.length; at++) {
    if (containsPoint(outer, pointOf(at)) && !containsPoint(inner, pointOf(at))) add(at);
  }
  for (const at of shape) {
    if (at % width > 0) add(at - 1);
    if (at % width < width - 1) add(at + 1);
    add(at - width);
    add(at + width);
  }
  const bounds = inkBounds({ width, height, data: inShape }, 1);
  // What runs right through the picture is a row of buttons, or their ground.
  if (!bounds || bounds.width === width || bounds.height === height) return undefined;
  const rows = Array.from({ length: bounds.height }, (_, y) => {
    const row = inShape.subarray((bounds.y + y) * width + bounds.x, (bounds.y + y) * width + bounds.x + bounds.width);
    return [row.indexOf(1), bounds.width - 1 - row.lastIndexOf(1)] as const;
  });
  const apart = (a: number, b: number): number => Math.max(0, Math.abs(a - b) - 1);
  const odd = rows.reduce((sum, [left, right], y) => sum + apart(left, right) + apart(left, rows.at(-1 - y)![0]), 0);
  const whole = union(bounds, box);
  const offCentre = Math.hypot(center(whole).x - center(box).x, center(whole).y - center(box).y) > SHADOW;
  return offCentre || odd > LOPSIDED * area(bounds) ? whole : undefined;
}

/** Undefined where the icon fills the control. */
function faceOf({ width, pixels }: Bitmap, bounds: Rect): number | undefined {
  const ring: number[] = [];
  for (const radius of [FACE.from, (FACE.from + FACE.to) / 2, FACE.to]) {
    for (let angle = 0; angle < 2 * Math.PI; angle += 0.2) {
      const x = Math.floor(bounds.x + (bounds.width / 2) * (1 + radius * Math.cos(angle)));
      const y = Math.floor(bounds.y + (bounds.height / 2) * (1 + radius * Math.sin(angle)));
      ring.push(pixels[y * width + x]!);
    }
  }
  const face = median(ring);
  const alike = ring.filter((pixel) => contrast(pixel, face) <= FACE.contrast);
  return alike.length >= FACE.share * ring.length ? face : undefined;
}

/** Erases the ink that keeps away from the middle and runs along the edge, and whatever is left around the rest. */
function eraseFrame({ width, height, data }: Ink): void {
  const radius = (at: number): number =>
    Math.hypot((2 * (at % width) + 1) / width - 1, (2 * Math.floor(at / width) + 1) / height - 1);
  const peak = data.reduce((most, value, at) => (value > most && radius(at) < ICON_REACH ? value : most), 0);
  const least = Math.max(FAINTEST, 0.2 * peak);
  const seen = new Uint8Array(data.length);
  for (let start = 0; start < data.length; start++) {
    if (seen[start] || data[start]! < least) continue;
    const part = [start];
    seen[start] = 1;
    let [left, right, top, bottom] = [width, 0, height, 0];
    for (const at of part) {
      const [x, y] = [at % width, Math.floor(at / width)];
      [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), Math.max(bottom, y)];
      for (const next of [x > 0 ? at - 1 : at, x < width - 1 ? at + 1 : at, at - width, at + width]) {
        if (seen[next] !== 0 || data[next]! < least) continue;
        seen[next] = 1;
        part.push(next);
      }
    }
    const atEdge = left === 0 || top === 0 || right === width - 1 || bottom === height - 1;
    const spans = right - left >= FRAME_SPAN * width || bottom - top >= FRAME_SPAN * height;
    const reach = atEdge || spans ? ICON_REACH : RIM;
    if (part.every((at) => radius(at) >= reach)) for (const at of part) data[at] = 0;
  }
  const icon = inkBounds({ width, height, data }, least);
  const kept = icon && intersect(inflate(icon, 1), { x: 0, y: 0, width, height });
  for (let at = 0; at < data.length; at++) {
    const [x, y] = [(at % width) - (kept?.x ?? 0), Math.floor(at / width) - (kept?.y ?? 0)];
    if (!kept || x < 0 || y < 0 || x >= kept.width || y >= kept.height) data[at] = 0;
  }
}
