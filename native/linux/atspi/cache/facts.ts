// Reads one node, with as few calls as its role allows.
import { TREE_TEXT_LIMIT } from '../../../contract/accessibility.js';
import { center, isEmpty, type Rect } from '../../../contract/geometry.js';
import type { App } from '../bus/app.js';
import { type Child, type Facts, isSheet, type Item, type Placement } from './item.js';
import { withoutPadding } from '../content/prose.js';
// prettier-ignore
import {
  Accessible, Action, Component, Document, type Extents, has, pathOf, RELATION, ROLE, Selection, STATE, Table, Text, Value,
} from '../bus/protocol.js';
import { withRuns } from '../content/runs.js';
import { isHidden } from '../listing/visibility.js';
import type { Toolkit } from '../toolkits.js';

export interface NodeRead {
  facts: Facts;
  hidden: boolean;
  /** Empty for a table that makes its cells on demand, and undefined if there are as many as were known. */
  children: Child[] | undefined;
}

const FIELDS = new Set([ROLE.text, ROLE.entry, ROLE.editBar, ROLE.spinButton, ROLE.terminal]);
const PROSE = new Set([
  ROLE.label,
  ROLE.paragraph,
  ROLE.heading,
  ROLE.caption,
  ROLE.static,
  ROLE.statusBar,
  ROLE.tableCell,
]);
const RANGES = new Set([ROLE.slider, ROLE.dial, ROLE.spinButton, ROLE.progressBar, ROLE.levelBar, ROLE.scrollBar]);
const GRIDS = new Set([ROLE.table, ROLE.treeTable, ROLE.tree, ROLE.list]);
const LABELLED = new Set([
  ...FIELDS,
  ...GRIDS,
  ROLE.passwordText,
  ROLE.slider,
  ROLE.toggleButton,
  ROLE.checkBox,
  ROLE.switch,
]);
/** On the web, the only child of one of these is the text or picture that gave it its name. */
const NAMED_BY_CHILD = new Set([ROLE.link, ROLE.pushButton, ROLE.toggleButton, ROLE.menuItem, ROLE.pageTab]);
/** Firefox names these by all the text within them, which their children give again. */
const NAMED_TWICE = new Set([ROLE.listItem, ROLE.label, ROLE.tableRow, ROLE.caption]);
/** Firefox gives the text of these as their name or value. */
// prettier-ignore
const WITHOUT_RUNS = new Set([
  ROLE.frame, ROLE.passwordText, ROLE.comboBox, ROLE.spinButton, ROLE.image, ROLE.checkMenuItem, ROLE.radioMenuItem,
  ROLE.menu,
]);
/** Every node in Chromium has a default action and a context menu. One that scrolls has more. */
const PLAIN_ACTION_COUNT = 2;
const MAX_MANAGED_CHILDREN = 1000;
const UNREADABLE = '\ufffd';
const FIRST_ACTION = Action.name(0);
const UNMAPPED: Rect = { x: 0, y: 0, width: 0, height: 0 };
const NO_ATTRIBUTES = Object.freeze({});

export function toRect(extents: Extents | undefined): Rect | undefined {
  return extents && { x: extents[0], y: extents[1], width: extents[2], height: extents[3] };
}

/** A table whose children must never be listed: a sheet has billions. */
export function makesCellsOnDemand(app: App, { role, states }: Facts): boolean {
  if (!GRIDS.has(role)) return false;
  if (app.toolkit.cellsAlwaysOnDemand) return true;
  return !app.toolkit.showsPages && role !== ROLE.list && has(states, STATE.managesDescendants);
}

/** Undefined once the node is gone. */
export async function readPlacement(app: App, path: string): Promise<Placement | undefined> {
  const [states, extents] = await app.ask(path, [Accessible.states, app.toolkit.extents]);
  if (!states) return undefined;
  const place: Placement = { states, extents: toRect(extents) };
  if (app.toolkit.neverShowing) await checkMapped(app, path, place);
  return place;
}

/** A GTK 4 widget on another page stays visible and keeps its last box, but denies containing a point in that box. */
async function checkMapped(app: App, path: string, place: Placement): Promise<void> {
  if (!place.extents || isEmpty(place.extents)) return;
  const { x, y } = center(place.extents);
  if ((await app.get(path, Component.contains(x, y, app.toolkit.coordinates))) === false) place.extents = UNMAPPED;
}

/** Undefined once the node is gone. */
export async function readNode(
  app: App,
  { path, parent }: Item,
  detail: boolean,
  knownChildren?: number,
): Promise<NodeRead | undefined> {
  const { toolkit } = app;
  const naming = toolkit.bulkProperties ? Accessible.properties : Accessible.name;
  const calls = [Accessible.states, Accessible.role, toolkit.extents, naming] as const;
  const [states, role, extents, named] = await app.ask(path, calls);
  if (!states || role === undefined) return undefined;
  const properties = typeof named === 'object' ? named : { Name: named };
  const facts: Facts = {
    role,
    states,
    extents: toRect(extents),
    name: properties.Name ?? '',
    description: properties.Description ?? '',
    attributes: properties.Attributes ?? NO_ATTRIBUTES,
    automationId: properties.AccessibleId,
  };
  if (toolkit.neverShowing) await checkMapped(app, path, facts);
  const reading: NodeRead = { facts, hidden: isHidden(toolkit, role, facts, parent), children: [] };
  // LibreOffice leaves a drop-down's label with the hidden combo box that it has replaced.
  const isReplaced = toolkit.hostsOffice && role === ROLE.comboBox && parent?.facts.role === ROLE.filler;
  if (reading.hidden && isReplaced) await readRelations(app, path, facts);
  if (reading.hidden) return reading;

  const more = readByRole(app, path, facts, parent, properties.ChildCount);
  if (knownChildren !== undefined && knownChildren === properties.ChildCount) {
    reading.children = undefined;
  } else if (toolkit.textInParent) {
    more.push(readHypertext(app, path, facts, properties.ChildCount).then((all) => (reading.children = all)));
  } else if (hasUsefulChildren(app, facts, parent, properties.ChildCount)) {
    more.push(childPaths(app, path).then((all) => (reading.children = all.map((key) => ({ key, path: key })))));
  }
  if (!properties.Attributes && (toolkit.showsPages || (!toolkit.noAttributes && FIELDS.has(role)))) {
    more.push(app.get(path, Accessible.attributes).then((all) => (facts.attributes = all ?? NO_ATTRIBUTES)));
  }
  if (!toolkit.bulkProperties && !facts.name) {
    more.push(app.get(path, Accessible.description).then((text = '') => (facts.description = text)));
  }
  if (!toolkit.bulkProperties && detail)
    more.push(app.get(path, Accessible.id).then((id) => (facts.automationId = id)));
  if (more.length > 0) await Promise.all(more);
  const lost = toolkit.dropsBrokenText && role === ROLE.static && !facts.name && facts.text === '';
  if (lost && !facts.attributes.tag && facts.extents && !isEmpty(facts.extents)) facts.name = UNREADABLE;
  return reading;
}

async function childPaths(app: App, path: string): Promise<string[]> {
  const all = (await app.get(path, Accessible.children)) ?? [];
  return all.flatMap((child) => ((child[0] === app.name || child[0] === '') && pathOf(child)) || []);
}

/** A Firefox node's children, with the runs of its own text. */
async function readHypertext(app: App, path: string, facts: Facts, count: number | undefined): Promise<Child[]> {
  const { role, attributes } = facts;
  const plain = count === 0 && (FIELDS.has(role) || (facts.name !== '' && NAMED_BY_CHILD.has(role)));
  const [paths, text = ''] = await Promise.all([
    count === 0 ? [] : childPaths(app, path),
    plain || WITHOUT_RUNS.has(role) ? '' : app.get(path, Text.whole),
  ]);
  const option = has(facts.states, STATE.selectable);
  if (text && NAMED_TWICE.has(role) && !option && attributes['explicit-name'] !== 'true') facts.name = '';
  return withRuns(app, path, facts, text, paths);
}

function hasUsefulChildren(app: App, facts: Facts, parent: Item | undefined, count: number | undefined): boolean {
  if (count === 0 || makesCellsOnDemand(app, facts)) return false;
  if (app.toolkit.textInLeaves) return !(count === 1 && facts.name && NAMED_BY_CHILD.has(facts.role));
  // A GTK tree view has no role between two models, and may have thousands of rows by the next call.
  const unbounded = facts.role === ROLE.unknown || (count ?? Infinity) > MAX_MANAGED_CHILDREN;
  if (unbounded && has(facts.states, STATE.managesDescendants)) return false;
  return !app.toolkit.closedMenusListed || !isSubmenuEntry(facts, parent) || has(facts.states, STATE.selected);
}

/** ATK has one node for an entry and the menu that it opens. The entry is selected while that is open. */
export function isSubmenuEntry(facts: Facts, parent: Item | undefined): boolean {
  const authored = facts.attributes['xml-roles'];
  if (authored) return facts.role === ROLE.menu && authored.startsWith('menuitem');
  return facts.role === ROLE.menu && (parent?.facts.role === ROLE.menuBar || parent?.facts.role === ROLE.menu);
}

/** A page's separator that takes the focus is one that moves. */
export const isSplitter = ({ role, states }: Facts, { showsPages }: Toolkit): boolean =>
  showsPages && role === ROLE.separator && has(states, STATE.focusable);

function readByRole(
  app: App,
  path: string,
  facts: Facts,
  parent: Item | undefined,
  children: number | undefined,
): Promise<unknown>[] {
  const { role, name, states } = facts;
  const { toolkit } = app;
  const reads: Promise<unknown>[] = [];
  const typedCombo = role === ROLE.comboBox && has(states, STATE.editable);
  // Chromium's text is in its leaves. A sheet's cell is named by its address, and a GTK 4 label by its class.
  const nameIsText =
    toolkit.textInParent ||
    (toolkit.textInLeaves ? name || children : name && !toolkit.classAsName && !isSheet(parent));
  if (FIELDS.has(role) || typedCombo || (PROSE.has(role) && !nameIsText)) reads.push(readText(app, path, facts));
  if (toolkit.hostsOffice && (role === ROLE.paragraph || role === ROLE.heading) && has(states, STATE.focused))
    reads.push(app.get(path, Text.caret).then((caret) => (facts.lacksCaret = caret === -1)));
  if (RANGES.has(role) || isSplitter(facts, toolkit)) reads.push(readRange(app, path, facts));
  if (GRIDS.has(role) && (role !== ROLE.list || !toolkit.showsPages)) reads.push(readSize(app, path, facts));
  if (role === ROLE.comboBox && !typedCombo) reads.push(readChoice(app, path, facts));
  if (toolkit.showsPages && role === ROLE.pushButton && has(states, STATE.expandable))
    reads.push(app.get(path, Text.whole).then((text) => (facts.choice = text)));
  if (role === ROLE.documentWeb) {
    const address = Document.attribute(toolkit.urlIsDocUrl ? 'DocURL' : 'URI');
    reads.push(app.get(path, address).then((url) => (facts.url = url || undefined)));
  }
  const mayFloat = role === ROLE.panel && parent !== undefined && parent.parent === undefined;
  if (toolkit.labelsByRelation && (mayFloat || role === ROLE.comboBox || (!name && LABELLED.has(role)))) {
    reads.push(readRelations(app, path, facts));
  }
  if (toolkit.toggleCells && role === ROLE.tableCell && !name) {
    reads.push(app.get(path, FIRST_ACTION).then((action) => action === 'toggle' && (facts.reacts = action)));
  }
  if (toolkit.clickAmongActions && (role === ROLE.section || role === ROLE.image))
    reads.push(readWebActions(app, path, facts));
  if (toolkit.clickIsFirstAction && (role === ROLE.section || role === ROLE.image || role === ROLE.static))
    reads.push(app.get(path, FIRST_ACTION).then((action) => action === 'click' && (facts.reacts = action)));
  return reads;
}

/** A terminal's end, and the start of anything else. LibreOffice gives nothing for a range past the end. */
async function readText(app: App, path: string, facts: Facts): Promise<void> {
  const short = facts.role !== ROLE.terminal && !(FIELDS.has(facts.role) && has(facts.states, STATE.multiLine));
  if (short && !app.toolkit.noOpenEnd) {
    const text = await app.get(path, Text.whole);
    if (text === undefined || text.length <= TREE_TEXT_LIMIT) return void (facts.text = text && unpadded(app, text));
  }
  let length = await app.get(path, Text.length);
  if (!length) return void (facts.text = length === 0 ? '' : undefined);
  if (facts.role === ROLE.terminal) {
    const screen = (await app.get(path, Text.slice(0, length)))?.trimEnd() ?? '';
    facts.text = screen.slice(-TREE_TEXT_LIMIT).toWellFormed();
    length = screen.length;
  } else {
    const text = await app.get(path, Text.slice(0, Math.min(length, TREE_TEXT_LIMIT)));
    facts.text = text && unpadded(app, text);
  }
  if (length > TREE_TEXT_LIMIT) facts.textLength = length;
}

export const unpadded = (app: App, text: string): string => (app.toolkit.padsPairs ? withoutPadding(text) : text);

async function readRange(app: App, path: string, facts: Facts): Promise<void> {
  const [current, min = 0, max = 0] = await app.ask(path, [Value.current, Value.minimum, Value.maximum]);
  if (current !== undefined) facts.range = { min, max, current };
}

async function readSize(app: App, path: string, facts: Facts): Promise<void> {
  const [rows, columns] = await app.ask(path, [Table.rows, Table.columns]);
  if (rows !== undefined && columns !== undefined) facts.table = { rows, columns };
}

/** Chromium keeps the selection in the combo box's list. Qt has none, and gives the choice as the name. */
async function readChoice(app: App, path: string, facts: Facts): Promise<void> {
  if (app.toolkit.choiceIsName) return void (facts.choice = facts.name);
  if (app.toolkit.closedSelectInert && facts.attributes.tag === 'select')
    return void (facts.choice = await chosenWithin(app, path));
  const list = app.toolkit.choiceInList ? pathOf(await app.get(path, Accessible.childAt(0))) : path;
  const option = list && pathOf(await app.get(list, Selection.first));
  facts.choice = option ? await app.get(option, Accessible.name) : undefined;
  if (facts.choice === undefined && app.toolkit.showsPages) await readText(app, path, facts);
}

/** Firefox tells a select's choice only by the states of its options, which may lie in groups. */
async function chosenWithin(app: App, path: string): Promise<string | undefined> {
  const paths = await childPaths(app, path);
  const states = await Promise.all(paths.map((each) => app.get(each, Accessible.states)));
  const chosen = paths.find((_, at) => states[at] && has(states[at], STATE.selected));
  if (chosen) return app.get(chosen, Accessible.name);
  const groups = paths.filter((_, at) => states[at] && !has(states[at], STATE.selectable));
  return (await Promise.all(groups.map((group) => chosenWithin(app, group)))).find((name) => name !== undefined);
}

async function readRelations(app: App, path: string, facts: Facts): Promise<void> {
  const relations = new Map(await app.get(path, Accessible.relations));
  facts.labelledBy = pathOf(relations.get(RELATION.labelledBy)?.[0]);
  facts.floats = relations.has(RELATION.popupFor);
}

async function readWebActions(app: App, path: string, facts: Facts): Promise<void> {
  const [count = 0, action] = await app.ask(path, [Action.count, FIRST_ACTION]);
  if (action === 'click') facts.reacts = action;
  facts.scrolls = count > PLAIN_ACTION_COUNT;
}
