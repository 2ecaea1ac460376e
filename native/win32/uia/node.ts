import { NODE_ACTIONS } from '../../contract/accessibility.js';
import type { AccessibleNode, NodeAction, Role, State } from '../../contract/accessibility.js';
import { isEmpty } from '../../contract/geometry.js';
import { EXPAND_STATE, LEGACY, TOGGLE_STATE } from '../api/uia.tables.js';
import { statesOf, valueFields } from '../branch.js';
import { EXCEL_SHEET, isExcelGrid } from './excel.js';
import { isBlankPage, mustBeTyped, takesLines } from './fields.js';
import type { Properties } from './properties.js';
import { isWeb, roleOf } from './roles.js';

/** Roles whose Value property is their content. In others it holds a link's address or repeats the name. */
const VALUE_ROLES = new Set<Role>(['edit', 'combobox', 'spinbutton', 'slider', 'progressbar', 'cell', 'document']);
/** Browsers give a default action to any text inside something clickable. */
const DEFAULT_ACTION_ROLES = new Set<Role>(['button', 'link', 'menuitem', 'tab', 'checkbox', 'radio']);
const TYPED_ROLES = new Set<Role>(['edit', 'combobox', 'spinbutton']);

function expansionOf(properties: Properties): 'expanded' | 'collapsed' | undefined {
  const state = properties.number('ExpandCollapseExpandCollapseState');
  if (state === undefined || state === EXPAND_STATE.LeafNode) return undefined;
  return state === EXPAND_STATE.Collapsed ? 'collapsed' : 'expanded';
}

function statesFrom(properties: Properties, role: Role): State[] {
  const toggle = properties.number('ToggleToggleState');
  const selected = properties.flag('SelectionItemIsSelected');
  const readOnly = properties.flag('ValueIsReadOnly');
  const legacy = properties.number('LegacyIAccessibleState') ?? 0;
  const aria = properties.text('AriaProperties') ?? '';
  const expansion = expansionOf(properties);
  return statesOf({
    focused: properties.flag('HasKeyboardFocus'),
    disabled: properties.flag('IsEnabled') === false,
    checked: toggle === TOGGLE_STATE.On || (role === 'radio' && selected) || legacy & LEGACY.STATE_SYSTEM_CHECKED,
    mixed: toggle === TOGGLE_STATE.Indeterminate,
    selected: selected && role !== 'radio',
    expanded: expansion === 'expanded',
    collapsed: expansion === 'collapsed',
    readonly: role === 'edit' && readOnly,
    required: properties.flag('IsRequiredForForm'),
    invalid: /(^|;)invalid=true/.test(aria),
    password: properties.flag('IsPassword'),
    multiline: role === 'edit' && takesLines(properties),
    editable: role === 'edit' ? readOnly !== true : TYPED_ROLES.has(role) && readOnly === false,
    checkable: toggle !== undefined || role === 'radio' || role === 'checkbox',
    focusable: properties.flag('IsKeyboardFocusable'),
    default: legacy & LEGACY.STATE_SYSTEM_DEFAULT,
    busy: legacy & LEGACY.STATE_SYSTEM_BUSY,
    modal: properties.flag('WindowIsModal'),
    offscreen: properties.flag('IsOffscreen') && !isBlankPage(properties),
  });
}

/** A pattern's properties are there exactly when the pattern is. */
function actionsFrom(properties: Properties, role: Role): NodeAction[] {
  const expands = expansionOf(properties) !== undefined;
  const offered: Record<NodeAction, unknown> = {
    invoke:
      properties.flag('IsInvokePatternAvailable') ||
      (DEFAULT_ACTION_ROLES.has(role) && properties.text('LegacyIAccessibleDefaultAction')),
    focus: properties.flag('IsKeyboardFocusable'),
    toggle: properties.number('ToggleToggleState') !== undefined,
    select:
      properties.flag('SelectionItemIsSelected') !== undefined || role === 'list' || (role === 'combobox' && expands),
    expand: expands,
    collapse: expands,
    scroll_into_view: properties.flag('IsScrollItemPatternAvailable') || properties.flag('IsOffscreen'),
    set_value:
      !mustBeTyped(properties) &&
      (properties.flag('ValueIsReadOnly') === false || properties.flag('RangeValueIsReadOnly') === false),
  };
  return NODE_ACTIONS.filter((action) => offered[action]);
}

function contentOf(properties: Properties, role: Role): Partial<AccessibleNode> {
  if (properties.flag('IsPassword')) return {};
  const [number, min, max] = (['RangeValueValue', 'RangeValueMinimum', 'RangeValueMaximum'] as const).map((name) =>
    properties.number(name),
  );
  if (number !== undefined)
    return { value: String(number), ...(min !== undefined && max !== undefined && { range: { min, max } }) };
  const text = VALUE_ROLES.has(role) ? properties.text('ValueValue') : undefined;
  if (text === undefined) return {};
  return role === 'document' && isWeb(properties) ? { url: text } : valueFields(text);
}

/** A collapsed panel stays in WPF's tree. What is only scrolled away has a place, or a way to be brought back. */
export function isHidden(properties: Properties): boolean {
  if (!properties.flag('IsOffscreen') || isBlankPage(properties)) return false;
  return isEmpty(properties.bounds()) && !properties.flag('IsScrollItemPatternAvailable');
}

export function toNode(properties: Properties, id: string): AccessibleNode {
  const role = roleOf(properties);
  const [hint, automationId, className] = (['HelpText', 'AutomationId', 'ClassName'] as const).map((name) =>
    properties.text(name),
  );
  const [rows, columns] = [properties.number('GridRowCount'), properties.number('GridColumnCount')];
  return {
    id,
    parent: -1,
    role,
    name: properties.text('Name') ?? '',
    bounds: properties.bounds(),
    states: statesFrom(properties, role),
    actions: actionsFrom(properties, role),
    ...contentOf(properties, role),
    ...(hint && { hint }),
    ...(automationId && { automationId }),
    ...(className && { className }),
    ...(rows !== undefined && columns !== undefined && { table: { rows, columns } }),
    ...(isExcelGrid(properties) && { table: EXCEL_SHEET }),
  };
}
