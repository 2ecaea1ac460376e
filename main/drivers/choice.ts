import type { Role } from '../../native/contract/accessibility.js';
import { bottom, center, right } from '../../native/contract/geometry.js';
import type { Actor } from '../action/course/actor.js';
import type { LocatedElement, Target } from '../action/course/aim.js';
import { perform } from '../action/course/perform.js';
import { menuAct } from '../action/pointer/menu.js';
import { click } from '../action/pointer/pointer.js';
import { controlAct, holdsValue } from '../action/target/control.js';
import { locateElement } from '../action/target/target.js';
import type { Expected } from '../action/verdict/expectation.js';
import type { Outcome } from '../action/verdict/outcome.js';
import { ToolError, unless } from '../core/errors.js';
import { quote } from '../core/text.js';
import { describe } from '../perception/describe.js';
import { isListed, type Element } from '../perception/element.js';
import { Family } from '../perception/family.js';
import { likeliest, match } from '../perception/match.js';
import { nearestTo } from '../perception/near.js';
import { takesText } from '../perception/roles.js';
import type { Look } from '../perception/screen-model.js';
import type { Driver } from './driver.js';
import { giveValue, markOf, proving } from './field-proof.js';
import { hasEntry } from './field.js';
import { isOn, isToggle, setToggle } from './toggle.js';

const CHOOSERS: readonly Role[] = ['combobox', 'list', 'tree', 'table', 'tablist'];
const OPTIONS: readonly Role[] = ['listitem', 'treeitem', 'tab', 'radio', 'menuitem', 'cell'];
const OPEN_MS = 2500;
const FLUSH = 3;
const OFFERED = 12;

const isChooser = ({ role }: Element): boolean => CHOOSERS.includes(role);
const isOption = ({ role }: Element): boolean => OPTIONS.includes(role);
const isChosen = ({ states }: Element): boolean => states.includes('selected') || states.includes('checked');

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
  const labelled = named.role === 'text' ? match(look.elements.filter(isChooser), { name: named.name }) : [];
  const outer = holder?.role === 'combobox' && takesText(named) ? [holder] : labelled;
  const element = outer.length === 1 ? outer[0]! : named;
  const inside = (container: Element | undefined): Element[] =>
    look.elements.filter((each) => isOption(each) && family.ancestors(each).some((one) => one === container));

  if (isChooser(element)) {
    const act = controlAct({ mark: element.mark }, 'select', value);
    const did = `selected ${quote(value, 80)} in ${describe(element)}`;
    const selected = await unless(giveValue(actor, element, act, expected, did), 'unsupported');
    if (selected) return selected;
    if (element.role === 'combobox') return pickFromDropDown(actor, { look, element }, value, expected);
    return choose(actor, oneOf(inside(element), value, element), expected);
  }
  if (isOption(element) && (isOn(value) || match([element], { name: value }).length > 0))
    return choose(actor, element, expected);
  if (element.role === 'radio' || element.role === 'tab') {
    const fellows = inside(holder).filter(({ role }) => role === element.role);
    return choose(actor, oneOf(fellows, value, element), expected);
  }
  if (isToggle(element)) return setToggle(actor, element, value, expected);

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

/** The radio buttons from a caption's line down to the next caption that is flush with it. */
function captioned(radios: readonly Element[], caption: Element, { elements }: Look): Element[] {
  if (caption.role !== 'text' && caption.role !== 'heading') return [];
  const { x, y } = caption.bounds;
  const later = elements.filter(
    ({ role, bounds, structural }) =>
      role === caption.role && !structural && Math.abs(bounds.x - x) <= FLUSH && bounds.y >= bottom(caption.bounds),
  );
  const below = radios.filter(({ bounds }) => center(bounds).y >= y && right(bounds) > x);
  // A line of help may come between the caption and its first button.
  const first = Math.min(...below.map(({ bounds }) => center(bounds).y));
  const end = Math.min(...later.map(({ bounds }) => bounds.y).filter((top) => top > first));
  return below.filter(({ bounds }) => center(bounds).y < end);
}

function oneOf(options: readonly Element[], value: string, chooser: Element): Element {
  const [option, ...rivals] = likeliest(match(options, { name: value }), value);
  if (option && rivals.length === 0) return option;
  if (option) {
    const marks = [option, ...rivals].slice(0, OFFERED).map(({ mark }) => `[${mark}]`);
    throw new ToolError('ambiguous', `Several options are named ${quote(value, 80)}: ${marks.join(', ')}. Pass mark.`);
  }
  const names = options.filter(({ name }) => name).slice(0, OFFERED);
  const offer =
    names.length > 0 ? `There are: ${names.map(({ name }) => quote(name, 40)).join(', ')}.` : 'It shows none.';
  throw new ToolError('not_found', `${describe(chooser)} has no option ${quote(value, 80)}. ${offer}`);
}

async function choose(actor: Actor, option: Element, expected: Expected): Promise<Outcome> {
  if (option.role === 'radio') return setToggle(actor, option, 'true', expected);
  const { mark } = option;
  const did = `selected ${describe(option)}`;
  const selected = await unless(giveValue(actor, option, controlAct({ mark }, 'select'), expected, did), 'unsupported');
  return selected ?? giveValue(actor, option, proving(click({ mark }), mark, isChosen), expected);
}

async function pickFromDropDown(
  actor: Actor,
  { look, element }: LocatedElement,
  value: string,
  expected: Expected,
): Promise<Outcome> {
  const { mark } = element;
  if (!element.states.includes('expanded')) {
    // A click on an editable one only places the caret.
    const expanded =
      hasEntry(element, look) && (await unless(perform(actor, controlAct({ mark }, 'expand')), 'unsupported'));
    if (!expanded) await perform(actor, click({ mark }));
  }
  const known = new Set(
    element.states.includes('expanded') ? [] : look.elements.filter(isListed).map((each) => each.mark),
  );
  const revealed = ({ elements }: Look): Element[] =>
    elements.filter((each) => ['listitem', 'menuitem', 'treeitem'].includes(each.role) && !known.has(each.mark));
  const open = await actor.deadline.poll(OPEN_MS, async () => {
    const now = await actor.lookAgain(look.window);
    return (now.popups.length > 0 || revealed(now).some(isListed)) && now;
  });
  // A page draws its options inside its window.
  const pick = open?.popups.length
    ? menuAct({ window: look.window.id }, [value])
    : click({ mark: oneOf(open ? revealed(open) : [], value, element).mark });
  const holds = (field: Element): boolean => holdsValue(field, value);
  return giveValue(actor, element, proving(pick, mark, holds), expected);
}
