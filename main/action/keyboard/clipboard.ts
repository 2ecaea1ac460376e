import type { Selection } from '../../../native/contract/display.js';
import { withDeadline } from '../../core/deadline.js';
import type { Actor } from '../course/actor.js';

const RESTORE_MS = 5000;

/** Lends the clipboard to `work`, and puts back every format that was on it, however that ends. */
export async function borrowClipboard<T>(
  actor: Actor,
  selection: Selection,
  text: string,
  work: () => Promise<T>,
): Promise<T> {
  return actor.clipboard.run(actor.deadline, async () => {
    const saved = await actor.display.saveClipboard(selection);
    try {
      await actor.display.lendClipboard(text, saved, selection);
      return await work();
    } finally {
      await withDeadline(RESTORE_MS, (deadline) => actor.desktop.display(deadline).restoreClipboard(saved, selection));
    }
  });
}
