import { unless } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { FIELDS, takesText } from '../perception/roles.js';
import { controlAct } from '../action/target/control.js';
import { Disappointment, type Expected } from '../action/verdict/expectation.js';
import { giveValue } from './field-proof.js';
import { perform, type Outcome } from '../action/course/perform.js';
import type { Scene } from '../action/course/scene.js';
import { selectOption } from './choice.js';
import { locateElement, type Target } from '../action/target/target.js';
import { isToggle, setToggle } from './toggle.js';
import { typeAct } from './text/typing.js';

const isField = (element: Element): boolean =>
  FIELDS.has(element.role) || takesText(element) || isToggle(element) || element.role === 'list';

/** Gives a field a value in whatever way its kind takes one, and checks that it holds. */
export async function setField(scene: Scene, target: Target, value: string, expected: Expected = {}): Promise<Outcome> {
  const { look, element } = await locateElement(scene, target, { suits: isField });
  const field = { mark: element.mark, name: element.name || undefined };
  if (isToggle(element)) return setToggle(scene, element, value, expected);

  if (element.range) {
    // Typed into a spin button, a number counts only once the focus leaves.
    const setting = giveValue(scene, element, controlAct(field, 'set_value', value), expected);
    const set = await (takesText(element) ? unless(setting, 'unsupported') : setting);
    if (set) return set;
  }
  const hasEntry =
    element.role === 'combobox' && look.elements.some((each) => each.parent === element.key && takesText(each));
  const isDrawn = element.source !== 'accessibility' && element.role !== 'combobox';
  const typed = element.role !== 'list' && (takesText(element) || hasEntry || isDrawn || element.role === 'edit');
  if (!typed) return selectOption(scene, field, value, expected);

  const outcome = {
    ...(await perform(scene, typeAct(field, { text: value }), expected)),
    did: `set ${describe(element)}`,
  };
  if (outcome.verdict === 'no change') throw new Disappointment(outcome, 'it did not take the value.');
  return outcome;
}

/** Sets a value through accessibility where the app allows that, and else as a person would. */
export async function setValue(scene: Scene, target: Target, value: string, expected: Expected): Promise<Outcome> {
  const { look, element } = await locateElement(scene, target, {
    suits: ({ actions }) => actions.includes('set_value'),
  });
  const isText = element.source === 'accessibility' && takesText(element) && !element.range;
  const ref = { window: look.window, id: element.key };
  const passage = isText ? await unless(scene.accessibility.passage(ref, 0), 'unsupported') : undefined;
  // An app may apply a value to the whole document, or keep it from the script that holds the real text.
  if (passage && passage.scope !== 'whole') return setField(scene, target, value, expected);
  const set = await unless(giveValue(scene, element, controlAct(target, 'set_value', value), expected), 'unsupported');
  return set ?? setField(scene, target, value, expected);
}
