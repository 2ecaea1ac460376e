// Firefox has no node for a run of text. An element's text holds its own words, with a placeholder for each child.
// The words between the placeholders become items here, so that its pages have the shape of Chromium's.
import { isEmpty, type Rect } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { type Child, type Facts, type Item, subtree } from '../cache/item.js';
import { UNREAD } from '../cache/item-store.js';
import { project } from '../listing/projection.js';
import { withoutPadding } from './prose.js';
import { EMBEDDED_OBJECT, ROLE, STATE, type StateSet, Text } from '../bus/protocol.js';

const INHERITED = [STATE.visible, STATE.showing, STATE.enabled, STATE.sensitive, STATE.editable];
const INHERITED_BITS = INHERITED.reduce((bits, state) => bits | (1 << state), 0);

/** A text's box, in the unit of a node's. */
export const inLogicalPixels = (app: App, box: Rect): Rect => project({ scale: 1 / app.pointScale, x: 0, y: 0 }, box);

/** Firefox gathers each kind of fact only once it has been asked for one. Until then a run has its parent's box. */
export function isMeasured(page: Item): boolean {
  const runs = subtree(page).filter(({ run, facts }) => run && facts.name.trim());
  const placed = ({ facts, parent }: Item): boolean => facts.extents !== parent?.facts.extents;
  return !!page.facts.extents && !isEmpty(page.facts.extents) && (runs.length === 0 || runs.some(placed));
}

/** The element's children and the runs of `text` between them, in reading order. */
export async function withRuns(app: App, path: string, owner: Facts, text: string, paths: string[]): Promise<Child[]> {
  const states: StateSet = [owner.states[0] & INHERITED_BITS, 0];
  const nodes = paths.map((each): Child => ({ key: each, path: each }));
  const children: Child[] = [];
  const measures: Promise<void>[] = [];
  const pieces = text.split(EMBEDDED_OBJECT);
  let start = 0;
  pieces.forEach((piece, index) => {
    const end = start + [...piece].length;
    if (piece !== '') {
      const facts: Facts = { ...UNREAD, role: ROLE.static, states, name: withoutPadding(piece) };
      children.push({ key: `${path}#${index}`, path, run: { start, end, facts } });
      const measure = app.get(path, Text.extents(start, end, app.toolkit.coordinates));
      measures.push(
        measure.then(([x, y, width, height] = [0, 0, 0, 0]) => {
          const box = inLogicalPixels(app, { x, y, width, height });
          facts.extents = isEmpty(box) ? (piece.trim() ? owner.extents : undefined) : box;
        }),
      );
    }
    if (index < pieces.length - 1 && nodes[index]) children.push(nodes[index]);
    start = end + 1;
  });
  await Promise.all(measures);
  return [...children, ...nodes.slice(pieces.length - 1)];
}
