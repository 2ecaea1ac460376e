import type { Act } from '../action/course/act.js';
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { checkEnabled, checkNoKeyHeld, checkReceptive, hasKeyboard, isSteady } from '../action/course/readiness.js';
import { locateElement } from '../action/target/target.js';
import type { Sent } from '../action/verdict/outcome.js';
import type { Element } from '../perception/element.js';
import { markOf } from './field-proof.js';

/** An act that sets a value with keys, which `work` sends once the window has the keyboard. */
export function keyedAct(
  field: Element,
  value: string,
  work: (actor: Actor, field: LocatedElement) => Promise<Sent>,
): Act {
  return {
    async aim(actor) {
      const { look, element } = await locateElement(actor, markOf(field));
      return { look, element, intent: { kind: 'control', window: look.window, element, action: 'set_value', value } };
    },
    async attempt(actor, aim, tried) {
      const [look, element] = [aim.look!, aim.element!];
      checkNoKeyHeld(actor);
      checkEnabled(element);
      await checkReceptive(actor, look);
      if (!(await hasKeyboard(actor, look, tried)) || !(await isSteady(actor, look, tried))) return undefined;
      return work(actor, { look, element });
    },
  };
}
