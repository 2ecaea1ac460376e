// A page's open list that holds only the options around the current one, and makes the others as the arrows move.
import type { Actor } from '../../action/course/actor.js';
import type { LocatedElement } from '../../action/course/aim.js';
import { focusLost } from '../../action/course/readiness.js';
import { strike } from '../../conventions/keys.js';
import type { Element } from '../../perception/element.js';
import { match } from '../../perception/match.js';
import type { Look } from '../../perception/screen-model.js';

const STEP_MS = 500;
const MAX_OPTIONS = 500;

export const isCurrent = ({ states }: Element): boolean => states.includes('focused');

/** Makes the option the current one, under the desktop lock. Gives every option that it saw on the way. */
export async function walkTo(
  actor: Actor,
  { look }: LocatedElement,
  value: string,
  offered: (now: Look) => Element[],
): Promise<Element[]> {
  const seen = new Map<string, Element>();
  let options = offered(look);
  for (const key of ['down', 'up'] as const) {
    for (const visited = new Set<string>(); seen.size < MAX_OPTIONS;) {
      for (const each of options) seen.set(each.name, each);
      const at = options.findIndex(isCurrent);
      const wanted = options.indexOf(match(options, { name: value })[0]!);
      if (at < 0 || at === wanted) return [...seen.values()];
      const from = options[at]!.name;
      // A list that goes round has shown all that it has.
      if (visited.has(from)) return [...seen.values()];
      visited.add(from);
      const [way, steps] =
        wanted >= 0
          ? [wanted > at ? 'down' : 'up', Math.abs(wanted - at)]
          : [key, Math.max(1, key === 'down' ? options.length - 1 - at : at)];
      const events = Array.from({ length: steps }, () => strike([way])).flat();
      if ((await actor.display.input(events, { focus: look.window.handle })) !== 'sent')
        throw await focusLost(actor, look.window, 'so its list is still open');
      const moved = await actor.deadline.poll(STEP_MS + look.lagMs, async () => {
        options = offered(await actor.lookAgain(look.window));
        return options.some((each) => isCurrent(each) && each.name !== from);
      });
      if (!moved) break;
    }
  }
  return [...seen.values()];
}
