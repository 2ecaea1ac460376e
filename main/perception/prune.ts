import { isDeepStrictEqual } from 'node:util';
import type { AccessibleNode } from '../../native/contract/accessibility.js';
import type { NativeWindow } from '../../native/contract/display.js';
import { area, intersect, isEmpty, type Rect } from '../../native/contract/geometry.js';
import { withDatesJoined } from './dates.js';
import type { Sighting } from './element.js';
import { withFieldsNamed } from './labels.js';
import { inReadingOrder } from './reading-order.js';
import { CAPTIONED, FIELDS, VIEWPORTS } from './roles.js';
import { tidy, toSighting } from './sighting.js';

export interface Pruned {
  /** In reading order. */
  sightings: Sighting[];
  /** Where the tree says nothing about what is drawn. */
  opaque: Rect[];
  /** Kept so that the next pruning can reuse unchanged subtrees. */
  basis?: { tree: readonly AccessibleNode[]; shape: Shape; places: string; twigs: (Twig | undefined)[] };
}

/** The tree's structure, as indexes into its nodes. */
interface Shape {
  children: number[][];
  roots: number[];
}

/** The pruned form of one node and its descendants. */
interface Twig {
  context: Context;
  sighting: Sighting | undefined;
  below: Twig[];
}

/** All that a node's twig depends on outside its own subtree. */
interface Context {
  clip: Rect;
  holder: Sighting | undefined;
  scrolls: boolean;
  popup: string | undefined;
}

/** A tree whose elements all lie in a strip, such as a title bar's buttons, does not explain its window. */
const TITLE_STRIP = 48;
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

/** Turns an accessibility tree into what is visible and useful. Unchanged parts keep `earlier`'s sightings. */
export function prune(
  tree: readonly AccessibleNode[],
  window: NativeWindow,
  popups: readonly NativeWindow[],
  earlier?: Pruned,
): Pruned {
  const { children, roots } =
    earlier?.basis && haveOneShape(earlier.basis.tree, tree) ? earlier.basis.shape : shapeOf(tree);
  // A named group with nothing inside, such as a cell of a layout table, has only its text to show.
  const isText = (node: AccessibleNode, index: number): boolean =>
    node.role === 'group' && node.name !== '' && children[index]!.length === 0;
  const nodes = tree.map((node, index): AccessibleNode => (isText(node, index) ? { ...node, role: 'text' } : node));
  const surfaces = new Map(popups.map((popup) => [popup.handle, popup.bounds]));
  const places = JSON.stringify([...surfaces]);
  const twigs = earlier?.basis?.places === places ? unchangedTwigs(earlier.basis, tree) : [];

  /** The text inside a node, or undefined if a control is inside too. */
  function caption(index: number): string[] | undefined {
    const parts: string[] = [];
    for (const child of children[index]!) {
      const { role, name, popup } = nodes[child]!;
      if (popup !== nodes[index]!.popup) continue;
      if (!['text', 'image', 'icon', 'group', 'heading', 'separator'].includes(role)) return undefined;
      const inner = caption(child);
      if (!inner) return undefined;
      parts.push(...(tidy(name) && role !== 'group' ? [tidy(name)] : inner));
    }
    return parts;
  }

  function cluesIn(index: number): string[] {
    const { className, imageFile } = nodes[index]!;
    return [className ?? [], imageFile ?? [], ...children[index]!.map(cluesIn)].flat();
  }

  function visit(indexes: number[], context: Context): Twig[] {
    // Siblings share one context, so one comparison serves for all.
    const former = twigs[indexes.find((index) => twigs[index]) ?? -1]?.context;
    if (former && isDeepStrictEqual(former, context)) context = former;
    return ordered(indexes).map((index) =>
      twigs[index]?.context === context ? twigs[index] : (twigs[index] = grow(index, context)),
    );
  }

  function grow(index: number, context: Context): Twig {
    const node = nodes[index]!;
    const { holder, scrolls } = context;
    if (node.role === 'scrollbar' || node.role === 'separator') return { context, sighting: undefined, below: [] };
    const entersPopup = node.popup !== undefined && node.popup !== context.popup;
    const clip = entersPopup ? (surfaces.get(node.popup!) ?? context.clip) : context.clip;
    const inner = CAPTIONED.has(node.role) ? caption(index) : undefined;
    const sighting = toSighting(node, clip, inner, holder);
    if (inner && !/[\p{L}\p{N}]/u.test(sighting.name)) sighting.clues = cluesIn(index);

    const below = children[index]!.filter((child) => !inner || nodes[child]!.popup !== node.popup);
    const worthless = sighting.structural && node.role === 'group' && !sighting.name && !node.automationId;
    // What has no box, and was not scrolled away, is not drawn at all.
    const undrawn = !sighting.structural && isEmpty(node.bounds) && !(scrolls && node.states.includes('offscreen'));
    const wraps = worthless && ((below.length < 2 && !node.className) || holder?.role === 'combobox');
    const kept = !undrawn && !wraps && !repeats(sighting, holder);
    const clips = VIEWPORTS.has(node.role) && !isEmpty(node.bounds);
    const within: Context = {
      clip: clips ? (intersect(node.bounds, clip) ?? NOWHERE) : clip,
      holder: kept ? sighting : holder,
      scrolls: scrolls || VIEWPORTS.has(node.role) || entersPopup,
      popup: node.popup,
    };
    return { context, sighting: kept ? sighting : undefined, below: below.length > 0 ? visit(below, within) : [] };
  }

  function ordered(siblings: number[]): number[] {
    // A node without a box, such as a web page's wrapper, cannot be sorted by position, so the app's order is kept.
    if (siblings.some((index) => isEmpty(nodes[index]!.bounds) && children[index]!.length > 0)) return siblings;
    const inPopup = (index: number): boolean => nodes[index]!.popup !== nodes[nodes[index]!.parent]?.popup;
    const inPlace = siblings.filter((index) => !inPopup(index));
    return [...inReadingOrder(inPlace, (index) => nodes[index]!.bounds), ...siblings.filter(inPopup)];
  }

  const top = visit(roots, { clip: window.bounds, holder: undefined, scrolls: false, popup: undefined });
  const sightings = withFieldsNamed(withDatesJoined(gather(top, [])));
  return {
    sightings,
    opaque: opaqueAreas(sightings, window, popups),
    basis: { tree, shape: { children, roots }, places, twigs },
  };
}

function shapeOf(tree: readonly AccessibleNode[]): Shape {
  const shape: Shape = { children: tree.map(() => []), roots: [] };
  tree.forEach((node, index) => (shape.children[node.parent] ?? shape.roots).push(index));
  return shape;
}

function haveOneShape(a: readonly AccessibleNode[], b: readonly AccessibleNode[]): boolean {
  return a.length === b.length && a.every((node, index) => node === b[index] || node.parent === b[index]!.parent);
}

/** The earlier twigs whose subtrees are unchanged, by their node's index. */
function unchangedTwigs(earlier: NonNullable<Pruned['basis']>, tree: readonly AccessibleNode[]): (Twig | undefined)[] {
  if (earlier.tree.length !== tree.length) return [];
  const twigs = [...earlier.twigs];
  const changed = [...tree.keys()].filter((index) => tree[index] !== earlier.tree[index]);
  if (changed.length === tree.length) return [];
  for (const nodes of [earlier.tree, tree]) {
    for (const index of changed) for (let at = index; at >= 0; at = nodes[at]!.parent) twigs[at] = undefined;
  }
  return twigs;
}

function gather(twigs: readonly Twig[], sightings: Sighting[]): Sighting[] {
  for (const { sighting, below } of twigs) {
    if (sighting) sightings.push(sighting);
    gather(below, sightings);
  }
  return sightings;
}

/** Whether it only says again what its holder says: a field's own text, a combo box's arrow. */
function repeats(sighting: Sighting, holder: Sighting | undefined): boolean {
  if (!holder || holder.structural || sighting.popup !== holder.popup) return false;
  if (holder.role === 'combobox' && sighting.role === 'button') return true;
  if (sighting.role !== 'text' && sighting.role !== 'image') return false;
  if (holder.role === 'edit' || holder.states.includes('password')) return true;
  const echoes = CAPTIONED.has(holder.role) || FIELDS.has(holder.role) || holder.role === 'statusbar';
  return echoes && (holder.name.includes(sighting.name) || holder.value === sighting.name);
}

function opaqueAreas(sightings: readonly Sighting[], window: NativeWindow, popups: readonly NativeWindow[]): Rect[] {
  const shown = sightings.filter((each) => !each.structural && !each.states.includes('offscreen'));
  const barePopups = popups.filter(({ handle }) => !shown.some((each) => each.popup === handle));
  const explained = shown.some(({ bounds }) => bounds.y + bounds.height > window.bounds.y + TITLE_STRIP);
  const holders = new Set(shown.map((each) => each.parent));
  const blank = shown.filter(
    ({ role, value, key }) => !holders.has(key) && (role === 'canvas' || (role === 'terminal' && value === undefined)),
  );
  const body = explained || (shown.length > 0 && window.bounds.height < 2 * TITLE_STRIP) ? [] : [window.bounds];
  const inWindow = [...body, ...blank.map((each) => each.bounds)].filter((rect) => area(rect) > 0);
  return [...barePopups.map((popup) => popup.bounds), ...inWindow];
}
