// GTK 3 and Qt answer a hit test with the first child that holds the point, whatever lies over it, and GTK 4 misses a
// third of its own controls. All three list a widget's children from the bottom up, which tells what covers what.
import { containsPoint, isEmpty, type Point } from '../../../contract/geometry.js';
import { type Item, subtree } from '../cache/item.js';
import { has, ROLE, STATE } from '../bus/protocol.js';

/** Their children are parts of one drawing, whose boxes may overlap in any order. */
// prettier-ignore
const DRAWINGS = new Set([
  ROLE.table, ROLE.treeTable, ROLE.tree, ROLE.tableCell, ROLE.comboBox, ROLE.menuBar, ROLE.menu, ROLE.popupMenu,
  ROLE.documentText, ROLE.documentSpreadsheet,
]);
/** They lie over the edges of their neighbours, and mostly let a click through. */
const TRIM = new Set([ROLE.scrollBar, ROLE.separator]);

/** Where widgets lie over each other at a point, the top one, or else something in it that has a name. */
export function topmostAt(root: Item, point: Point): Item | undefined {
  let contested = false;
  let item = root;
  while (!DRAWINGS.has(item.facts.role)) {
    const layers = partsOf(item).filter((part) => holds(part, point) && contentOf(part));
    const top = layers.findLast(({ facts }) => facts.floats) ?? layers.at(-1);
    if (!top) break;
    contested ||= layers.length > 1;
    item = top;
  }
  return contested ? contentOf(item) : undefined;
}

/** A GTK 3 tab holds its page, which lies outside it. */
function partsOf({ children }: Item): Item[] {
  return children.flatMap((child) => (child.facts.role === ROLE.pageTab ? [child, ...child.children] : child));
}

function holds({ hidden, facts, bounds }: Item, point: Point): boolean {
  return !hidden && !TRIM.has(facts.role) && bounds !== undefined && containsPoint(bounds, point);
}

/** The first part that shows something. A box with none may be a placeholder, which takes no clicks. */
function contentOf(item: Item): Item | undefined {
  return subtree(item).find(({ facts, bounds }) => {
    if (!bounds || isEmpty(bounds) || TRIM.has(facts.role)) return false;
    const named = facts.name !== '' && !/^(Gtk|Adw)[A-Z]/.test(facts.name);
    return named || !!facts.text || facts.role === ROLE.animation || has(facts.states, STATE.focusable);
  });
}
