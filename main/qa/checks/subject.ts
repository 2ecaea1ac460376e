import type { Target } from '../../action/course/aim.js';
import type { Finder } from '../../action/target/finder.js';
import { locateElement, namesElement } from '../../action/target/target.js';
import { elementShot, takeShot, type Shot } from '../../action/target/view.js';

/** The pixels that a visual check is about: an element's, a window's or the desktop's. */
export async function subjectShot(finder: Finder, target: Target): Promise<Shot> {
  if (namesElement(target)) {
    const { look, element } = await locateElement(finder, target);
    return elementShot(finder, look.window, element);
  }
  const shot = await takeShot(finder, target.window);
  if (shot.window) finder.workIn(shot.window);
  return shot;
}
