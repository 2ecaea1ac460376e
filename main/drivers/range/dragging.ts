// Moves a slider with the pointer, correcting by the value that it shows on the way.
import { center, containsPoint, inflate, intersect, type Point } from '../../../native/contract/geometry.js';
import type { Actor } from '../../action/course/actor.js';
import type { LocatedElement } from '../../action/course/aim.js';
import type { Act } from '../../action/course/act.js';
import { carryOut } from '../../action/course/perform.js';
import { pointerIntent } from '../../action/pointer/pointer.js';
import { reach } from '../../action/pointer/reach.js';
import { locateElement } from '../../action/target/target.js';
import type { Element } from '../../perception/element.js';
import { isAt, positionOf } from '../../perception/ranges.js';
import { markOf } from '../field-proof.js';

const ANSWER_MS = 500;
const PROBE_PIXELS = 30;
const MAX_MOVES = 12;
/** How much longer than wide a slider is when its box is the track, and not the thumb. */
const TRACK_SHAPE = 3;

/** Where the thumb is drawn. */
function thumbOf(element: Element): Point {
  const { bounds, range } = element;
  const { x, y, width, height } = bounds;
  const share = range ? (positionOf(element) - range.min) / (range.max - range.min) : 0.5;
  const along = (length: number): number => Math.round(Math.min(length - 3, Math.max(2, share * length)));
  if (width > TRACK_SHAPE * height) return { ...center(bounds), x: x + along(width) };
  return height > TRACK_SHAPE * width ? { ...center(bounds), y: y + height - along(height) } : center(bounds);
}

function grip(slider: Element): Act {
  return {
    async aim(actor) {
      const located = await locateElement(actor, markOf(slider));
      return { ...located, intent: pointerIntent(located, 'left') };
    },
    async attempt(actor, aim, tried) {
      const element = aim.element!;
      const thumb = intersect(inflate({ ...thumbOf(element), width: 1, height: 1 }, 1), element.bounds);
      const reached = await reach(
        actor,
        { look: aim.look, element: { ...element, bounds: thumb ?? element.bounds } },
        tried,
      );
      if (!reached) return undefined;
      const { point, guard } = reached;
      const sent = await actor.display.input(
        [
          { type: 'move', ...point },
          { type: 'button', button: 'left', down: true },
        ],
        guard,
      );
      return sent === 'sent' ? { did: 'gripped' } : undefined;
    },
  };
}

/** Goes as near as a pixel allows. It runs under the desktop lock. */
export async function dragTo(actor: Actor, { look, element }: LocatedElement, wanted: number): Promise<void> {
  const { display, deadline } = actor;
  const read = async (): Promise<number> => positionOf((await actor.node(look.window, element)) ?? {});
  await carryOut(actor, grip(element));
  const start = await display.pointer();
  const moveTo = async (axis: 'x' | 'y', offset: number): Promise<number> => {
    const before = await read();
    const point = { ...start, [axis]: start[axis] + offset };
    if (!containsPoint(look.window.bounds, point)) return before;
    await display.input([{ type: 'move', ...point }], {});
    await deadline.poll(ANSWER_MS + look.lagMs, async () => (await read()) !== before);
    return read();
  };

  const isUpright = element.bounds.height > TRACK_SHAPE * element.bounds.width;
  for (const axis of isUpright ? (['y', 'x'] as const) : (['x', 'y'] as const)) {
    // The press itself may have moved it.
    const first = await moveTo(axis, 0);
    const way = (wanted > first ? 1 : -1) * (axis === 'x' ? 1 : -1);
    let [offset, value] = [0, first];
    for (const probe of [way, 3 * way, -3 * way]) {
      if (value !== first || isAt(value, wanted)) break;
      value = await moveTo(axis, (offset = probe * PROBE_PIXELS));
    }
    const tried = new Set([0, offset]);
    let perPixel = (value - first) / offset;
    for (let moves = 0; moves < MAX_MOVES && perPixel && !isAt(value, wanted); moves++) {
      const pixels = (wanted - value) / perPixel;
      offset += Math.round(pixels) || Math.sign(pixels);
      if (tried.has(offset)) break;
      tried.add(offset);
      value = await moveTo(axis, offset);
      if (value > (element.range?.min ?? -Infinity) && value < (element.range?.max ?? Infinity))
        perPixel = (value - first) / offset || perPixel;
    }
    if (value !== first || isAt(value, wanted)) break;
  }
  await display.input([{ type: 'button', button: 'left', down: false }], {});
}
