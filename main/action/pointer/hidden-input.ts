// A page hides a check box or a radio button, and draws its own in the label.
import { containsRect, right } from '../../../native/contract/geometry.js';
import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import { pageOf } from '../../perception/pages.js';
import type { Actor } from '../course/actor.js';
import type { Located } from '../course/aim.js';
import { checkEnabled, checkReceptive } from '../course/readiness.js';
import type { Sent } from '../verdict/outcome.js';

const SPECK = 2;

/** Whether it has no size to speak of, or lies beside the page, where no scrolling reaches. */
export function isHiddenInput({ look, element, point }: Located): boolean {
  if (!look || !element || point || !['checkbox', 'radio', 'switch'].includes(element.role)) return false;
  const { bounds } = element;
  const page = pageOf(look, element)?.bounds;
  if (!page) return false;
  if (Math.min(bounds.width, bounds.height) <= SPECK || right(bounds) < page.x - page.width) return true;
  // Chromium gives one without a size the box of its line, and calls it out of view.
  const line = look.elements.find(({ key }) => key === element.parent)?.bounds ?? page;
  return element.states.includes('offscreen') && containsRect(page, bounds) && containsRect(line, bounds);
}

/** No pointer can reach it, and its label may be in no tree, so the browser is asked to click it. */
export async function pressHidden(actor: Actor, located: Located): Promise<Sent> {
  const [look, element] = [located.look!, located.element!];
  checkEnabled(element);
  await checkReceptive(actor, look);
  if (!(await actor.ask(look.window, element, 'invoke')))
    throw new ToolError('obscured', `${describe(element)} is hidden. Click its label.`);
  const holds = async (): Promise<boolean> =>
    (await actor.node(look.window, element))?.states.includes('checked') !== element.states.includes('checked');
  return { did: `clicked ${describe(element)}`, proof: { by: 'state', holds } };
}
