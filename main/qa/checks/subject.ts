import type { Target } from '../../action/course/aim.js';
import type { Scene } from '../../action/course/scene.js';
import { locateElement, namesElement } from '../../action/target/target.js';
import { elementShot, takeShot, type Shot } from '../../action/target/view.js';

/** The pixels that a visual check is about: an element's, a window's or the desktop's. */
export async function subjectShot(scene: Scene, target: Target): Promise<Shot> {
  if (namesElement(target)) {
    const { look, element } = await locateElement(scene, target);
    return elementShot(scene, look.window, element);
  }
  const shot = await takeShot(scene, target.window);
  if (shot.window) scene.workIn(shot.window);
  return shot;
}
