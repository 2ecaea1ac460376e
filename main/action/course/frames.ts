import { hasCode, unless } from '../../core/errors.js';
import type { Element } from '../../perception/element.js';
import { bringIntoView } from '../pointer/bring-into-view.js';
import type { Actor } from './actor.js';
import { Tried } from './tried.js';

const MOST_FRAMES = 8;
const BUILD_MS = 3000;

const isUnread = ({ role, states }: Element): boolean =>
  role === 'document' && states.includes('busy') && states.includes('offscreen');

/**
 * Runs a search for a target. A browser may tell nothing of another site's frame until that has been in view, so
 * after a miss each such frame is scrolled to, and the search is made again.
 */
export async function throughFrames<T>(actor: Actor, find: () => Promise<T>): Promise<T> {
  const visited = new Set<number>();
  for (;;) {
    const started = performance.now();
    try {
      return await find();
    } catch (error) {
      if (!hasCode(error, 'not_found') || visited.size >= MOST_FRAMES) throw error;
      const searched = actor.windows.flatMap(({ id }) => actor.model.latest(id) ?? []);
      const [unread] = searched
        .filter(({ time, window }) => time >= started && actor.sees(window))
        .flatMap((look) => look.elements.filter(isUnread).map((element) => ({ look, element })))
        .filter(({ element }) => !visited.has(element.mark));
      if (!unread) throw error;
      const { look, element } = unread;
      visited.add(element.mark);
      await actor.gate.permit({ kind: 'control', window: look.window, element, action: 'scroll_into_view' });
      actor.attention.touch(look);
      await actor.gate.turn(() => unless(bringIntoView(actor, look, element, new Tried()), 'obscured', 'stale'));
      const pages = (elements: readonly Element[]): number => elements.filter(({ url }) => url !== undefined).length;
      await actor.deadline.poll(
        BUILD_MS,
        async () => pages((await actor.lookAgain(look.window)).elements) > pages(look.elements),
      );
    }
  }
}
