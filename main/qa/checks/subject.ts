import { containsRect, overlaps } from '../../../native/contract/geometry.js';
import type { Target } from '../../action/course/aim.js';
import type { Finder } from '../../action/target/finder.js';
import { locateElement, namesElement } from '../../action/target/target.js';
import { elementShot, takeShot, type Shot } from '../../action/target/view.js';
import { crop } from '../../perception/imaging/bitmap.js';
import { popupsOf } from '../../perception/window-relations.js';

/** The pixels that a visual check is about: an element's, a window's or the desktop's. */
export async function subjectShot(finder: Finder, target: Target): Promise<Shot> {
  if (namesElement(target)) {
    const { look, element } = await locateElement(finder, target);
    const shot = await elementShot(finder, look.window, element);
    return element.role === 'tooltip' ? shot : withoutTooltip(finder, shot);
  }
  const shot = await takeShot(finder, target.window);
  if (shot.window) finder.workIn(shot.window);
  return withoutTooltip(finder, shot);
}

/** A tooltip comes and goes with where the pointer happens to rest, so the window's own pixels are taken. */
async function withoutTooltip({ display }: Finder, shot: Shot): Promise<Shot> {
  const { window, windows = [], frame } = shot;
  const isCovered = windows.some((each) => each.kind === 'tooltip' && overlaps(each.frame, frame.bounds));
  if (!window || !isCovered || popupsOf(window, windows).length > 0) return shot;
  const own = await display.captureWindow(window.handle);
  return own && containsRect(own.bounds, frame.bounds) ? { ...shot, frame: crop(own, frame.bounds) } : shot;
}
