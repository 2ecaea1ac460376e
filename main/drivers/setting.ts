import type { Actor } from '../action/course/actor.js';
import type { LocatedElement, Target } from '../action/course/aim.js';
import { throughFrames } from '../action/course/frames.js';
import { perform } from '../action/course/perform.js';
import { chooseWindow } from '../action/target/choose-window.js';
import { controlAct } from '../action/target/control.js';
import { locateElement, windowOfMark } from '../action/target/target.js';
import { isExpecting, type Expected } from '../action/verdict/expectation.js';
import { Disappointment, type Outcome } from '../action/verdict/outcome.js';
import { unless } from '../core/errors.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { match } from '../perception/match.js';
import { pageOf } from '../perception/pages.js';
import { FIELDS, takesText } from '../perception/roles.js';
import { pickDate } from './calendar.js';
import { isOption } from './choice/options.js';
import { suggesting } from './choice/suggestions.js';
import { toolbarChoice } from './choice/toolbar.js';
import { inOwnFormat, partsOf, thumbsOf, type Part } from './compound.js';
import { isSpeck, markOf } from './field-proof.js';
import { driversFor } from './index.js';
import { checkParsed, dayIn } from './parsed.js';
import { isToggle } from './toggle.js';
import { typeAct } from './typing.js';
import { inputsLabelled, isUpload, upload } from './upload.js';

/** A script that draws its own select keeps the real one, shrunk to a speck, under the same label. */
const isField = (element: Element): boolean =>
  !(element.role === 'combobox' && isSpeck(element)) &&
  (FIELDS.has(element.role) || takesText(element) || isToggle(element) || element.role === 'list');

/** Gives a field a value in whatever way its kind takes one, and checks that it holds. */
export async function setField(actor: Actor, target: Target, value: string, expected: Expected = {}): Promise<Outcome> {
  const { name } = target;
  if (name !== undefined && (target.mark ?? target.near ?? target.nth) === undefined && target.window !== 'desktop') {
    // These are not found by their label as other fields are: two thumbs share one, and a file input adds to it.
    const look = await actor.look(await chooseWindow(actor, target.window));
    const named = match(look.elements, { name });
    const thumbs = thumbsOf(named, value);
    if (thumbs) return setParts(actor, thumbs, expected);
    const inputs = named.length === 0 && isUpload(undefined, value) ? inputsLabelled(look, name) : [];
    if (inputs.length === 1) return upload(actor, { look, element: inputs[0]! }, value, expected);
  }
  const located = await throughFrames(actor, () => locateElement(actor, target, { suits: isField }));
  return setLocated(actor, located, value, expected);
}

async function setLocated(actor: Actor, located: LocatedElement, value: string, expected: Expected): Promise<Outcome> {
  const { look, element } = located;
  const isOffered = (): boolean => match(look.elements.filter(isOption), { name: value }).length > 0;
  if (isUpload(element, value) && !isOffered()) return upload(actor, located, value, expected);
  const parts = partsOf(located, value);
  if (parts) return setParts(actor, parts, expected);
  const setPart = (part: Element, text: string): Promise<Outcome> => setField(actor, { mark: part.mark }, text);
  const day = dayIn(value);
  const opensPicker = element.role === 'button' || (element.role === 'edit' && element.states.includes('readonly'));
  const picked =
    day &&
    opensPicker &&
    pageOf(look, element) &&
    !isOffered() &&
    (await pickDate(actor, located, day, expected, setPart));
  if (picked) return picked;
  const lists = [suggesting, toolbarChoice].filter((driver) => driver.matches(element, look));
  for (const driver of lists.length > 0 ? lists : driversFor(element, look)) {
    if (!driver.set) break;
    const outcome = await driver.set(actor, located, value, expected);
    if (outcome) return outcome;
  }
  const outcome = {
    ...(await perform(actor, typeAct(markOf(element), { text: inOwnFormat(element, value) }), expected)),
    did: `set ${describe(element)}`,
  };
  if (outcome.verdict === 'no change') throw new Disappointment(outcome, 'it did not take the value.');
  return isExpecting(expected) ? outcome : checkParsed(actor, located, value, outcome, setPart);
}

/** The whole is only as sure as its least sure part. */
async function setParts(actor: Actor, parts: Part[], expected: Expected): Promise<Outcome> {
  const outcomes: Outcome[] = [];
  for (const part of parts) {
    // One thumb's limits follow the other, with no word from the app.
    await actor.node(await windowOfMark(actor, part.element.mark), part.element);
    const located = await locateElement(actor, markOf(part.element));
    outcomes.push(await setLocated(actor, located, part.value, part === parts.at(-1) ? expected : {}));
  }
  const { verdict, note } = outcomes.find((each) => each.verdict !== 'confirmed') ?? outcomes.at(-1)!;
  return { ...outcomes.at(-1)!, verdict, note, did: `set ${parts.map(({ element }) => describe(element)).join(', ')}` };
}

/** Sets a text through accessibility where the app allows that, and else as `setField` does. */
export async function setValue(actor: Actor, target: Target, value: string, expected: Expected): Promise<Outcome> {
  const suits = ({ actions }: Element): boolean => actions.includes('set_value');
  const located = await unless(locateElement(actor, target, { suits }), 'not_found', 'ambiguous');
  const isPlain =
    located &&
    !pageOf(located.look, located.element) &&
    !toolbarChoice.matches(located.element, located.look) &&
    !['slider', 'spinbutton'].includes(located.element.role);
  const set =
    isPlain && (await unless(perform(actor, controlAct(target, 'set_value', value), expected), 'unsupported'));
  return set || setField(actor, target, value, expected);
}
