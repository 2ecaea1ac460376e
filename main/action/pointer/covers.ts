// Evidence that a target is covered, for where the app's own hit test is missing or overlooks things.
import type { Role } from '../../../native/contract/accessibility.js';
import { containsPoint, inflate, intersect, type Point, type Rect } from '../../../native/contract/geometry.js';
import { unless } from '../../core/errors.js';
import { isListed, type Element } from '../../perception/element.js';
import { Family } from '../../perception/family.js';
import type { Look } from '../../perception/screen-model.js';
import type { Sight } from '../target/sight.js';

/** What takes a press wherever it lies. A field or a list may have a button of another family drawn inside it. */
const SOLID = new Set<Role>(['dialog', 'alert', 'button', 'link', 'checkbox', 'radio', 'switch']);
const ALWAYS_DRAWN = new Set<Role>(['button', 'link', 'checkbox', 'radio', 'switch']);
/** A plain patch of colour differs at least from what is around it. */
const MARGIN = 2;
const MIN_SIDE = 12;
const BYTES_PER_PIXEL = 4;

/** An unrelated element that claims the point too. Without a hit test, either may be on top. */
export function rivalAt(look: Look, family: Family, element: Element, point: Point): Element | undefined {
  const holders = family.ancestors(element);
  return look.elements.find(
    (other) =>
      SOLID.has(other.role) &&
      other.source === 'accessibility' &&
      other.key !== element.key &&
      other.popup === element.popup &&
      (isListed(other) || other.role === 'dialog') &&
      containsPoint(other.bounds, point) &&
      !holders.includes(other) &&
      !family.ancestors(other).some(({ key }) => key === element.key),
  );
}

/** A page's modal dialog, if the point is on its backdrop. What lies behind that leaves the tree, but stays legible. */
export function modalOver({ elements, popups }: Look, point: Point): Element | undefined {
  const dialogs = elements.filter(
    ({ role, states }) => role === 'dialog' && states.includes('modal') && !states.includes('offscreen'),
  );
  if (dialogs.length === 0 || popups.some(({ bounds }) => containsPoint(bounds, point))) return undefined;
  const family = new Family(elements);
  const inPages = dialogs.flatMap((dialog) => {
    const page = family.ancestors(dialog).find(({ url }) => url !== undefined);
    return page && containsPoint(page.bounds, point) ? dialog : [];
  });
  return inPages.some(({ bounds }) => containsPoint(bounds, point)) ? undefined : inPages.at(-1);
}

/** Whether one flat colour shows where a control should: the sign of a cover that is in no tree. */
export async function isPaintedOver(
  sight: Sight,
  { window }: Look,
  element: Element,
  hitTested: boolean,
): Promise<boolean> {
  const { bounds, name, role } = element;
  if (!ALWAYS_DRAWN.has(role) || name === '' || Math.min(bounds.width, bounds.height) < MIN_SIDE) return false;
  const region = intersect(inflate(bounds, MARGIN), window.bounds);
  if (!region || element.popup || !(await isFlat(sight, region))) return false;
  // A page may lay an invisible button over a picture. One that holds text is meant to be seen.
  if (!hitTested) return true;
  const drawn = await unless(sight.accessibility.locateText({ window, id: element.key }, name), 'unsupported', 'stale');
  return drawn?.some((rect) => intersect(rect, bounds)) ?? false;
}

async function isFlat(sight: Sight, region: Rect): Promise<boolean> {
  const { rgba } = await sight.display.capture(region);
  return rgba.every((byte, at) => byte === rgba[at % BYTES_PER_PIXEL]);
}
