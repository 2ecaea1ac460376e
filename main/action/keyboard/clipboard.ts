import type { Selection } from '../../../native/contract/display.js';
import { withDeadline } from '../../core/deadline.js';
import type { Scene } from '../course/scene.js';

const RESTORE_MS = 5000;

/** Lends the clipboard to `work`, and puts back every format that was on it, however that ends. */
export async function borrowClipboard<T>(
  scene: Scene,
  selection: Selection,
  text: string,
  work: () => Promise<T>,
): Promise<T> {
  return scene.clipboard.run(scene.deadline, async () => {
    const saved = await scene.display.saveClipboard(selection);
    try {
      await scene.display.writeClipboard(text, selection);
      return await work();
    } finally {
      await withDeadline(RESTORE_MS, (deadline) => scene.desktop.display(deadline).restoreClipboard(saved, selection));
    }
  });
}
