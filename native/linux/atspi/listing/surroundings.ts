// What an item inherits from those above it: where it is drawn, and what cuts it off.
import type { NativeWindow, WindowHandle } from '../../../contract/display.js';
import {
  bottom,
  center,
  containsPoint,
  containsRect,
  enclose,
  intersect,
  isEmpty,
  type Rect,
} from '../../../contract/geometry.js';
import { isPlaced, type Item } from '../cache/item.js';
import { anchorToPopup } from './popup-anchor.js';
import { centredOn, misfit, project, type Projection } from './projection.js';
import { has, ROLE, STATE } from '../bus/protocol.js';
import type { Toolkit } from '../toolkits.js';

/** A window as it lies on the screen. */
export interface Stage {
  toolkit: Toolkit;
  projection: Projection;
  /** Topmost first. */
  popups: NativeWindow[];
  /** The app's own word on where a popup lies is not to be trusted. */
  guessesPopups?: boolean;
}

export interface Surroundings {
  /** Where the window's own does not hold. */
  projection?: Projection;
  /** For all that a Wayland popup holds. */
  anchor?: Projection;
  clip?: Rect;
  popup?: WindowHandle;
  inMenu?: boolean;
  /** GTK 4 does not pass this on by itself. */
  disabled?: boolean;
}

export const IN_FRAME: Surroundings = {};
export const IN_POPUP: Surroundings = { inMenu: true };
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };
const UNPLACED: Projection = { scale: 0, x: 0, y: 0 };
const MENUS = new Set([ROLE.menu, ROLE.popupMenu]);
const PANES = new Set([ROLE.scrollPane, ROLE.viewport]);
const HEADERS = new Set([ROLE.tableColumnHeader, ROLE.columnHeader]);
/** How much larger than a popover its window may be, in the app's pixels. */
const SHADOW_PIXELS = 64;

export function projectionOf(item: Item, around: Surroundings, stage: Stage): Projection {
  const anchor = stage.toolkit.entryIsMenu ? undefined : anchorOf(item, stage);
  const own = ownProjection(item, around, stage) ?? anchor ?? around.anchor;
  if (own) return own;
  // The GTK widgets among LibreOffice's own know where they are.
  return around.projection && item.facts.attributes.toolkit === undefined ? around.projection : stage.projection;
}

export function boundsOf(item: Item, around: Surroundings, stage: Stage): Rect {
  const { extents } = item.facts;
  return isPlaced(extents) ? project(projectionOf(item, around, stage), extents) : NOWHERE;
}

export function popupOf(item: Item, bounds: Rect, around: Surroundings, stage: Stage): WindowHandle | undefined {
  if (stage.popups.length === 0 || !(around.inMenu || isPopupBody(item, stage))) return undefined;
  const holding = isEmpty(bounds) ? undefined : stage.popups.find((popup) => containsRect(popup.bounds, bounds));
  return (
    holding?.handle ?? around.popup ?? stage.popups.find((popup) => containsPoint(popup.bounds, center(bounds)))?.handle
  );
}

export function surroundingsWithin(item: Item, around: Surroundings, stage: Stage): Surroundings {
  const { facts } = item;
  const bounds = boundsOf(item, around, stage);
  const popup = popupOf(item, bounds, around, stage);
  const inMenu = around.inMenu || isPopupBody(item, stage) || undefined;
  // A popup is not cut off by the pane that its owner scrolls in.
  let clip = popup === around.popup && inMenu === around.inMenu ? around.clip : undefined;
  // A browser says itself what is out of view, and knows what overflows a pane unharmed.
  if (!stage.toolkit.showsPages && (PANES.has(facts.role) || facts.table) && !isEmpty(bounds)) {
    clip = clip ? (intersect(clip, bounds) ?? NOWHERE) : bounds;
  }
  const projection = ownProjection(item, around, stage) ?? around.projection ?? officeProjection(item, stage);
  const insensitive = stage.toolkit.sensitivityNotInherited && facts.extents && !has(facts.states, STATE.sensitive);
  const disabled = around.disabled || insensitive || undefined;
  const anchor = anchorOf(item, stage) ?? around.anchor;
  const same = anchor === around.anchor && popup === around.popup && inMenu === around.inMenu && clip === around.clip;
  return same && projection === around.projection && disabled === around.disabled
    ? around
    : { projection, anchor, clip, popup, inMenu, disabled };
}

/** The part of a table's cell that can be seen. Rows scroll away beneath the headers. */
export function visiblePart(cell: Item, bounds: Rect, around: Surroundings, stage: Stage): Rect | undefined {
  const seen = around.clip && intersect(around.clip, bounds);
  const header = cell.parent?.children.find(({ facts, hidden }) => !hidden && HEADERS.has(facts.role));
  if (!seen || !header) return seen;
  return intersect(seen, { ...seen, y: Math.max(seen.y, bottom(boundsOf(header, around, stage))) });
}

/** For an item that counts differently from those around it, as does all that it holds. */
function ownProjection(item: Item, around: Surroundings, stage: Stage): Projection | undefined {
  if (isPopover(item, stage)) return popoverProjection(item, around, stage);
  const page = stage.toolkit.ownPageScale && item.facts.role === ROLE.documentWeb && !around.projection;
  return page ? pageProjection(item, stage) : undefined;
}

/** Chromium counts its own controls in logical pixels and a page in physical ones, so a page outgrows its pane. */
function pageProjection({ facts, parent }: Item, { projection }: Stage): Projection {
  const [page, pane] = [facts.extents, parent?.facts.extents];
  const growth = page && pane ? Math.max(page.width / pane.width, page.height / pane.height) : 1;
  return growth > (1 + projection.scale) / 2 ? { ...projection, scale: 1 } : projection;
}

function anchorOf(item: Item, stage: Stage): Projection | undefined {
  const { toolkit, popups, projection } = stage;
  if (!stage.guessesPopups || toolkit.showsPages || toolkit.popovers || !isPopupBody(item, stage)) return undefined;
  const parts = toolkit.entryIsMenu ? item.children.filter(({ facts }) => has(facts.states, STATE.showing)) : [item];
  const content = enclose(parts.map(({ facts }) => facts.extents).filter(isPlaced));
  return isEmpty(content) ? undefined : (anchorToPopup(content, popups, projection, menusAbove(item)) ?? UNPLACED);
}

function menusAbove({ parent }: Item): number {
  return parent ? menusAbove(parent) + Number(MENUS.has(parent.facts.role)) : 0;
}

function isPopupBody(item: Item, stage: Stage): boolean {
  const { role } = item.facts;
  const dropDown = (role === ROLE.list || role === ROLE.listBox) && item.parent?.facts.role === ROLE.comboBox;
  return MENUS.has(role) || dropDown || isPopover(item, stage);
}

function isPopover({ facts, children }: Item, { toolkit }: Stage): boolean {
  return toolkit.popovers && (facts.role === ROLE.menu || children[0]?.facts.name === 'GtkPopoverContent');
}

/** GTK 4 places a popover on the widget that it points at. Its window, known by its size, says where it is. */
function popoverProjection({ facts: { extents } }: Item, around: Surroundings, stage: Stage): Projection {
  const { scale } = stage.projection;
  const slack = ({ bounds }: NativeWindow): number => (extents ? misfit(bounds, extents, scale) : Infinity);
  const [popup] = stage.popups.filter((other) => other.handle !== around.popup).sort((a, b) => slack(a) - slack(b));
  // Without its window a popover has no place at all, which is better than a wrong one.
  return extents && popup && slack(popup) <= SHADOW_PIXELS ? centredOn(popup.bounds, extents, scale) : UNPLACED;
}

/** LibreOffice places its widgets as if GTK's menu bar took no room. The GTK widget that holds them knows better. */
function officeProjection({ facts, children }: Item, { toolkit, projection }: Stage): Projection | undefined {
  const pane = toolkit.hostsOffice && children.length === 1 ? children[0]!.facts : undefined;
  if (pane?.role !== ROLE.rootPane || !isPlaced(pane.extents) || !isPlaced(facts.extents)) return undefined;
  if (pane.extents.width !== facts.extents.width || pane.extents.height !== facts.extents.height) return undefined;
  const { scale, x, y } = projection;
  const [dx, dy] = [facts.extents.x - pane.extents.x, facts.extents.y - pane.extents.y];
  return { scale, x: x + dx * scale, y: y + dy * scale };
}
