// On Wayland a toolkit only guesses where its menu lies: GTK 3 may be out by whole rows, and Qt does not hear
// that the compositor has moved one. The popup's own place is right, and is known by its size.
import type { NativeWindow } from '../../../contract/display.js';
import { center, type Rect } from '../../../contract/geometry.js';
import { centredOn, misfit, project, type Projection } from './projection.js';

/** How much larger than what it holds a popup may be, in the app's pixels. */
const PADDING_PIXELS = 24;

/** The projection that puts `content` on the nearest popup of its size. */
export function anchorToPopup(content: Rect, popups: NativeWindow[], guess: Projection): Projection | undefined {
  const expected = center(project(guess, content));
  const distance = ({ bounds }: NativeWindow): number =>
    Math.hypot(center(bounds).x - expected.x, center(bounds).y - expected.y);
  const [popup] = popups
    .filter(({ surface, bounds }) => surface && misfit(bounds, content, guess.scale) <= PADDING_PIXELS)
    .sort((a, b) => distance(a) - distance(b));
  return popup && centredOn(popup.bounds, content, guess.scale);
}
