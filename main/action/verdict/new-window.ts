import { unless } from '../../core/errors.js';
import { isListed, type DeskWindow } from '../../perception/element.js';
import type { Sight } from '../target/sight.js';
import { Busyness } from './busyness.js';

/** How long an idle app gets to publish a new window's tree, before it is taken to have none. */
const TREE_MS = 400;
const BUSY_MS = 5000;

/** Waits for a new window's accessibility tree, so that its pixels are not read for want of a moment. */
export async function awaitContent(sight: Sight, window: DeskWindow): Promise<void> {
  const started = performance.now();
  const busyness = new Busyness(sight, window.pid);
  await sight.deadline.poll(BUSY_MS, async () => {
    await sight.list();
    const current = sight.byId(window.id);
    if (!current || !sight.sees(current)) return true;
    const look = await unless(sight.look(current, { ocr: 'never' }), 'stale', 'app_hung');
    return look?.elements.some(isListed) || !(await busyness.isBusy(performance.now() - started, TREE_MS));
  });
}
