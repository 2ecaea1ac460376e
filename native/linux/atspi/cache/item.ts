import type { AccessibleNode, CellRange } from '../../../contract/accessibility.js';
import type { Rect } from '../../../contract/geometry.js';
import { has, ROLE, STATE, type StateSet } from '../bus/protocol.js';

/** What a cheap look at a node gives. Extents are in the app's own coordinates. */
export interface Placement {
  states: StateSet;
  extents: Rect | undefined;
}

/** What an app says about one node, in its own terms. */
export interface Facts extends Placement {
  role: number;
  name: string;
  description: string;
  attributes: Record<string, string>;
  automationId?: string;
  text?: string;
  /** Set when `text` is only a part. */
  textLength?: number;
  range?: { min: number; max: number; current: number };
  table?: { rows: number; columns: number };
  /** The part of a sheet that is in view. */
  inView?: CellRange;
  url?: string;
  /** A combo box's selected option. */
  choice?: string;
  /** The path of its label. */
  labelledBy?: string;
  /** Set for a web element with a click handler, and for a table cell that is a check box. */
  reacts?: 'click' | 'toggle';
  scrolls?: boolean;
  /** A paragraph that Writer has split may go on claiming the focus. */
  lacksCaret?: boolean;
  /** Drawn over its siblings, inside the window. */
  floats?: boolean;
}

/** A node to be read. */
export interface Child {
  /** The same for as long as the node lives. It is the path, except for a sheet's cells, whose paths are lent. */
  key: string;
  path: string;
  cell?: { row: number; column: number };
  /** For a run of Firefox's text, which is no node: `path` is its parent's, and these are its offsets in that text. */
  run?: { start: number; end: number; facts: Facts };
}

/** A node in the cache. */
export interface Item extends Child {
  parent: Item | undefined;
  facts: Facts;
  /** A hidden item is kept, without children, so that it is noticed when it appears. */
  hidden: boolean;
  children: Item[];
  /** Set when the cache had no room for all of its children. */
  incomplete?: boolean;
  /** Set once it has been listed. */
  id?: string;
  /** On the screen, as of the last listing. */
  bounds?: Rect;
  /** What the last listing made of it, for as long as that holds. */
  listed?: { view: object; around: object; within: object; node: AccessibleNode; children: Item[] };
}

/** GTK 3 puts a widget that it does not draw at the least 32-bit number. */
const NOWHERE = -(2 ** 31);

export const isPlaced = (rect: Rect | undefined): rect is Rect => rect !== undefined && rect.x > NOWHERE / 2;

export const isSheet = (table: Item | undefined): boolean => table?.parent?.facts.role === ROLE.documentSpreadsheet;

/** Chromium builds the tree of another site's frame only once that has been in view. */
export const isUnreadFrame = ({ facts, children }: Item): boolean =>
  facts.role === ROLE.internalFrame && children.length === 0 && !has(facts.states, STATE.showing);

export function closest(item: Item | undefined, matches: (item: Item) => boolean): Item | undefined {
  while (item && !matches(item)) item = item.parent;
  return item;
}

/** The item and all that is shown within it, in document order. */
export function subtree(item: Item, into: Item[] = []): Item[] {
  if (item.hidden) return into;
  into.push(item);
  for (const child of item.children) subtree(child, into);
  return into;
}
