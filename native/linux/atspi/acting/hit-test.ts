import { containsPoint, type Point } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { closest, type Item, subtree } from '../cache/item.js';
import { textOfPage } from '../content/prose.js';
import { unproject } from '../listing/projection.js';
import { Accessible, Component, COORDINATES, has, pathOf, ROLE, ROOT_PATH, STATE } from '../bus/protocol.js';
import { askRenderer, edgeOf, flush, pagesIn } from '../cache/renderer.js';
import { topmostAt } from './stacking.js';
import type { WindowTree } from '../cache/window-tree.js';

/** A bare spot of a page and a busy renderer answer alike. The wait is longer where the cache expects a node. */
const PATIENCE_MS = { usual: 60, busy: 1500 };
const MAX_DEPTH = 200;
const LINE_HEIGHT = 80;
const INERT = new Set([
  ROLE.label,
  ROLE.section,
  ROLE.paragraph,
  ROLE.static,
  ROLE.image,
  ROLE.listItem,
  ROLE.tableCell,
]);
const ENTRIES = new Set([ROLE.pageTab, ROLE.checkMenuItem, ROLE.radioMenuItem]);
const TOGGLES = new Set([ROLE.checkBox, ROLE.radioButton, ROLE.toggleButton, ROLE.switch]);

/** The keys of the nodes under a point, innermost first. Undefined where the toolkit cannot tell what covers what. */
export async function hitTest(tree: WindowTree, screenPoint: Point): Promise<string[] | undefined> {
  if (tree.inPopup(screenPoint)) return undefined;
  if (tree.app.toolkit.rendererCopy) return hitPage(tree, screenPoint);
  if (tree.app.toolkit.ownHitTest) return hitFirefox(tree, screenPoint);
  await tree.refresh();
  const top = topmostAt(tree.root, screenPoint);
  return top && keysFrom(tree, top.key);
}

/** Firefox answers from a copy of what the page last painted, so a fresh change is given time to reach that. */
async function hitFirefox(tree: WindowTree, screenPoint: Point): Promise<string[] | undefined> {
  await tree.outwaitLag(screenPoint);
  const projection = tree.projectionOf(tree.root);
  const point = unproject(projection, screenPoint);
  const request = Component.at(screenPoint.x - projection.x, screenPoint.y - projection.y, COORDINATES.screen);
  let path = tree.frame;
  // An answer may stop at the edge of a document.
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const inner = pathOf(await tree.app.get(path, request));
    if (!inner || inner === path) break;
    path = inner;
  }
  if (path === tree.frame) return undefined;
  return keysFrom(tree, inputUnder(tree.mirror.get(path), point) ?? runAt(tree, path, point) ?? path);
}

/**
 * A styled check box lies under a part of its own label, and a press on that is a press on it. Chromium may leave the
 * label out, and name the line that holds it.
 */
function inputUnder(hit: Item | undefined, point: Point): string | undefined {
  if (!hit || !INERT.has(hit.facts.role)) return undefined;
  const label = closest(hit, ({ facts }) => facts.role === ROLE.label);
  if (!label && (hit.facts.extents?.height ?? Infinity) > LINE_HEIGHT) return undefined;
  const beside = label?.parent?.children.filter(
    ({ facts }) => facts.name !== '' && facts.name === textOfPage(label).trim(),
  );
  return [...(label ? subtree(label) : hit.children), ...(beside ?? [])].find(
    (each) => TOGGLES.has(each.facts.role) && each.facts.attributes.tag === 'input' && holds(each, point),
  )?.key;
}

/** A browser names elements, and not the runs of text in them. */
function runAt(tree: WindowTree, path: string, point: Point): string | undefined {
  return tree.mirror.get(path)?.children.find((child) => child.facts.role === ROLE.static && holds(child, point))?.key;
}

async function hitPage(tree: WindowTree, screenPoint: Point): Promise<string[] | undefined> {
  const pointIn = (page: Item): Point => unproject(tree.projectionOf(page), screenPoint);
  const page = pagesIn(tree.root).findLast((item) => holds(item, pointIn(item)));
  if (!page) return undefined;
  const point = pointIn(page);
  const answer = await pathAt(tree.app, page, point);
  if (!answer) return undefined;
  const path = inScrolledFrame(tree.mirror.get(answer), page, point)?.path ?? answer;
  const at = performance.now();
  const keys = await keysFrom(tree, inputUnder(tree.mirror.get(path), point) ?? runAt(tree, path, point) ?? path);
  if (path !== page.path) tree.lastHit = { keys, at };
  return keys;
}

/**
 * Chromium hands a point on to another site's frame without allowing for how far the page is scrolled, and the frame
 * then names its document. That shows the frame to be uncovered. Within it, a box counts if no other holds the point.
 */
function inScrolledFrame(hit: Item | undefined, page: Item, point: Point): Item | undefined {
  const top = page.facts.extents?.y ?? 0;
  if (!hit || hit === page || hit.facts.role !== ROLE.documentWeb) return undefined;
  // Only what lies before the frame shows that the page has not been scrolled.
  const tops = page.children.flatMap(({ facts }) => facts.extents?.y ?? []);
  const isFirst = closest(hit, ({ parent }) => parent === page) === page.children[0];
  if (!isFirst && tops.every((y) => y >= top)) return undefined;
  const boxes = subtree(hit).filter((item) => item.facts.role !== ROLE.static && holds(item, point));
  const inner = boxes.at(-1);
  return boxes.every((box) => closest(inner, (item) => item === box)) ? inner : undefined;
}

async function pathAt(app: App, page: Item, point: Point): Promise<string | undefined> {
  const expected = innermost(page, point);
  const first = await askRenderer(app, page, point, PATIENCE_MS.usual);
  const [leaf, rival] =
    first === page.path ? subtree(page).filter((item) => hidesItsText(item) && holds(item, point)) : [];
  if (!leaf && (first === expected.path || (first === page.path && expected.children.length > 0))) return first;
  // A frame's answer to the last request can overtake this one's, so a surprise is asked about again.
  if (first !== page.path) return askRenderer(app, page, point, PATIENCE_MS.busy);
  // The renderer is busy, or the point is on the text in a toggle button, for which it names the document.
  if (leaf && !rival) {
    // Its text may fill it, so that the renderer names it nowhere. Whatever else lay there would have been named.
    const isAwake = await flush(app, page);
    const again = await askRenderer(app, page, point, isAwake ? PATIENCE_MS.usual : PATIENCE_MS.busy);
    return again === page.path ? leaf.path : again;
  }
  const edge = edgeOf(expected, page);
  const atEdge = edge && (await askRenderer(app, page, edge, PATIENCE_MS.busy));
  const second = await askRenderer(app, page, point, PATIENCE_MS.usual);
  return second === page.path && atEdge === expected.path ? atEdge : second;
}

function hidesItsText({ facts, children }: Item): boolean {
  const isOption = facts.role === ROLE.listItem && has(facts.states, STATE.selectable);
  const isLeaf = children.length === 0 && facts.attributes.tag !== 'input' && has(facts.states, STATE.showing);
  return isLeaf && (isOption || TOGGLES.has(facts.role) || ENTRIES.has(facts.role));
}

function holds({ hidden, facts }: Item, point: Point): boolean {
  return !hidden && facts.extents !== undefined && containsPoint(facts.extents, point);
}

function innermost(item: Item, point: Point): Item {
  const child = item.children.findLast((other) => holds(other, point));
  return child ? innermost(child, point) : item;
}

/** A cover that has just appeared is not in the cache, so the app is asked for its ancestors. */
async function keysFrom(tree: WindowTree, start: string): Promise<string[]> {
  const keys: string[] = [];
  for (let key: string | undefined = start; key && key !== ROOT_PATH && keys.length < MAX_DEPTH;) {
    keys.push(key);
    const item = tree.mirror.get(key);
    key = item ? item.parent?.key : pathOf(await tree.app.get(key, Accessible.parent));
  }
  return keys;
}
