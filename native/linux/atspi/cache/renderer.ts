// Chromium answers from a copy of the page's tree, which its renderer brings up to date every 150 ms, or every
// 500 ms for what only moved. A hit test makes the renderer send everything at once, but is itself answered before
// that: with the last true hit if that node holds the point, else with a guess.
//
// A point outside the page hits the document, which holds every point. So after one such request every answer is
// "the document", and the first other answer is the renderer's own, sent after all that it had kept back.
import { setTimeout as sleep } from 'node:timers/promises';
import { center, containsPoint, isEmpty, type Point, type Rect } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { type Item, subtree } from './item.js';
import { Accessible, Component, COORDINATES, has, pathOf, ROLE, ROOT_PATH, STATE } from '../bus/protocol.js';

const OUTSIDE = Component.at(-100_000, -100_000, COORDINATES.screen);
/** A renderer that runs a script, or shows `alert()`, does not answer. */
const FLUSH_PATIENCE_MS = 150;
const EDGE_PIXELS = 2;
const MAX_POLL_MS = 8;
/** These follow each other at once, since a timer's least wait is longer than a round trip. */
const EAGER_POLLS = 3;

const isPage = ({ facts }: Item): boolean => facts.role === ROLE.documentWeb;
const isShowing = (item: Item): boolean => !item.hidden && has(item.facts.states, STATE.showing);

/** The pages in view, without the frames inside them. */
export function pagesIn(item: Item): Item[] {
  if (item.hidden) return [];
  return isPage(item) ? [item] : item.children.flatMap(pagesIn);
}

export function pageOf(item: Item): Item | undefined {
  const outer = item.parent && pageOf(item.parent);
  return outer ?? (isPage(item) ? item : undefined);
}

/** Chromium builds a page's tree only once it is asked what a screen reader would ask. */
export async function wake(app: App, frame: string): Promise<void> {
  await Promise.all([ROOT_PATH, frame].map((path) => app.ask(path, [Accessible.attributes, Accessible.relations])));
}

/** The path of what truly lies at a point. It is the page's own if the renderer names nothing else in time. */
export async function askRenderer(app: App, page: Item, point: Point, patienceMs: number): Promise<string | undefined> {
  const deadline = performance.now() + patienceMs;
  const inside = Component.at(point.x, point.y, COORDINATES.screen);
  const pause = async (round: number): Promise<void> => {
    if (round >= EAGER_POLLS) await sleep(Math.min(MAX_POLL_MS, (round - EAGER_POLLS) / 2));
  };
  let hit = pathOf(await app.get(page.path, inside));
  for (let round = 0; hit && hit !== page.path; round++) {
    if (performance.now() > deadline) return page.path;
    await pause(round);
    hit = pathOf((await app.ask(page.path, [inside, OUTSIDE]))[0]);
  }
  for (let round = 0; hit === page.path && performance.now() < deadline; round++) {
    await pause(round);
    hit = pathOf(await app.get(page.path, inside));
  }
  // Halves the next request's wait.
  app.get(page.path, OUTSIDE).catch(() => undefined);
  return hit;
}

/** Makes the renderer send what it has kept back. Resolves with whether that was seen to arrive. */
export async function flush(app: App, page: Item, near?: Item): Promise<boolean> {
  const point = (near && edgeOf(near, page)) ?? landmark(page);
  if (!point) return app.get(page.path, OUTSIDE).then(() => false);
  const hit = await askRenderer(app, page, point, FLUSH_PATIENCE_MS);
  return hit !== undefined && hit !== page.path;
}

/** Each frame has a renderer of its own, which only a point inside it reaches. */
export function framesInView(page: Item): Item[] {
  return subtree(page).filter((item) => item !== page && isPage(item) && isShowing(item));
}

/** A point just inside an item's top edge, clear of its text and of rounded corners, if that is in view. */
export function edgeOf(item: Item, page: Item): Point | undefined {
  const [own, view] = [item.facts.extents, page.facts.extents];
  if (item === page || !isShowing(item) || !own || !view || isEmpty(own)) return undefined;
  const point = { x: center(own).x, y: Math.min(own.y + EDGE_PIXELS, center(own).y) };
  return containsPoint(view, point) ? point : undefined;
}

/** A point where there is more than the bare document. */
function landmark(page: Item): Point | undefined {
  let stray: Point | undefined;
  function within(item: Item, holders: Rect[]): Point | undefined {
    for (const child of item.children) {
      if (!isShowing(child) || isPage(child)) continue;
      const { extents } = child.facts;
      const inner = within(child, extents && !isEmpty(extents) ? [...holders, extents] : holders);
      const point = inner ?? edgeOf(child, page);
      // The edge of a row that is partly scrolled away lies outside its list.
      if (point && holders.every((holder) => containsPoint(holder, point))) return point;
      stray ??= point;
    }
    return undefined;
  }
  return within(page, []) ?? stray;
}
