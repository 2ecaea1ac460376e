import type { Role } from '../../native/contract/accessibility.js';
import { bottom, center, right } from '../../native/contract/geometry.js';
import type { Actor } from '../action/course/actor.js';
import type { Target } from '../action/course/aim.js';
import { controlAct } from '../action/target/control.js';
import { locateElement } from '../action/target/target.js';
import type { Expected } from '../action/verdict/expectation.js';
import type { Outcome } from '../action/verdict/outcome.js';
import { ToolError, unless } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import type { Element } from '../perception/element.js';
import { Family } from '../perception/family.js';
import { match } from '../perception/match.js';
import { fold, plainName } from '../perception/names.js';
import { nearestTo } from '../perception/near.js';
import { pageOf } from '../perception/pages.js';
import { takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import { choose, chooseByParts, optionsIn } from './choice/collection.js';
import { pickFromDropDown } from './choice/drop-down.js';
import { isOption, oneOf } from './choice/options.js';
import type { Driver } from './driver.js';
import { giveValue, markOf } from './field-proof.js';
import { isOn, isToggle, setToggle } from './toggle.js';

const CHOOSERS: readonly Role[] = ['combobox', 'list', 'tree', 'table', 'tablist'];
const FLUSH = 3;

const isChooser = ({ role }: Element): boolean => CHOOSERS.includes(role);
const opensList = ({ role, states }: Element): boolean =>
  role === 'button' && (states.includes('collapsed') || states.includes('expanded'));

/** Whatever no other driver sets may offer options: a list, a tab bar, a caption over radio buttons. */
export const choice: Driver = {
  matches: () => true,
  set: (actor, { element }, value, expected) => selectOption(actor, markOf(element), value, expected),
};

/** Picks one of the options that a target offers. It never types. */
export async function selectOption(actor: Actor, target: Target, value: string, expected: Expected): Promise<Outcome> {
  const { look, element: named } = await locateElement(actor, target, { suits: isChooser });
  const family = new Family(look.elements);
  const holder = family.get(named.parent);
  // A list shares its name with its label, and an editable combo box with the field inside it.
  const labelled = named.role === 'text' ? labelledBy(named, look) : [];
  const outer = holder?.role === 'combobox' && (takesText(named) || named.role === 'combobox') ? [holder] : labelled;
  const element = outer.length === 1 ? outer[0]! : named;
  const inside = (container: Element | undefined): Element[] => optionsIn(look, container);

  if (isChooser(element)) {
    const field = { look, element };
    const isCombo = element.role === 'combobox';
    const byParts = !isCombo && chooseByParts(actor, field, value, expected);
    if (byParts) return byParts;
    // A page's list may keep its options in groups and branches.
    if (!isCombo && pageOf(look, element)) return choose(actor, oneOf(inside(element), value, element), expected);
    const act = controlAct({ mark: element.mark }, 'select', value);
    const did = `selected ${quote(value, 80)} in ${describe(element)}`;
    const selected = await unless(giveValue(actor, element, act, expected, did), 'unsupported');
    if (selected) return selected;
    if (isCombo) return pickFromDropDown(actor, field, value, expected);
    return choose(actor, oneOf(inside(element), value, element), expected);
  }
  if (isOption(element) && (isOn(value) || match([element], { name: value }).length > 0))
    return choose(actor, element, expected);
  if (element.role === 'radio' || element.role === 'tab') {
    const fellows = inside(holder).filter(({ role }) => role === element.role);
    return choose(actor, oneOf(fellows, value, element), expected);
  }
  if (opensList(element) && element.value === undefined && /^(true|false)$/.test(value))
    return giveValue(actor, element, controlAct({ mark: element.mark }, isOn(value) ? 'expand' : 'collapse'), expected);
  if (opensList(element)) return pickFromDropDown(actor, { look, element }, value, expected);
  if (isToggle(element)) return setToggle(actor, element, value, expected);

  const toggles = element.structural
    ? look.elements.filter((each) => isToggle(each) && family.ancestors(each).includes(element))
    : [];
  if (toggles.length > 0 && toggles.every(({ role }) => role === 'button'))
    return setToggle(actor, oneOf(toggles, value, element), 'true', expected);

  // The name is a group's caption, and the value one of its radio buttons.
  const radiosIn = (container: Element): Element[] => inside(container).filter(({ role }) => role === 'radio');
  const around = family.ancestors(element).find((each) => radiosIn(each).length > 0);
  const radios = around ? radiosIn(around) : look.elements.filter(({ role }) => role === 'radio');
  const group = element.structural ? radiosIn(element) : captioned(radios, element, look);
  if (group.length > 0) {
    const namesakes = match(group, { name: value });
    // Groups may stand side by side under their captions.
    const options = namesakes.length > 1 ? nearestTo(namesakes, element.name, look.elements) : group;
    return choose(actor, oneOf(options, value, element), expected);
  }
  throw new ToolError(
    'unsupported',
    `${describe(element)} offers no option ${quote(value, 40)}, so nothing was changed. For text, use type on the field or paragraph that holds it.`,
  );
}

/** A button that opens a list is named by its label and its choice, in either order. */
function labelledBy({ name }: Element, { elements }: Look): Element[] {
  const choosers = match(elements.filter(isChooser), { name });
  if (choosers.length > 0) return choosers;
  const label = ` ${plainName(name)} `;
  const openers = elements.filter((each) => opensList(each) || each.role === 'combobox');
  const words = (each: Element): string => ` ${fold(each.name).replace(':', '')} `;
  const following = openers.filter((each) => words(each).startsWith(label));
  return following.length > 0 ? following : openers.filter((each) => words(each).endsWith(label));
}

/** The radio buttons from a caption's line down to the next caption that is flush with it. */
function captioned(radios: readonly Element[], caption: Element, { elements }: Look): Element[] {
  if (caption.role !== 'text' && caption.role !== 'heading') return [];
  const { x, y } = caption.bounds;
  const later = elements.filter(
    ({ role, bounds, structural }) =>
      role === caption.role && !structural && Math.abs(bounds.x - x) <= FLUSH && bounds.y >= bottom(caption.bounds),
  );
  const below = radios.filter(({ bounds }) => center(bounds).y >= y && right(bounds) > x - FLUSH);
  // A line of help may come between the caption and its first button.
  const first = Math.min(...below.map(({ bounds }) => center(bounds).y));
  const end = Math.min(...later.map(({ bounds }) => bounds.y).filter((top) => top > first));
  return below.filter(({ bounds }) => center(bounds).y < end);
}
