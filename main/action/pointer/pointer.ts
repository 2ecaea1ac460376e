import { center, enclose } from '../../../native/contract/geometry.js';
import type { Button, InputEvent, ModifierKey } from '../../../native/contract/input.js';
import { keysDown, keysUp } from '../../conventions/keys.js';
import { describe } from '../../perception/describe.js';
import { takesText } from '../../perception/roles.js';
import type { Intent } from '../../supervision/gate/gate.js';
import type { Act } from '../course/act.js';
import type { Actor } from '../course/actor.js';
import type { Located, Target } from '../course/aim.js';
import { windowAt } from '../target/point-target.js';
import { hasTarget, locate, type LocateOptions } from '../target/target.js';
import { isHiddenInput, pressHidden } from './hidden-input.js';
import { reach } from './reach.js';

/** Chromium takes two presses with one time stamp for the same press. */
const REPEAT_MS = 10;

export interface Click {
  button?: Button;
  count?: number;
  modifiers?: ModifierKey[];
}

export function describeLocated({ element, point }: Located): string {
  if (!point) return element ? describe(element) : 'the window';
  return `${point.x},${point.y}${element ? ` on ${describe(element)}` : ''}`;
}

export function pointerIntent({ look, element, point }: Located, button: Button | undefined): Intent {
  const place = point ?? center(element?.bounds ?? look?.window.bounds ?? enclose([]));
  const { window, elements } = look ?? {};
  return { kind: 'pointer', window, element, elements, point: place, button, presses: button !== undefined };
}

/** Finds a target with `find`, which may be `locate` or something that knows better. */
export function clickOn(
  find: (actor: Actor) => Promise<Located>,
  { button = 'left', count = 1, modifiers = [] }: Click = {},
): Act {
  return {
    async aim(actor) {
      const located = await find(actor);
      return { ...located, intent: pointerIntent(located, button) };
    },
    async attempt(actor, aim, tried) {
      const isPlain = button === 'left' && count === 1 && modifiers.length === 0;
      if (isPlain && isHiddenInput(aim)) return pressHidden(actor, aim);
      const reached = await reach(actor, aim, tried);
      if (!reached) return undefined;
      const stroke = [true, false].map((down): InputEvent => ({ type: 'button', button, down }));
      const events: InputEvent[] = [
        { type: 'move', ...reached.point },
        ...keysDown(modifiers),
        ...stroke,
        ...keysUp(modifiers),
      ];
      if ((await actor.display.input(events, reached.guard)) !== 'sent') return undefined;

      for (let more = count - 1; more > 0; more--) {
        await actor.deadline.sleep(REPEAT_MS);
        await actor.display.input(events, { under: reached.guard.under });
      }
      actor.holds.lastClick = { point: reached.point, time: performance.now() };

      const { element } = aim;
      const verb = `${['', 'double-', 'triple-'][count - 1] ?? ''}${button === 'left' ? '' : `${button}-`}clicked`;
      const focuses = element && (takesText(element) || element.role === 'cell' || element.role === 'table');
      const invokes = element?.actions.includes('invoke') && button === 'left' && !aim.point;
      return {
        did: `${verb} ${describeLocated(aim)}`,
        gesture: verb,
        proof: { by: 'change', counts: focuses ? 'focus' : undefined },
        advice: invokes ? 'if nothing follows, try method accessibility' : undefined,
      };
    },
  };
}

export function click(target: Target, how?: Click, options?: LocateOptions): Act {
  return clickOn((actor) => locate(actor, target, options), how);
}

/** Without a target, it acts where the pointer is. */
export function pointerAct(target: Target, action: 'hover' | 'down' | 'up', button: Button = 'left'): Act {
  return {
    async aim(actor) {
      const here =
        hasTarget(target) || action === 'hover' ? target : { window: 'desktop', ...(await actor.display.pointer()) };
      const located = await locate(actor, here);
      return { ...located, intent: pointerIntent(located, action === 'hover' ? undefined : button) };
    },
    async attempt(actor, aim, tried) {
      // What is being dragged lies under the pointer, so nothing can be checked there.
      const dragging = actor.isHolding('button');
      const dragTo = dragging && action !== 'down' && aim.intent.kind === 'pointer' ? aim.intent.point : undefined;
      const under = dragTo && (await windowAt(actor, dragTo));
      if (under) actor.admit(under);
      const reached = dragTo ? { point: dragTo, guard: {} } : await reach(actor, aim, tried, action === 'down');
      if (!reached) return undefined;
      const press: InputEvent[] = action === 'hover' ? [] : [{ type: 'button', button, down: action === 'down' }];
      if ((await actor.display.input([{ type: 'move', ...reached.point }, ...press], reached.guard)) !== 'sent')
        return undefined;
      const verb = {
        hover: 'hovered over',
        down: `holding the ${button} button on`,
        up: `released the ${button} button on`,
      }[action];
      return {
        did: `${verb} ${describeLocated(aim)}`,
        proof: {
          by: 'change',
          counts: dragging ? 'movement' : undefined,
          silent: action === 'down' ? 'it is held until action up' : undefined,
        },
      };
    },
  };
}
