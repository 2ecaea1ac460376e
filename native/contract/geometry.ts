/** Coordinates are signed physical pixels of the virtual desktop. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

export const right = (rect: Rect): number => rect.x + rect.width;
export const bottom = (rect: Rect): number => rect.y + rect.height;
export const isEmpty = (size: Size): boolean => size.width <= 0 || size.height <= 0;
export const area = (size: Size): number => (isEmpty(size) ? 0 : size.width * size.height);

export function center(rect: Rect): Point {
  return { x: rect.x + Math.floor(rect.width / 2), y: rect.y + Math.floor(rect.height / 2) };
}

export function containsPoint(rect: Rect, point: Point): boolean {
  return point.x >= rect.x && point.y >= rect.y && point.x < right(rect) && point.y < bottom(rect);
}

export function containsRect(outer: Rect, inner: Rect): boolean {
  return inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer);
}

export function overlaps(a: Rect, b: Rect): boolean {
  return Math.max(a.x, b.x) < Math.min(right(a), right(b)) && Math.max(a.y, b.y) < Math.min(bottom(a), bottom(b));
}

export function sameRect(a: Rect, b: Rect): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

export function intersect(a: Rect, b: Rect): Rect | undefined {
  if (!overlaps(a, b)) return undefined;
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  return { x, y, width: Math.min(right(a), right(b)) - x, height: Math.min(bottom(a), bottom(b)) - y };
}

export function union(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return { x, y, width: Math.max(right(a), right(b)) - x, height: Math.max(bottom(a), bottom(b)) - y };
}

/** The smallest rectangle that holds them all; empty for none. */
export function enclose(rects: readonly Rect[]): Rect {
  return rects.length === 0 ? { x: 0, y: 0, width: 0, height: 0 } : rects.reduce(union);
}

export function translate(rect: Rect, dx: number, dy: number): Rect {
  return { x: rect.x + dx, y: rect.y + dy, width: rect.width, height: rect.height };
}

export function inflate(rect: Rect, by: number): Rect {
  return { x: rect.x - by, y: rect.y - by, width: rect.width + 2 * by, height: rect.height + 2 * by };
}

/** What is left of `rect` outside every hole, as disjoint rectangles. */
export function subtract(rect: Rect, holes: readonly Rect[]): Rect[] {
  return holes.reduce<Rect[]>((pieces, hole) => pieces.flatMap((piece) => cut(piece, hole)), [rect]);
}

function cut(rect: Rect, hole: Rect): Rect[] {
  const gap = intersect(rect, hole);
  if (!gap) return [rect];
  return [
    { x: rect.x, y: rect.y, width: rect.width, height: gap.y - rect.y },
    { x: rect.x, y: gap.y, width: gap.x - rect.x, height: gap.height },
    { x: right(gap), y: gap.y, width: right(rect) - right(gap), height: gap.height },
    { x: rect.x, y: bottom(gap), width: rect.width, height: bottom(rect) - bottom(gap) },
  ].filter((piece) => !isEmpty(piece));
}

/** The distance between the nearest edges; zero when they touch. */
export function gapBetween(a: Rect, b: Rect): number {
  const dx = Math.max(0, a.x - right(b), b.x - right(a));
  const dy = Math.max(0, a.y - bottom(b), b.y - bottom(a));
  return Math.hypot(dx, dy);
}

/** The size that keeps the shape and has no edge over `maxEdge`. */
export function fit({ width, height }: Size, maxEdge: number): Size {
  const scale = Math.min(1, maxEdge / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}
