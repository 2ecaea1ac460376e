// A page may take, correct or drop a field's text only when the focus leaves it.
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { ControlKeys } from '../action/keyboard/control-keys.js';
import { PROVEN, type Sent } from '../action/verdict/outcome.js';
import { pageOf } from '../perception/pages.js';
import { successorOf } from './field-proof.js';
import { keyedAct } from './keyed.js';

const LEAVE_MS = 500;
const ANSWER_MS = 150;

/** Takes the focus off a field, and with `returns` puts it back. Gives the field as it then is, if it is still there. */
export async function leave(
  actor: Actor,
  field: LocatedElement,
  returns: boolean,
): Promise<LocatedElement | undefined> {
  const work = async (by: Actor, { look, element }: LocatedElement): Promise<Sent> => {
    const hasLeft = async (): Promise<boolean> => !(await by.node(look.window, element))?.states.includes('focused');
    const page = pageOf(look, element);
    if (page && !(await hasLeft()) && (await by.ask(look.window, page, 'focus'))) {
      await by.deadline.poll(LEAVE_MS + look.lagMs, hasLeft);
      await by.deadline.sleep(ANSWER_MS + look.lagMs);
      if (returns && (await by.node(look.window, element))) await ControlKeys.focus(by, look, element);
    }
    return { did: 'left', proof: PROVEN };
  };
  const typed = successorOf(field.element, await actor.lookAgain(field.look.window));
  if (typed) await perform(actor, keyedAct(typed, typed.value ?? '', work));
  const look = await actor.lookAgain(field.look.window);
  const element = successorOf(field.element, look);
  return element && { look, element };
}
