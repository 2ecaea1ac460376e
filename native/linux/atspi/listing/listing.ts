// Lays the cached items out as the contract's list of nodes, in screen pixels.
import { isDeepStrictEqual } from 'node:util';
import { type AccessibleNode, type Role, TREE_TEXT_LIMIT } from '../../../contract/accessibility.js';
import { enclose, isEmpty, overlaps } from '../../../contract/geometry.js';
import { describe } from './describe.js';
import { type Item, subtree } from '../cache/item.js';
import { isSentence, STYLED, textOfPage } from '../content/prose.js';
import { has, ROLE, STATE } from '../bus/protocol.js';
// prettier-ignore
import {
  boundsOf, IN_FRAME, IN_POPUP, popupOf, type Stage, type Surroundings, surroundingsWithin, visiblePart,
} from './surroundings.js';
import type { Toolkit } from '../toolkits.js';
import { isInTextDocument, isPixel, isOutOfView, liesInView } from './visibility.js';

export interface View extends Stage {
  frame: Item;
  idOf: (item: Item) => string;
  labelOf: (path: string) => string | undefined;
}

const TAKES_SENTENCE = new Set<Role>(['group', 'listitem', 'cell', 'statusbar', 'alert', 'tooltip']);

/** `truncated` when there were more than `maxNodes`. */
export function listNodes(
  roots: Item[],
  view: View,
  maxNodes: number,
): { nodes: AccessibleNode[]; truncated: boolean } {
  const nodes: AccessibleNode[] = [];
  let truncated = false;
  // Siblings share their surroundings, so one comparison serves for all.
  const equals = new Map<Surroundings, Surroundings>();
  const isSame = (former: Surroundings, now: Surroundings): boolean =>
    former === now || equals.get(former) === now || (isDeepStrictEqual(former, now) && !!equals.set(former, now));
  const visit = (item: Item, parent: number, around: Surroundings): void => {
    if (item.hidden) return;
    if (nodes.length >= maxNodes) return void (truncated = true);
    let { listed } = item;
    // A label lies elsewhere in the tree, so its change does not reach the item.
    if (listed?.view !== view || item.facts.labelledBy || !isSame(listed.around, around)) {
      const node = nodeOf(item, parent, around, view);
      const children = listedChildren(item, node, view.toolkit);
      const within = children.length > 0 ? surroundingsWithin(item, around, view) : around;
      listed = item.listed = { view, around, within, node, children };
    }
    // The node may be in the last list, which must stay as it was.
    if (listed.node.parent !== parent) listed.node = { ...listed.node, parent };
    const index = nodes.push(listed.node) - 1;
    for (const child of listed.children) visit(child, index, listed.within);
  };
  for (const root of roots) if (!root.parent) visit(root, -1, surroundingsOf(root, view));
  return { nodes, truncated };
}

/** One item as the list would give it. */
export function singleNode(item: Item, view: View): AccessibleNode {
  return nodeOf(item, -1, surroundingsOf(item, view), view);
}

export function surroundingsOf(item: Item, view: View): Surroundings {
  if (!item.parent) return item === view.frame ? IN_FRAME : IN_POPUP;
  return surroundingsWithin(item.parent, surroundingsOf(item.parent, view), view);
}

/** Leaves out what only repeats the node's name or value. */
function listedChildren(item: Item, node: AccessibleNode, toolkit: Toolkit): Item[] {
  const { facts, children } = item;
  if (children.length === 0) return children;
  if (toolkit.showsPages) {
    if (node.role === 'edit')
      return subtree(item).filter((part) => part.facts.role === ROLE.link || part.facts.role === ROLE.image);
    const links = (run: Item): Item[] => (STYLED.has(run.facts.role) ? run.children.flatMap(links) : [run]);
    return isSentence(item) && node.name.trim() === textOfPage(item).trim() ? children.flatMap(links) : children;
  }
  if (!toolkit.tabHoldsPage) return children;
  // A GTK 3 tab holds its page, which lies outside it.
  if (node.role === 'tablist')
    return [...children, ...children.flatMap((tab) => (tab.facts.role === ROLE.pageTab ? tab.children : []))];
  if (node.role === 'tab' && item.parent?.facts.role === ROLE.pageTabList) return [];
  // A cell of a table in Writer is named by its address, and its text is in its paragraphs.
  const adds = ({ facts: part }: Item): boolean => !!part.reacts || has(part.states, STATE.multiLine);
  return facts.role === ROLE.tableCell && node.name ? children.filter(adds) : children;
}

function nodeOf(item: Item, parent: number, around: Surroundings, view: View): AccessibleNode {
  const { facts } = item;
  const node = describe(item, view.toolkit, view.labelOf, around.disabled) as AccessibleNode;
  node.id = view.idOf(item);
  node.parent = parent;
  node.bounds = item.bounds = boundsOf(item, around, view);
  // A code editor takes its keys in a field with no size, and draws the text in the box around that.
  const box = isEmpty(node.bounds) && node.states.includes('multiline') && view.toolkit.showsPages && item.parent;
  if (box && box.facts.role !== ROLE.documentWeb) node.bounds = item.bounds = boundsOf(box, around, view);
  // Chromium makes a new node for a text that changes. The element around it stays, and so keeps its mark.
  if (view.toolkit.showsPages && TAKES_SENTENCE.has(node.role) && !facts.name && isSentence(item)) {
    const sentence = textOfPage(item);
    node.name = sentence.slice(0, TREE_TEXT_LIMIT).toWellFormed();
    if (sentence.length > TREE_TEXT_LIMIT) node.valueLength = sentence.length;
    if (node.role === 'group') {
      node.role = 'text';
      node.bounds = enclose(item.children.map((run) => boundsOf(run, around, view)).filter((rect) => !isEmpty(rect)));
    }
  }
  const popup = popupOf(item, node.bounds, around, view);
  if (popup) node.popup = popup;
  // Chromium wraps a menu in a menu bar.
  if (popup && node.role === 'menubar') node.role = 'menu';

  const clip = popup === around.popup && !isEmpty(node.bounds) ? around.clip : undefined;
  let inView = !clip || overlaps(clip, node.bounds);
  if (clip && item.parent?.facts.table && node.role !== 'header') {
    const seen = visiblePart(item, node.bounds, around, view);
    // Qt's table includes its scroll bar, which hides what little shows of the last row.
    inView =
      seen !== undefined &&
      (!view.toolkit.partRowsUnusable || seen.height === node.bounds.height || seen.height === clip.height);
    if (seen && inView) node.bounds = seen;
  }
  const showsAnyway = (): boolean =>
    view.toolkit.looseShowing ? liesInView(item) : isInTextDocument(item) && !isPixel(facts.extents);
  if (!inView || (isOutOfView(view.toolkit, facts) && !showsAnyway())) {
    node.states.push('offscreen');
    node.actions.push('scroll_into_view');
  }
  return node;
}
