import type { DeskWindow } from '../../perception/element.js';
import type { Scene } from '../course/scene.js';

/** How long an app that has stopped answering is given to finish its exit. */
const EXIT_MS = 4000;

/** For a window that does not answer: an app on its way out is silent too, so this waits to see whether it goes. */
export async function closesSoon(scene: Scene, window: DeskWindow): Promise<boolean> {
  const suspended = (await scene.display.lineage(window.pid))[0]?.suspended;
  const gone = await scene.deadline.poll(suspended ? 0 : EXIT_MS, async () =>
    (await scene.list()).every(({ id }) => id !== window.id),
  );
  return gone === true;
}
