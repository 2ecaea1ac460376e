// Turns what a toolkit says about a node into the contract's words.
import {
  type AccessibleNode,
  type NodeAction,
  type Role,
  type State,
  TREE_TEXT_LIMIT,
} from '../../../contract/accessibility.js';
import { isSubmenuEntry } from '../cache/facts.js';
import { type Facts, isUnreadFrame, type Item, subtree } from '../cache/item.js';
import { textOfPage, withoutObjects } from '../content/prose.js';
import { EMBEDDED_OBJECT, has, ROLE, STATE } from '../bus/protocol.js';
import { type Assembly, assemblyOf, isDrawn, nameOfAssembly } from './assembled.js';
import { roleOf } from './roles.js';
import type { Toolkit } from '../toolkits.js';

export type Description = Omit<AccessibleNode, 'id' | 'parent' | 'bounds' | 'popup'>;

const FIELDS = new Set<Role>(['edit', 'spinbutton', 'terminal', 'combobox']);
const PASSIVE = new Set<Role>(['group', 'text', 'heading', 'image', 'separator', 'scrollarea', 'document', 'window']);
const INVOKED = new Set<Role>(['button', 'link', 'menuitem', 'checkbox', 'radio', 'switch', 'tab', 'icon']);
const SELECTED = new Set<Role>(['listitem', 'treeitem', 'cell', 'row']);
const CHOOSERS = new Set<Role>(['list', 'tree']);
const NAMED_BY_CONTENT = new Set<Role>([
  'button',
  'link',
  'menuitem',
  'checkbox',
  'radio',
  'tab',
  'cell',
  'listitem',
  'treeitem',
]);
const CHECKABLE = new Set([ROLE.checkBox, ROLE.radioButton, ROLE.checkMenuItem, ROLE.radioMenuItem, ROLE.switch]);
const MENUS = new Set([ROLE.menu, ROLE.popupMenu]);
// prettier-ignore
const PLAIN_STATES: [number, State][] = [
  [STATE.focused, 'focused'], [STATE.focusable, 'focusable'], [STATE.indeterminate, 'mixed'], [STATE.required, 'required'],
  [STATE.invalidEntry, 'invalid'], [STATE.isDefault, 'default'], [STATE.busy, 'busy'], [STATE.modal, 'modal'],
];
/** GTK 4 names a widget that has no name by its class, and every tab "Tab". */
const CLASS_NAME = /^((Gtk|Adw)[A-Z]\w+|Tab|Tab list)$/;
/** Chromium's offer, in place of a picture's missing text. */
const IMAGE_ADVICE = /\.? ?To get missing image descriptions, open the context menu\.$/;
const IMAGE_FILE = /^(?!data:)(?:[^?#]*\/)?([^/?#]+)(?:[?#]|$)/;
const BULLET = /^[•◦▪] /;
const SIGNIFICANT_DIGITS = 7;

/** `labelOf` gives the text of the node at a path. */
export function describe(
  item: Item,
  toolkit: Toolkit,
  labelOf: (path: string) => string | undefined,
  inDisabled = false,
): Description {
  const { facts } = item;
  const assembly = assemblyOf(item, toolkit);
  if (assembly) return describeAssembly(item, assembly, labelOf);
  const role = roleOf(item, toolkit);
  const states = statesOf(item, role, toolkit, inDisabled);
  const name = nameOf(item, role, toolkit);
  const node: Description = { role, name, states, actions: actionsOf(item, role, states, toolkit) };
  const { attributes } = facts;
  const label = facts.labelledBy && labelOf(facts.labelledBy);

  const hint = attributes['placeholder-text'] || attributes.placeholder || facts.description;
  const value = facts.role === ROLE.passwordText ? undefined : valueOf(item, role, toolkit);
  const automationId = facts.automationId || attributes.id;
  const className = attributes.class ?? (toolkit.classAsName && /^(Gtk|Adw)/.test(facts.name) ? facts.name : undefined);
  // A page may name a combo box by its label and its choice.
  if (toolkit.showsPages && role === 'combobox' && value && name.endsWith(` ${value}`))
    node.name = name.slice(0, -value.length - 1);
  if (label) node.label = label;
  if (hint) node.hint = hint;
  if (value !== undefined)
    node.value = value.length > TREE_TEXT_LIMIT ? value.slice(0, TREE_TEXT_LIMIT).toWellFormed() : value;
  if (value !== undefined && (facts.textLength || value.length > TREE_TEXT_LIMIT))
    node.valueLength = facts.textLength ?? value.length;
  if (role === 'text' && !facts.text && facts.name.length > TREE_TEXT_LIMIT) node.valueLength = facts.name.length;
  if (automationId) node.automationId = automationId;
  if (className) node.className = className;
  const imageFile = role === 'image' && attributes.src && IMAGE_FILE.exec(attributes.src)?.[1];
  if (imageFile) node.imageFile = imageFile;
  if (facts.range && facts.range.max > facts.range.min) node.range = { min: facts.range.min, max: facts.range.max };
  if (node.range && attributes.valuetext) node.range.shown = { number: numberOf(facts), text: attributes.valuetext };
  if (facts.table) node.table = facts.table;
  if (facts.url) node.url = facts.url;
  if (isDrawn(item, toolkit)) node.drawn = true;
  return node;
}

function describeAssembly(item: Item, assembly: Assembly, labelOf: (path: string) => string | undefined): Description {
  const { entry, standIn, button } = assembly;
  const isOpen = has(button.facts.states, STATE.checked);
  const isEnabled = has(button.facts.states, STATE.sensitive);
  const node: Description = {
    role: 'combobox',
    name: nameOfAssembly(item, assembly),
    states: [isOpen ? 'expanded' : 'collapsed'],
    actions: isEnabled ? [isOpen ? 'collapse' : 'expand'] : [],
  };
  const label = standIn.facts.labelledBy && labelOf(standIn.facts.labelledBy);
  if (label) node.label = label;
  if (!isEnabled) node.states.push('disabled');
  if (has(button.facts.states, STATE.focused)) node.states.push('focused');
  if (entry) node.value = entry.facts.text ?? '';
  else node.drawn = true;
  return node;
}

function ownText(facts: Facts, toolkit: Toolkit): string {
  const name = toolkit.classAsName && CLASS_NAME.test(facts.name) ? '' : facts.name;
  const isEntry = toolkit.markerInName && facts.attributes.tag === 'li' && !!facts.attributes['xml-roles'];
  return withoutObjects(isEntry ? name.replace(BULLET, '') : name).replace(IMAGE_ADVICE, '');
}

function nameOf(item: Item, role: Role, toolkit: Toolkit): string {
  const { facts } = item;
  // GTK 3 and Qt name a combo box by its choice.
  if (role === 'combobox' && !toolkit.showsPages && facts.name === facts.choice) return '';
  const name = ownText(facts, toolkit);
  if (FIELDS.has(role) || item.cell) return name;
  if (facts.text) return withoutObjects(facts.text);
  if (toolkit.mnemonicInName && name.includes('_') && name.replace('_', '') === textWithin(item, toolkit))
    return name.replace('_', '');
  if (name || toolkit.showsPages || !NAMED_BY_CONTENT.has(role)) return name.slice(0, TREE_TEXT_LIMIT).toWellFormed();
  return role === 'tab' && toolkit.tabHoldsPage ? '' : textWithin(item, toolkit);
}

/** The labels inside a control, which GTK does not always make its name. */
function textWithin(item: Item, toolkit: Toolkit): string {
  return subtree(item)
    .filter((part) => part !== item && (part.facts.role === ROLE.label || part.facts.role === ROLE.tableCell))
    .map(({ facts }) => facts.text || ownText(facts, toolkit))
    .filter(Boolean)
    .join(' ');
}

function valueOf(item: Item, role: Role, toolkit: Toolkit): string | undefined {
  const { facts } = item;
  if (item.cell) return facts.text;
  if (role === 'combobox') return choiceOf(item);
  // A button that opens a list shows the choice, whatever its name.
  if (role === 'button' && facts.attributes.haspopup === 'listbox')
    return withoutObjects(facts.choice ?? '').trim() || undefined;
  if (role === 'edit' && facts.text === undefined) return item.children.length > 0 ? textOfPage(item) : undefined;
  if (role === 'edit' && facts.text?.includes(EMBEDDED_OBJECT)) return textOfPage(item);
  if (FIELDS.has(role) && (facts.text || !facts.range)) return facts.text;
  if (!facts.range) return undefined;
  const { valuetext = '', placeholder } = facts.attributes;
  if (toolkit.emptySegmentIsZero && placeholder && valuetext === '0') return '';
  const number = numberOf(facts);
  // Words stand in for the number only where they do not hold it, as "Small" and "2 minutes" do not hold 1 and 120.
  const numbers = valuetext.replace(/,(?=\d{3})/g, '').match(/\d+(\.\d+)?/g) ?? [];
  const isWorded = valuetext !== '' && !numbers.some((each) => Math.abs(Number(each) - Math.abs(number)) < 1e-4);
  return isWorded && role !== 'progressbar' ? valuetext : String(number);
}

/** Values pass through single precision, which turns 0.3 into 0.30000001. */
const numberOf = ({ range }: Facts): number => Number(range!.current.toPrecision(SIGNIFICANT_DIGITS));

function choiceOf(item: Item): string | undefined {
  const { choice, text } = item.facts;
  const inside = (part: Item): Item[] => (part.hidden || isList(part) ? [] : [part, ...part.children.flatMap(inside)]);
  const shown = item.children.flatMap(inside).find((part) => part.facts.text !== undefined)?.facts.text;
  return shown ?? choice ?? (text === undefined ? undefined : withoutObjects(text));
}

const isList = ({ facts }: Item): boolean =>
  MENUS.has(facts.role) || facts.role === ROLE.list || facts.role === ROLE.listBox;

function statesOf(item: Item, role: Role, toolkit: Toolkit, inDisabled: boolean): State[] {
  const { facts } = item;
  const is = (state: number): boolean => has(facts.states, state);
  const states: State[] = [];
  for (const [state, word] of PLAIN_STATES)
    if (is(state) && !(word === 'focused' && facts.lacksCaret)) states.push(word);
  // LibreOffice sets only one of the two, and Chromium neither on a field that is merely read-only.
  const disabled = inDisabled || (!is(STATE.enabled) && !is(STATE.sensitive) && !is(STATE.readOnly));
  if (disabled && !PASSIVE.has(role)) states.push('disabled');

  const open = isOpen(item, role, toolkit);
  if (open !== undefined) states.push(open ? 'expanded' : 'collapsed');
  const toggles =
    open === undefined &&
    (facts.role === ROLE.toggleButton || (toolkit.pressedButtonsToggle && role === 'button' && is(STATE.pressed)));
  const down = is(STATE.checked) || (is(STATE.pressed) && toggles);
  if (toggles || down || role === 'checkbox' || is(STATE.checkable) || CHECKABLE.has(facts.role))
    states.push('checkable');
  if (down && open === undefined) states.push('checked');
  // A menu's highlight only follows the pointer.
  if (is(STATE.selected) && role !== 'menuitem') states.push('selected');

  if (role === 'edit' || role === 'spinbutton' || (role === 'combobox' && is(STATE.editable))) {
    const isEditable = is(STATE.editable) || (role === 'spinbutton' && toolkit.spinsNeverEditable);
    states.push(isEditable && !is(STATE.readOnly) ? 'editable' : 'readonly');
    if (is(STATE.multiLine)) states.push('multiline');
  }
  if (['polite', 'assertive'].includes(facts.attributes['container-live'] ?? '')) states.push('live');
  if (role === 'document' && isUnreadFrame(item)) states.push('busy');
  if (role === 'terminal') states.push('multiline');
  if (role === 'heading' && toolkit.hostsOffice && is(STATE.editable)) states.push('editable', 'multiline');
  if (facts.role === ROLE.passwordText) states.push('password');
  return states;
}

/** Undefined for what does not open. */
function isOpen(item: Item, role: Role, toolkit: Toolkit): boolean | undefined {
  const { facts, children } = item;
  // A page says itself whether its own widgets are open. A field with a data list is only a field.
  const isAuthored = facts.attributes['xml-roles'] !== undefined && facts.attributes.tag !== 'select';
  if (isAuthored && has(facts.states, STATE.expandable)) return has(facts.states, STATE.expanded);
  if (role === 'combobox' && facts.attributes.tag === 'input' && !isAuthored) return undefined;
  if (role === 'menuitem' && toolkit.entryIsMenu && isSubmenuEntry(facts, item.parent))
    return children.some((child) => !child.hidden);
  const mayHoldList = role === 'menuitem' || role === 'combobox';
  const list = mayHoldList && children.find((child) => isList(child) || child.facts.name.includes('Popover'));
  if (list && !toolkit.closedSelectInert) return !list.hidden;
  if (has(facts.states, STATE.expandable) || has(facts.states, STATE.expanded))
    return has(facts.states, STATE.expanded);
  return role === 'combobox' || (role === 'menuitem' && item.parent?.facts.role === ROLE.menuBar) ? false : undefined;
}

function actionsOf({ facts, parent }: Item, role: Role, states: State[], toolkit: Toolkit): NodeAction[] {
  const actions: NodeAction[] = [];
  // GTK 4 has no action for a check box or a menu bar's entry, and Qt only highlights the option in a combo box's list.
  const inert = toolkit.inertChecksAndMenuBars
    ? role === 'checkbox' || parent?.facts.role === ROLE.menuBar
    : toolkit.comboOptionsInert && parent?.parent?.facts.role === ROLE.comboBox && role === 'listitem';
  if (inert || states.includes('disabled')) return actions;
  if (INVOKED.has(role) || facts.reacts) actions.push('invoke');
  if (states.includes('focusable') && !toolkit.noFocusAction) actions.push('focus');
  if (states.includes('checkable') && role !== 'radio') actions.push('toggle');
  // Qt and GTK 4 take a combo box's choice only from the pointer or the keyboard.
  const chooses =
    role === 'combobox'
      ? !toolkit.comboTakesNoChoice
      : CHOOSERS.has(role) && (role !== 'list' || facts.role === ROLE.listBox || !!facts.table);
  if (chooses || role === 'radio' || role === 'tab' || (has(facts.states, STATE.selectable) && SELECTED.has(role)))
    actions.push('select');
  if (states.includes('collapsed')) actions.push('expand');
  if (states.includes('expanded')) actions.push('collapse');
  // A page takes text only from the keyboard.
  const takesText = states.includes('editable') && !toolkit.showsPages;
  // A range that a script makes hears only keys and the pointer.
  const hears =
    !toolkit.showsPages ||
    (facts.attributes.tag === 'input' && !facts.attributes['xml-roles'] && !toolkit.setsValueSilently);
  if (takesText || (hears && ['slider', 'spinbutton', 'scrollbar'].includes(role))) actions.push('set_value');
  return actions;
}
