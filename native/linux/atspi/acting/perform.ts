import type { NodeAction } from '../../../contract/accessibility.js';
import { DesktopError } from '../../../contract/errors.js';
import { subtree } from '../cache/item.js';
import { awaitMenuEntry, chooseOption } from './options.js';
import { Accessible, Action, Component, has, ROLE, Selection, STATE, Text, Value } from '../bus/protocol.js';
import { assemblyOf } from '../listing/assembled.js';
import { scrollIntoView } from './scrolling.js';
import type { LiveNode } from './live-node.js';

/** The toolkits' names for each action, in lower case, best first. */
const PRESS = ['click', 'press'];
const TOGGLE = ['toggle', 'check', 'uncheck', ...PRESS];
const OPEN = ['expand or contract', 'showmenu', 'open', 'menu.popup', ...PRESS, 'activate', 'toggle', 'dodefault'];
const INVOKE = [
  ...PRESS,
  'jump',
  'toggle',
  'check',
  'uncheck',
  'activate',
  'open',
  'showmenu',
  'select',
  'switch',
  'clickancestor',
];
const SELECT = ['select', 'check', 'switch', ...PRESS, 'toggle'];
const MAX_ACTIONS = 8;

/** Resolves with whether anything was asked of the app, or had no need to be. */
export async function perform(live: LiveNode, action: NodeAction, value: string | undefined): Promise<boolean> {
  const { item, node } = live;
  if (action === 'scroll_into_view') return scrollIntoView(live);
  if (node.states.includes('disabled')) return false;
  switch (action) {
    case 'invoke':
      return runAction(live, node.actions.includes('invoke') ? [...INVOKE, 'dodefault'] : INVOKE);
    case 'focus':
      return node.states.includes('focusable') && live.command(item.path, Component.focus);
    case 'toggle':
      return node.states.includes('checkable') && runAction(live, TOGGLE);
    case 'expand':
      return node.states.includes('expanded') || (node.states.includes('collapsed') && expand(live));
    case 'collapse':
      return node.states.includes('collapsed') || (node.states.includes('expanded') && collapse(live));
    case 'select':
      return value === undefined ? select(live) : selectOption(live, value);
    case 'set_value':
      return setValue(live, value ?? '');
  }
}

/** ATK's bridge reports success for any action number, so the names decide whether there is one to run. */
async function runAction({ app, item, command }: LiveNode, wanted: string[], path = item.path): Promise<boolean> {
  const count = Math.min((await app.get(path, Action.count)) ?? 0, MAX_ACTIONS);
  const questions = Array.from({ length: count }, (_, index) => Action.name(index));
  const names = await app.ask(path, questions);
  const index = wanted
    .map((name) => names.findIndex((offered) => offered?.toLowerCase() === name))
    .find((at) => at >= 0);
  return index !== undefined && command(path, Action.run(index));
}

/** A combo box of GTK 4 or LibreOffice is opened by the button inside it. */
async function expand(live: LiveNode): Promise<boolean> {
  const { app, item, node } = live;
  const actsInside = app.toolkit.comboActsInside || assemblyOf(item, app.toolkit);
  const inner = actsInside && node.role === 'combobox' ? subtree(item) : [];
  const button = inner.find(({ facts }) => facts.role === ROLE.pushButton || facts.role === ROLE.toggleButton);
  return runAction(live, OPEN, button?.path);
}

function collapse(live: LiveNode): Promise<boolean> {
  const { app, item, node } = live;
  const gtkMenu = app.toolkit.clickKeepsMenuOpen && node.role === 'menuitem' && item.parent;
  return gtkMenu
    ? live.command(gtkMenu.path, Selection.clear)
    : runAction(live, OPEN, assemblyOf(item, app.toolkit)?.button.path);
}

async function select(live: LiveNode): Promise<boolean> {
  const { app, item, node } = live;
  if (node.role === 'radio') return node.states.includes('checked') || runAction(live, SELECT);
  if (node.role === 'menuitem') return runAction(live, SELECT);
  if (!node.actions.includes('select') || node.role === 'combobox') return false;
  if (node.states.includes('selected')) return true;
  if (app.toolkit.selectsByAction) return runAction(live, [...SELECT, 'dodefault']);
  // Focusing a cell moves the table's cursor there, which selects as a click does.
  if (item.facts.role === ROLE.tableCell) return live.command(item.path, Component.focus);
  const index = await app.get(item.path, Accessible.index);
  return item.parent !== undefined && index !== undefined && live.command(item.parent.path, Selection.select(index));
}

async function selectOption(live: LiveNode, text: string): Promise<boolean> {
  const { app, item, node } = live;
  const { toolkit } = app;
  const combo = node.role === 'combobox';
  if (!combo && !['list', 'tree', 'table', 'tablist'].includes(node.role)) return false;
  if (combo && node.value === text) return true;
  if (combo && !node.actions.includes('select')) return false;
  // A page's own combo box has no options until it is opened, and its children are only what it shows.
  if (combo && toolkit.showsPages && item.facts.attributes['xml-roles'] && item.facts.attributes.tag !== 'select')
    return false;
  const option = await chooseOption(app, item, text);
  if (!option) return false;
  if (toolkit.closedSelectInert && combo && item.facts.attributes.tag === 'select') {
    const entry =
      (node.states.includes('expanded') || (await expand(live))) && (await awaitMenuEntry(app, item, option.text));
    return !!entry && runAction(live, SELECT, entry);
  }
  if (toolkit.selectsByAction) return runAction(live, [...SELECT, 'dodefault'], option.path);
  if (item.facts.table) return live.command(option.path, Component.focus);
  return live.command(item.path, Selection.select(option.index));
}

async function setValue(live: LiveNode, value: string): Promise<boolean> {
  const { item, node, app } = live;
  if (node.role === 'combobox') {
    const entry = item.children.find((child) => !child.hidden && has(child.facts.states, STATE.editable));
    return entry ? live.command(entry.path, Text.replace(value)) : selectOption(live, value);
  }
  if (!node.actions.includes('set_value')) return false;
  if (!item.facts.range) return !app.toolkit.showsPages && live.command(item.path, Text.replace(value));
  const number = value.trim() === '' ? NaN : Number(value);
  const { min, max } = node.range ?? { min: -Infinity, max: Infinity };
  if (!Number.isFinite(number) || number < min || number > max) {
    const wanted = node.range ? `a number from ${min} to ${max}` : 'a number';
    throw new DesktopError('invalid_argument', `This ${node.role} takes ${wanted}, not ${JSON.stringify(value)}.`);
  }
  return live.command(item.path, Value.set(number));
}
