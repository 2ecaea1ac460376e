import type { NativeWindow } from '../../../contract/display.js';
import { enclose, type Point, type Rect } from '../../../contract/geometry.js';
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
export function projectionFor(
  toolkit: Toolkit,
  extents: Rect | undefined,
  window: NativeWindow,
  parts: Rect[] = [],
): Projection {
  if (!extents || extents.width <= 0 || extents.height <= 0) return { scale: 1, x: 0, y: 0 };
  if (window.surface) return onSurface(toolkit, extents, parts, window.bounds, window.surface);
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

/** On Wayland an app counts from a corner of its own choosing. `parts` are the extents of the frame's children. */
function onSurface(
  toolkit: Toolkit,
  extents: Rect,
  parts: Rect[],
  bounds: Rect,
  { scale, buffer }: NonNullable<NativeWindow['surface']>,
): Projection {
  const fitting = [bounds, buffer].find((rect) => rect && misfit(rect, extents, scale) <= SIZE_TOLERANCE);
  if (fitting || toolkit.windowCoordinates) return centredOn(fitting ?? bounds, extents, scale);
  const centred = centredOn(bounds, extents, scale);
  const side = (bounds.width - extents.width * scale) / 2;
  // Decorations that the frame leaves out are as thick below as at the sides.
  if (side >= 0 && extents.height * scale < bounds.height)
    return { ...centred, y: bounds.y + bounds.height - side - (extents.y + extents.height) * scale };
  // A shadow is deeper below than above, and what the frame holds lies within it.
  const inner = parts.filter(({ width, height }) => width > 0 && height > 0 && width * scale <= bounds.width + scale);
  if (inner.length === 0) return centred;
  const content = enclose(inner);
  const spans = Math.abs(content.width - bounds.width / scale) <= SIZE_TOLERANCE;
  return { ...centred, y: spans ? bounds.y - content.y * scale : centredOn(bounds, content, scale).y };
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
