import type { Actor } from '../action/course/actor.js';
import type { Target } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { controlAct } from '../action/target/control.js';
import { locateElement } from '../action/target/target.js';
import type { Expected } from '../action/verdict/expectation.js';
import { Disappointment, type Outcome } from '../action/verdict/outcome.js';
import { unless } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { FIELDS, takesText } from '../perception/roles.js';
import { markOf } from './field-proof.js';
import { driversFor } from './index.js';
import { isToggle } from './toggle.js';
import { typeAct } from './typing.js';

const isField = (element: Element): boolean =>
  FIELDS.has(element.role) || takesText(element) || isToggle(element) || element.role === 'list';

/** Gives a field a value in whatever way its kind takes one, and checks that it holds. */
export async function setField(actor: Actor, target: Target, value: string, expected: Expected = {}): Promise<Outcome> {
  const located = await locateElement(actor, target, { suits: isField });
  const { look, element } = located;
  for (const driver of driversFor(element, look)) {
    if (!driver.set) break;
    const outcome = await driver.set(actor, located, value, expected);
    if (outcome) return outcome;
  }
  const outcome = {
    ...(await perform(actor, typeAct(markOf(element), { text: value }), expected)),
    did: `set ${describe(element)}`,
  };
  if (outcome.verdict === 'no change') throw new Disappointment(outcome, 'it did not take the value.');
  return outcome;
}

/** Sets a value through accessibility where the app allows that, and else as a person would. */
export async function setValue(actor: Actor, target: Target, value: string, expected: Expected): Promise<Outcome> {
  const set = await unless(perform(actor, controlAct(target, 'set_value', value), expected), 'unsupported');
  return set ?? setField(actor, target, value, expected);
}
