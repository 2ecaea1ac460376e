import { isEmpty, overlaps, type Rect } from '../../../contract/geometry.js';
import { closest, isPlaced, type Item, type Placement } from '../cache/item.js';
import { has, ROLE, STATE } from '../bus/protocol.js';
import type { Toolkit } from '../toolkits.js';

const MENU_PARTS = new Set([ROLE.menu, ROLE.popupMenu, ROLE.comboBox]);
const SCROLLERS = new Set([ROLE.viewport, ROLE.documentWeb, ROLE.table, ROLE.treeTable]);
const FIREFOX_SCROLLERS = new Set([ROLE.documentWeb, ROLE.pageTabList, ROLE.menu]);

/** Hidden under every toolkit, wherever it lies. */
export const isSwitchedOff = (states: Placement['states']): boolean =>
  !has(states, STATE.visible) && !has(states, STATE.showing);

/** Writer lists only what is in view, and never marks as showing a paragraph that was first read out of view. */
export const isInTextDocument = (item: Item | undefined): boolean =>
  closest(item, ({ facts }) => facts.role === ROLE.documentText) !== undefined;

/** The box that Writer gives to what it takes to be out of view. */
export const isPixel = (size: Pick<Rect, 'width' | 'height'> | undefined): boolean =>
  size !== undefined && size.width <= 1 && size.height <= 1;

/** Whether a node is not drawn at all, as opposed to scrolled away. */
export function isHidden(toolkit: Toolkit, role: number, place: Placement, parent: Item | undefined): boolean {
  const { states, extents } = place;
  if (has(states, STATE.defunct)) return true;
  if (toolkit.neverShowing) return !has(states, STATE.visible) || (extents?.width === 0 && extents.height === 0);
  // Qt calls a closed drop-down's list showing, and LibreOffice keeps a flat copy of its menu bar.
  if (extents && isEmpty(extents) && (role === ROLE.menuBar || parent?.facts.role === ROLE.comboBox)) return true;
  if (toolkit.looseShowing) return isHiddenInFirefox(role, place, parent);
  if (has(states, STATE.showing)) return false;
  if (!has(states, STATE.visible)) return true;
  if (isInTextDocument(parent)) return false;
  return toolkit.hiddenLikeScrolled && !isScrolledAway(role, place, parent);
}

function isHiddenInFirefox(role: number, { states, extents }: Placement, parent: Item | undefined): boolean {
  if (!has(states, STATE.visible)) return true;
  // The menu bar is folded away until Alt is pressed.
  if (role === ROLE.toolBar && extents && isEmpty(extents) && !parent?.parent) return true;
  // A select's list always claims to show. The one that opens is a menu of the browser's own.
  if (role === ROLE.menu && parent?.facts.attributes.tag === 'select') return true;
  // A tab in the background has the states of what is scrolled away.
  return !has(states, STATE.showing) && !closest(parent, ({ facts }) => FIREFOX_SCROLLERS.has(facts.role));
}

/** GTK 3 has the same states for a widget on another page and for one outside its viewport. */
function isScrolledAway(role: number, { extents }: Placement, parent: Item | undefined): boolean {
  if (!parent || role === ROLE.scrollBar || MENU_PARTS.has(role) || MENU_PARTS.has(parent.facts.role)) return false;
  if (parent.facts.role === ROLE.pageTab && !has(parent.facts.states, STATE.selected)) return false;
  const neverLaidOut = extents !== undefined && extents.width <= 1 && extents.height <= 1;
  return !neverLaidOut && closest(parent, (item) => SCROLLERS.has(item.facts.role)) !== undefined;
}

/** Firefox does not call showing what lets clicks through, as a toast does. Nothing around such a node cuts it off. */
export function liesInView({ facts: { extents }, parent }: Item): boolean {
  if (!extents || isEmpty(extents) || parent?.facts.role === ROLE.menu) return false;
  const cutsOff = ({ facts }: Item): boolean =>
    facts.extents !== undefined && has(facts.states, STATE.showing) && !overlaps(facts.extents, extents);
  return !closest(parent, cutsOff);
}

/** By the toolkit's own word, which GTK 4 does not give. */
export function isOutOfView(toolkit: Toolkit, { states, extents }: Placement): boolean {
  // A GTK 3 cell goes on showing after it has scrolled away, but loses its place.
  return !toolkit.neverShowing && (!has(states, STATE.showing) || (extents !== undefined && !isPlaced(extents)));
}
