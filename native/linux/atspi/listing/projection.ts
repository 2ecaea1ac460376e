import type { NativeWindow } from '../../../contract/display.js';
import type { Point, Rect } from '../../../contract/geometry.js';
import type { Toolkit } from '../toolkits.js';

/** From an app's coordinates to the screen's: multiply, then add. */
export interface Projection extends Point {
  scale: number;
}

const MAX_SCALE = 4;
/** Rounding in a scaled app, in its own pixels. */
const SIZE_TOLERANCE = 2;

/**
 * Toolkits count in logical pixels and do not say how large those are, so the scale comes from the size that they
 * give for the window. That may be its client area or its decorated frame, or include a shadow that is in neither.
 */
export function projectionFor(toolkit: Toolkit, extents: Rect | undefined, window: NativeWindow): Projection {
  if (!extents || extents.width <= 0 || extents.height <= 0) return { scale: 1, x: 0, y: 0 };
  const steps = toolkit.wholeScale ? 1 : 20;
  const scaleTo = (rect: Rect): number => {
    const ratio = rect.width > rect.height ? rect.width / extents.width : rect.height / extents.height;
    return Math.min(MAX_SCALE, Math.max(1, Math.round(ratio * steps) / steps));
  };
  // GTK 4 leaves its own border out.
  if (toolkit.windowCoordinates) return centredOn(window.bounds, extents, scaleTo(window.bounds));
  // GTK 3 asks the X server where it is, so only its scale is unknown.
  if (toolkit.wholeScale) return { scale: scaleTo(window.frame), x: 0, y: 0 };
  for (const rect of [window.bounds, window.frame]) {
    const scale = scaleTo(rect);
    const fits = misfit(rect, extents, scale) <= SIZE_TOLERANCE;
    if (fits) return { scale, x: rect.x - extents.x * scale, y: rect.y - extents.y * scale };
  }
  return { scale: Math.max(1, Math.round(scaleTo(window.bounds) * 4) / 4), x: 0, y: 0 };
}

/** How far a size on the screen is from the one that the app gives, in the app's pixels. */
export function misfit(target: Rect, extents: Rect, scale: number): number {
  return Math.max(Math.abs(target.width / scale - extents.width), Math.abs(target.height / scale - extents.height));
}

export function centredOn(target: Rect, extents: Rect, scale: number): Projection {
  const [x, y] = [(target.width - extents.width * scale) / 2, (target.height - extents.height * scale) / 2];
  return { scale, x: target.x + Math.round(x) - extents.x * scale, y: target.y + Math.round(y) - extents.y * scale };
}

export function project({ scale, x, y }: Projection, rect: Rect): Rect {
  return {
    x: Math.round(rect.x * scale + x),
    y: Math.round(rect.y * scale + y),
    width: Math.max(0, Math.round(rect.width * scale)),
    height: Math.max(0, Math.round(rect.height * scale)),
  };
}

export function unproject({ scale, x, y }: Projection, point: Point): Point {
  return { x: Math.floor((point.x - x) / scale), y: Math.floor((point.y - y) / scale) };
}
