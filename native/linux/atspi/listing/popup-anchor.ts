// On Wayland a toolkit only guesses where its menu lies: GTK 3 may be out by whole rows, and Qt does not hear
// that the compositor has moved one. The popup's own place is right, and is known by its size.
import type { NativeWindow } from '../../../contract/display.js';
import { center, type Rect } from '../../../contract/geometry.js';
import { centredOn, misfit, project, type Projection } from './projection.js';

/** How much larger than what it holds a popup may be, in the app's pixels. */
const PADDING_PIXELS = 24;

/** Puts `content` on a popup of its size: the one with `depth` others beneath it, or else the nearest. */
export function anchorToPopup(
  content: Rect,
  popups: NativeWindow[],
  guess: Projection,
  depth = 0,
): Projection | undefined {
  const expected = center(project(guess, content));
  const distance = ({ bounds }: NativeWindow): number =>
    Math.hypot(center(bounds).x - expected.x, center(bounds).y - expected.y);
  // A submenu shows in the tree before its popup is on the screen, and may be the size of the menu beneath it.
  const fitting = popups
    .slice(0, Math.max(0, popups.length - depth))
    .filter(({ surface, bounds }) => surface && misfit(bounds, content, guess.scale) <= PADDING_PIXELS)
    .sort((a, b) => distance(a) - distance(b));
  const popup = fitting.find((each) => each === popups.at(-1 - depth)) ?? fitting[0];
  return popup && centredOn(popup.bounds, content, guess.scale);
}
