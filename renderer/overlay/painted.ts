import { inflate, type Rect, subtract } from '../../native/contract/geometry.js';

function boxOf(element: Element): Rect {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const [x, y] = [Math.round(left), Math.round(top)];
  return { x, y, width: Math.round(right) - x, height: Math.round(bottom) - y };
}

/** Everything that is drawn, as rectangles: outlines as their four sides, labels whole. */
export function paintedRects(root: Element): Rect[] {
  const outlines = [...root.querySelectorAll('.mark, .target')].flatMap((element) => {
    const box = boxOf(element);
    return subtract(box, [inflate(box, -Math.max(1, element.clientLeft))]);
  });
  return [...outlines, ...[...root.querySelectorAll('.mark-number, .working')].map(boxOf)];
}
