import type { InputEvent } from '../../../native/contract/input.js';
import { area, center, containsPoint, type Point, type Rect } from '../../../native/contract/geometry.js';
import { isListed } from '../../perception/element.js';
import { VIEWPORTS } from '../../perception/roles.js';
import type { Look } from '../../perception/screen-model.js';

/** The wheel changes their value instead of scrolling. */
const TAKES_WHEEL = ['slider', 'spinbutton', 'combobox', 'tab'];
// prettier-ignore
const SPOTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.25], [0.5, 0.75], [0.05, 0.5], [0.92, 0.5]] as const;

/** The part of a window that scrolling it means: an open menu, else its largest scrolling area. */
export function mainView({ window, popups, elements }: Look): Rect {
  const views = elements.filter(({ role, states }) => VIEWPORTS.has(role) && !states.includes('offscreen'));
  return popups[0]?.bounds ?? views.sort((a, b) => area(b.bounds) - area(a.bounds))[0]?.bounds ?? window.bounds;
}

/** A place in `view` where the wheel scrolls, and sets no value. */
export function wheelPoint({ elements }: Look, view: Rect): Point {
  const risky = elements.filter((each) => isListed(each) && TAKES_WHEEL.includes(each.role));
  const spots = SPOTS.map(([across, down]) => ({
    x: Math.floor(view.x + view.width * across),
    y: Math.floor(view.y + view.height * down),
  }));
  return spots.find((spot) => !risky.some(({ bounds }) => containsPoint(bounds, spot))) ?? center(view);
}

export function wheelAt(point: Point, dx: number, dy: number): InputEvent[] {
  const move: InputEvent = { type: 'move', ...point };
  return [move, { type: 'wheel', dx, dy }];
}
