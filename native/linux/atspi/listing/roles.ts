import type { Role } from '../../../contract/accessibility.js';
import { isEmpty, overlaps } from '../../../contract/geometry.js';
import { isSplitter, isSubmenuEntry } from '../cache/facts.js';
import { isSheet, isUnreadFrame, type Item, subtree } from '../cache/item.js';
import { has, ROLE, STATE } from '../bus/protocol.js';
import { assemblyOf, isDrawnOption } from './assembled.js';
import type { Toolkit } from '../toolkits.js';

const ROLE_NAMES: Partial<Record<Role, (keyof typeof ROLE)[]>> = {
  window: ['frame', 'window'],
  dialog: ['dialog', 'fileChooser', 'colorChooser', 'fontChooser'],
  alert: ['alert', 'notification', 'infoBar'],
  scrollarea: ['scrollPane', 'viewport'],
  document: ['documentWeb', 'documentFrame', 'documentText', 'documentPresentation', 'documentEmail'],
  toolbar: ['toolBar'],
  statusbar: ['statusBar'],
  tooltip: ['toolTip'],
  button: ['pushButton', 'toggleButton', 'pushButtonMenu'],
  checkbox: ['checkBox'],
  radio: ['radioButton'],
  switch: ['switch'],
  link: ['link'],
  edit: ['text', 'entry', 'passwordText', 'editBar'],
  spinbutton: ['spinButton'],
  combobox: ['comboBox'],
  slider: ['slider', 'dial'],
  text: ['label', 'static', 'acceleratorLabel', 'caption', 'paragraph'],
  heading: ['heading'],
  image: ['image', 'imageMap', 'animation', 'chart'],
  icon: ['icon'],
  canvas: ['canvas', 'drawingArea'],
  terminal: ['terminal'],
  progressbar: ['progressBar', 'levelBar'],
  scrollbar: ['scrollBar'],
  separator: ['separator'],
  menubar: ['menuBar'],
  menu: ['menu', 'popupMenu'],
  menuitem: ['menuItem', 'checkMenuItem', 'radioMenuItem', 'tearoffMenuItem'],
  tablist: ['pageTabList'],
  tab: ['pageTab'],
  list: ['list', 'listBox'],
  listitem: ['listItem'],
  tree: ['tree', 'treeTable'],
  treeitem: ['treeItem'],
  table: ['table'],
  row: ['tableRow'],
  cell: ['tableCell'],
  header: ['columnHeader', 'rowHeader', 'tableColumnHeader', 'tableRowHeader'],
};

const BY_NUMBER = new Map(
  Object.entries(ROLE_NAMES).flatMap(([role, names]) => names.map((name) => [ROLE[name], role as Role] as const)),
);

/** The contract's word for an item, which can depend on where it sits. */
export function roleOf(item: Item, toolkit: Toolkit): Role {
  const { facts, parent } = item;
  const role = BY_NUMBER.get(facts.role) ?? 'group';
  if (toolkit.entryIsMenu && isSubmenuEntry(facts, parent)) return 'menuitem';
  if (toolkit.noScrollPanes && facts.role === ROLE.scrollPane) return 'group';
  if (toolkit.noScrollPanes && role === 'group' && cutsOff(item)) return 'scrollarea';
  if (isSplitter(facts, toolkit)) return 'slider';
  if (toolkit.showsPages) return isUnreadFrame(item) ? 'document' : webRole(item, role);
  if (assemblyOf(item, toolkit)) return 'combobox';
  if (isDrawnOption(item, toolkit)) return 'menuitem';
  if (toolkit.classAsName && facts.name === 'GtkDrawingArea') return 'canvas';
  if (toolkit.classAsName && facts.name === 'GtkSwitch') return 'switch';
  // LibreOffice's input line, and a cell being edited.
  if (facts.role === ROLE.paragraph && has(facts.states, STATE.editable)) return 'edit';
  // Qt calls every framed widget a frame.
  if (role === 'window' && parent) return 'group';
  if (role === 'table' && facts.table?.columns === 1) return 'list';
  if (role === 'cell' && parent && !isSheet(parent)) {
    if (facts.reacts === 'toggle') return 'checkbox';
    if (has(facts.states, STATE.expandable)) return 'treeitem';
    if (parent.facts.table?.columns === 1) return parent.facts.role === ROLE.table ? 'listitem' : 'treeitem';
  }
  return role;
}

/** Firefox does not say what scrolls. Such an element takes the focus, and what lies outside its box does not show. */
function cutsOff(item: Item): boolean {
  const { states, extents } = item.facts;
  if (!extents || !has(states, STATE.focusable) || !has(states, STATE.showing) || has(states, STATE.editable))
    return false;
  const outside = subtree(item).filter(
    ({ run, facts }) => !run && facts.extents && !isEmpty(facts.extents) && !overlaps(facts.extents, extents),
  );
  const framed = item.facts.role === ROLE.internalFrame;
  // A list that makes only the rows in view holds them in a box as tall as all of them.
  const overflows =
    outside.length > 0 || item.children.some(({ facts }) => (facts.extents?.height ?? 0) > 2 * extents.height);
  return !framed && overflows && outside.every(({ facts }) => !has(facts.states, STATE.showing));
}

function webRole({ facts, parent, children }: Item, role: Role): Role {
  const { attributes, states } = facts;
  if (attributes.tag === 'canvas') return 'canvas';
  if (attributes['xml-roles'] === 'switch') return 'switch';
  const editorRoot = has(states, STATE.editable) && !(parent && has(parent.facts.states, STATE.editable));
  const isSegmented = facts.role === ROLE.dateEditor || attributes['text-input-type'] === 'time';
  if (editorRoot && !isSegmented && (role === 'group' || role === 'text')) return 'edit';
  if (role === 'group' && facts.scrolls) return 'scrollarea';
  // A paragraph or a label only holds the runs of text, and any controls between them.
  if ((role === 'text' && children.length > 0) || (role === 'window' && parent)) return 'group';
  return role;
}
