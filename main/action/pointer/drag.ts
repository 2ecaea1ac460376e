import { center, type Point } from '../../../native/contract/geometry.js';
import type { ModifierKey } from '../../../native/contract/input.js';
import { keysDown, keysUp } from '../../conventions/keys.js';
import { ToolError } from '../../core/errors.js';
import { describe } from '../../perception/describe.js';
import type { Act } from '../course/act.js';
import type { Target } from '../course/aim.js';
import { describeCover, raise } from '../course/readiness.js';
import { checkOnScreen, screenPoint, windowAt } from '../target/point-target.js';
import { locate } from '../target/target.js';
import { along, stepsIn, travel } from './motion.js';
import { describeLocated, pointerIntent } from './pointer.js';
import { reach } from './reach.js';

export interface Drag {
  to: Target;
  via?: Point[];
  modifiers?: ModifierKey[];
  duration_ms?: number;
}

const DEFAULT_MS = 250;
/** Toolkits begin a drag only after a press has lasted, and drop only after the target has answered a move. */
const GRIP_MS = 40;
const HOVER_MS = 120;

export function dragAct(
  from: Target,
  { to, via = [], modifiers = [], duration_ms: durationMs = DEFAULT_MS }: Drag,
): Act {
  return {
    async aim(actor) {
      const source = await locate(actor, from);
      // A named destination is in the same window unless another is given. A point may be anywhere.
      const window = to.window ?? (to.name === undefined ? undefined : source.look?.window.id);
      const end = await locate(actor, { ...to, window, image: to.x === undefined ? undefined : from.image });
      return {
        ...source,
        intent: pointerIntent(source, 'left'),
        destination: { ...end, intent: pointerIntent(end, 'left') },
      };
    },
    async attempt(actor, aim, tried) {
      const destination = aim.destination!;
      const { look, element, point } = destination;
      if (!point && element?.states.includes('offscreen')) {
        throw new ToolError(
          'obscured',
          `${describe(element)} is out of view. Scroll until both ends of the drag show.`,
        );
      }
      const end = point ?? center(element!.bounds);
      const under = await windowAt(actor, end);
      if (under?.id !== look?.window.id) {
        if (look && tried.may('raiseDestination')) return void (await raise(actor, look.window));
        throw new ToolError(
          'obscured',
          `The drag would end on ${under ? describeCover(actor, under) : 'the desktop'}. Move the windows apart.`,
        );
      }
      const corners = via.map((each) => screenPoint(actor, { ...each, image: from.image }));
      for (const corner of corners) await checkOnScreen(actor, corner);
      const reached = await reach(actor, aim, tried);
      if (!reached) return undefined;

      const { display, deadline } = actor;
      // Some covers show only to a guard, and none can be checked in mid-drag.
      const last = await display.windowAt(end);
      if (last && (await display.input([], { under: { point: end, window: last } })) !== 'sent') return undefined;
      const grip = await display.input(
        [{ type: 'move', ...reached.point }, ...keysDown(modifiers), { type: 'button', button: 'left', down: true }],
        reached.guard,
      );
      if (grip !== 'sent') return undefined;
      deadline.doing = 'dragging';
      await deadline.sleep(GRIP_MS);
      await travel(actor, along([reached.point, ...corners, end], stepsIn(durationMs)), durationMs);
      // Moves that go nowhere keep the exchange between source and target going, and draw nothing.
      await travel(actor, [end, end, end], HOVER_MS);
      if (!actor.isHolding('button')) {
        throw new ToolError(
          'unknown_outcome',
          'The button was let go in mid-drag, when a broker was replaced. Observe.',
        );
      }
      await display.input([{ type: 'button', button: 'left', down: false }, ...keysUp(modifiers)], {});
      if (look) actor.attention.touch(look);
      return {
        did: `dragged ${describeLocated(aim)} to ${describeLocated(destination)}`,
        proof: { by: 'change', counts: 'movement' },
        before: look?.window.id === aim.look?.window.id ? aim.look : look,
      };
    },
  };
}
