import { bottom, center, containsPoint, isEmpty, type Rect } from '../../../contract/geometry.js';
import { readPlacement } from '../cache/facts.js';
import { closest, isPlaced, type Item } from '../cache/item.js';
import { pageOf } from '../cache/renderer.js';
import type { LiveNode } from './live-node.js';
import { Component, has, ROLE, SCROLL_ANYWHERE, STATE, Text, Value } from '../bus/protocol.js';

const MAX_STEPS = 400;
/** Of the pane's height, so that no target falls between two steps. */
const STEP_FRACTION = 0.8;

/** Only browsers and LibreOffice scroll to a node on request. Elsewhere the pane's scroll bar is moved. */
export async function scrollIntoView(live: LiveNode): Promise<boolean> {
  const { app, item, node } = live;
  const { run, facts } = item;
  // What is in view already may lie under a sticky header or footer, which the middle of the page is clear of.
  const page = !run && !node.states.includes('offscreen') && pageOf(item)?.facts.extents;
  if (page && facts.extents) {
    const [x, y] = [facts.extents.x * app.pointScale, center(page).y * app.pointScale];
    const toMiddle = Component.scrollToPoint(app.toolkit.coordinates, x, y);
    if (await live.command(item.path, toMiddle)) return true;
  }
  const request = run ? Text.scrollTo(run.start, run.end, SCROLL_ANYWHERE) : Component.scrollTo(SCROLL_ANYWHERE);
  if (await live.command(item.path, request)) return true;
  const pane = closest(item.parent, (other) => verticalBar(other) !== undefined);
  const view = pane?.facts.extents;
  if (!pane || !isPlaced(view)) return !node.states.includes('offscreen');
  const bar = verticalBar(pane)!;
  const [start = 0, min = 0, max = 0] = await app.ask(bar, [Value.current, Value.minimum, Value.maximum]);
  const locate = async (): Promise<Rect | undefined> => {
    const extents = (await readPlacement(app, item.path))?.extents;
    return isPlaced(extents) && !isEmpty(extents) ? extents : undefined;
  };
  const moveTo = (value: number): Promise<boolean> => live.command(bar, Value.set(Math.min(max, Math.max(min, value))));

  // GTK 3 does not say where a widget out of view is, so the pane is paged from the top until it shows.
  let value = start;
  let place = await locate();
  for (let step = 0; !place && step < MAX_STEPS && (step === 0 || value < max); step++) {
    value = min + step * view.height * STEP_FRACTION;
    await moveTo(value);
    place = await locate();
  }
  if (!place) return (await moveTo(start)) && false;
  if (place.y >= view.y && bottom(place) <= bottom(view)) return true;

  // A bar counts pixels or rows, which one step tells apart.
  value = (await app.get(bar, Value.current)) ?? value;
  const direction = center(place).y > center(view).y ? 1 : -1;
  await moveTo(value + direction);
  const pixelsPerUnit = Math.abs(((await locate()) ?? place).y - place.y) || 1;
  await moveTo(value + Math.round((center(place).y - center(view).y) / pixelsPerUnit));
  const final = await locate();
  return (
    app.toolkit.placesLagScrolling || (final !== undefined && containsPoint(view, { x: view.x, y: center(final).y }))
  );
}

/** Qt wraps each scroll bar in a plain widget. */
function verticalBar(pane: Item): string | undefined {
  const candidates = pane.children.flatMap((child) =>
    child.facts.role === ROLE.filler && child.children.length === 1 ? child.children : child,
  );
  const upright = ({ facts: { states, extents } }: Item): boolean =>
    has(states, STATE.vertical) || (isPlaced(extents) && extents.height > extents.width);
  return candidates.find((child) => child.facts.role === ROLE.scrollBar && !child.hidden && upright(child))?.path;
}
