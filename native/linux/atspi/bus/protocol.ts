// The AT-SPI calls that Deskhand makes, and the numbers in their answers.
import { type Call, method } from './wire.js';

export const ROOT_PATH = '/org/a11y/atspi/accessible/root';
const NULL_PATH = '/org/a11y/atspi/null';
const PROPERTIES = 'org.freedesktop.DBus.Properties';

/** A bus name and an object path. */
export type Reference = [string, string];
export type StateSet = [number, number];
export type Extents = [number, number, number, number];

export const pathOf = (reference: Reference | undefined): string | undefined =>
  reference?.[1] === NULL_PATH ? undefined : reference?.[1];

export const COORDINATES = { screen: 0, window: 1 };
export const RELATION = { labelledBy: 2, flowsTo: 10, flowsFrom: 11, popupFor: 15 };
export const SCROLL_ANYWHERE = 6;
/** Stands for a child in its parent's text. */
export const EMBEDDED_OBJECT = '\ufffc';

// prettier-ignore
export const STATE = {
  active: 1, busy: 3, checked: 4, defunct: 6, editable: 7, enabled: 8, expandable: 9, expanded: 10, focusable: 11,
  focused: 12, modal: 16, multiLine: 17, pressed: 20, selectable: 22, selected: 23, sensitive: 24, showing: 25,
  vertical: 29, visible: 30, managesDescendants: 31, indeterminate: 32, required: 33, invalidEntry: 36,
  isDefault: 39, checkable: 41, readOnly: 43,
};

export const has = (states: StateSet, state: number): boolean => ((states[state >> 5]! >>> (state & 31)) & 1) === 1;

// prettier-ignore
export const ROLE = {
  acceleratorLabel: 1, alert: 2, animation: 3, canvas: 6, checkBox: 7, checkMenuItem: 8, colorChooser: 9,
  columnHeader: 10, comboBox: 11, dateEditor: 12, dial: 15, dialog: 16, drawingArea: 18, fileChooser: 19, filler: 20, fontChooser: 22,
  frame: 23, icon: 26, image: 27, internalFrame: 28, label: 29, list: 31, listItem: 32, menu: 33, menuBar: 34, menuItem: 35, pageTab: 37,
  pageTabList: 38, panel: 39, passwordText: 40, popupMenu: 41, progressBar: 42, pushButton: 43, radioButton: 44,
  radioMenuItem: 45, rootPane: 46, rowHeader: 47, scrollBar: 48, scrollPane: 49, separator: 50, slider: 51,
  spinButton: 52, statusBar: 54, table: 55, tableCell: 56, tableColumnHeader: 57, tableRowHeader: 58,
  tearoffMenuItem: 59, terminal: 60, text: 61, toggleButton: 62, toolBar: 63, toolTip: 64, tree: 65, treeTable: 66,
  unknown: 67, viewport: 68, window: 69, paragraph: 73, editBar: 77, entry: 79, chart: 80, caption: 81, documentFrame: 82,
  heading: 83, section: 85, link: 88, tableRow: 90, treeItem: 91, documentSpreadsheet: 92, documentPresentation: 93,
  documentText: 94, documentWeb: 95, documentEmail: 96, listBox: 98, imageMap: 100, notification: 101, infoBar: 102,
  levelBar: 103, static: 116, subscript: 119, superscript: 120, deletion: 125, insertion: 126, mark: 127,
  pushButtonMenu: 129, switch: 130,
};

const call: typeof method = (owner, member, signature) => method(`org.a11y.atspi.${owner}`, member, signature);

const get = method<never, [string, string]>(PROPERTIES, 'Get', 'ss');
const getAll = method<never, [string]>(PROPERTIES, 'GetAll', 's');
export const setProperty = method<[], [string, string, [string, unknown]]>(PROPERTIES, 'Set', 'ssv');
const property = <T>(owner: string, name: string): Call<T> => get(`org.a11y.atspi.${owner}`, name);

export interface Properties {
  Name?: string;
  Description?: string;
  ChildCount?: number;
  AccessibleId?: string;
  Attributes?: Record<string, string>;
}

export const Accessible = {
  properties: getAll('org.a11y.atspi.Accessible') as Call<Properties>,
  name: property<string>('Accessible', 'Name'),
  description: property<string>('Accessible', 'Description'),
  id: property<string>('Accessible', 'AccessibleId'),
  parent: property<Reference>('Accessible', 'Parent'),
  role: call<number>('Accessible', 'GetRole')(),
  states: call<StateSet>('Accessible', 'GetState')(),
  children: call<Reference[]>('Accessible', 'GetChildren')(),
  childAt: call<Reference, [number]>('Accessible', 'GetChildAtIndex', 'i'),
  index: call<number>('Accessible', 'GetIndexInParent')(),
  attributes: call<Record<string, string>>('Accessible', 'GetAttributes')(),
  relations: call<[number, Reference[]][]>('Accessible', 'GetRelationSet')(),
};

export const Application = {
  toolkit: property<string>('Application', 'ToolkitName'),
  version: property<string>('Application', 'Version'),
  address: call<string>('Application', 'GetApplicationBusAddress')(),
};

export const Component = {
  extents: call<Extents, [number]>('Component', 'GetExtents', 'u'),
  at: call<Reference, [number, number, number]>('Component', 'GetAccessibleAtPoint', 'iiu'),
  contains: call<boolean, [number, number, number]>('Component', 'Contains', 'iiu'),
  focus: call<boolean>('Component', 'GrabFocus')(),
  scrollTo: call<boolean, [number]>('Component', 'ScrollTo', 'u'),
  scrollToPoint: call<boolean, [number, number, number]>('Component', 'ScrollToPoint', 'uii'),
};

export const Action = {
  count: property<number>('Action', 'NActions'),
  name: call<string, [number]>('Action', 'GetName', 'i'),
  run: call<boolean, [number]>('Action', 'DoAction', 'i'),
};

const getText = call<string, [number, number]>('Text', 'GetText', 'ii');
export const Text = {
  length: property<number>('Text', 'CharacterCount'),
  slice: getText,
  whole: getText(0, -1),
  selections: call<number>('Text', 'GetNSelections')(),
  selection: call<[number, number], [number]>('Text', 'GetSelection', 'i'),
  caret: property<number>('Text', 'CaretOffset'),
  setCaret: call<boolean, [number]>('Text', 'SetCaretOffset', 'i'),
  addSelection: call<boolean, [number, number]>('Text', 'AddSelection', 'ii'),
  setSelection: call<boolean, [number, number, number]>('Text', 'SetSelection', 'iii'),
  removeSelection: call<boolean, [number]>('Text', 'RemoveSelection', 'i'),
  extents: call<Extents, [number, number, number]>('Text', 'GetRangeExtents', 'iiu'),
  characterExtents: call<Extents, [number, number]>('Text', 'GetCharacterExtents', 'iu'),
  scrollTo: call<boolean, [number, number, number]>('Text', 'ScrollSubstringTo', 'iiu'),
  replace: call<boolean, [string]>('EditableText', 'SetTextContents', 's'),
};

export const Value = {
  current: property<number>('Value', 'CurrentValue'),
  minimum: property<number>('Value', 'MinimumValue'),
  maximum: property<number>('Value', 'MaximumValue'),
  set: (value: number): Call<[]> => setProperty('org.a11y.atspi.Value', 'CurrentValue', ['d', value]),
};

export const Selection = {
  first: call<Reference, [number]>('Selection', 'GetSelectedChild', 'i')(0),
  select: call<boolean, [number]>('Selection', 'SelectChild', 'i'),
  clear: call<boolean>('Selection', 'ClearSelection')(),
};

export const Table = {
  rows: property<number>('Table', 'NRows'),
  columns: property<number>('Table', 'NColumns'),
  cell: call<Reference, [number, number]>('Table', 'GetAccessibleAt', 'ii'),
  header: call<Reference, [number]>('Table', 'GetColumnHeader', 'i'),
  rowOf: call<number, [number]>('Table', 'GetRowAtIndex', 'i'),
  columnOf: call<number, [number]>('Table', 'GetColumnAtIndex', 'i'),
};

// All of a document's attributes are never asked for: Chromium aborts if the title among them holds half an emoji.
export const Document = {
  attribute: call<string, [string]>('Document', 'GetAttributeValue', 's'),
};
