import type { Role } from '../../contract/accessibility.js';
import { CONTROL } from '../api/uia.tables.js';
import { isExcelCell } from './excel.js';
import type { Properties } from './properties.js';

// prettier-ignore
const ROLE_OF_CONTROL: Record<number, Role> = {
  [CONTROL.Button]: 'button', [CONTROL.SplitButton]: 'button', [CONTROL.CheckBox]: 'checkbox',
  [CONTROL.RadioButton]: 'radio', [CONTROL.ComboBox]: 'combobox', [CONTROL.Edit]: 'edit', [CONTROL.Hyperlink]: 'link',
  [CONTROL.Image]: 'image', [CONTROL.List]: 'list', [CONTROL.ListItem]: 'listitem', [CONTROL.Menu]: 'menu',
  [CONTROL.MenuBar]: 'menubar', [CONTROL.MenuItem]: 'menuitem', [CONTROL.ProgressBar]: 'progressbar',
  [CONTROL.ScrollBar]: 'scrollbar', [CONTROL.Slider]: 'slider', [CONTROL.Spinner]: 'spinbutton',
  [CONTROL.StatusBar]: 'statusbar', [CONTROL.Tab]: 'tablist', [CONTROL.TabItem]: 'tab', [CONTROL.Text]: 'text',
  [CONTROL.ToolBar]: 'toolbar', [CONTROL.AppBar]: 'toolbar', [CONTROL.ToolTip]: 'tooltip', [CONTROL.Tree]: 'tree',
  [CONTROL.TreeItem]: 'treeitem', [CONTROL.DataGrid]: 'table', [CONTROL.Table]: 'table', [CONTROL.DataItem]: 'row',
  [CONTROL.HeaderItem]: 'header', [CONTROL.Document]: 'document', [CONTROL.Window]: 'window',
  [CONTROL.Separator]: 'separator',
};

/** What control types cannot say, web pages say in ARIA. */
// prettier-ignore
const ROLE_OF_ARIA = new Map<string, Role>([
  ['heading', 'heading'], ['switch', 'switch'], ['alert', 'alert'], ['dialog', 'dialog'], ['alertdialog', 'dialog'],
  ['row', 'row'], ['cell', 'cell'], ['gridcell', 'cell'], ['columnheader', 'header'], ['rowheader', 'header'],
  ['menuitemcheckbox', 'menuitem'], ['menuitemradio', 'menuitem'],
]);

/** Windows Terminal's text area has a class; the console host's has only this id. */
const TERMINAL_CLASS = 'TermControl';
const CONSOLE_ID = 'Text Area';
const SWITCH_CLASS = 'ToggleSwitch';
/** It lists itself as its own child, under ever new ids. */
const OFFICE_SCROLL_BAR_CLASS = 'NUIScrollbar';
const WEB_FRAMEWORKS = new Set(['Chrome', 'Gecko']);

export const isWeb = (properties: Properties): boolean => WEB_FRAMEWORKS.has(properties.text('FrameworkId') ?? '');

/** A page's picture of at least this size may be a canvas. */
const CANVAS_SIZE = { width: 150, height: 75 };

export const saysMultiline = (properties: Properties): boolean =>
  /(^|;)multiline=true/.test(properties.text('AriaProperties') ?? '');

/** What a browser gives no control type of its own. */
function webRole(properties: Properties, role: Role | undefined): Role | undefined {
  const focusable = properties.flag('IsKeyboardFocusable');
  // A plain contenteditable keeps the role of its element.
  if (['text', 'group'].includes(role ?? 'group') && focusable && saysMultiline(properties)) return 'edit';
  if (role !== 'image') return undefined;
  // A canvas is reported as an image. Most have no name, and most images do.
  const { width, height } = properties.bounds();
  const isLarge = width >= CANVAS_SIZE.width && height >= CANVAS_SIZE.height;
  return isLarge && (focusable || !properties.text('Name')) ? 'canvas' : undefined;
}

export function roleOf(properties: Properties): Role {
  const className = properties.text('ClassName');
  const role =
    ROLE_OF_ARIA.get(properties.text('AriaRole') ?? '') ?? ROLE_OF_CONTROL[properties.number('ControlType') ?? 0];
  const inPage = isWeb(properties) && webRole(properties, role);
  if (inPage) return inPage;
  if (className === TERMINAL_CLASS) return 'terminal';
  if (className === OFFICE_SCROLL_BAR_CLASS) return 'scrollbar';
  if (isExcelCell(properties)) return 'cell';
  if (role === 'button' && className === SWITCH_CLASS) return 'switch';
  if (role === 'document' && !isWeb(properties)) {
    if (properties.text('AutomationId') === CONSOLE_ID) return 'terminal';
    // Notepad's text is a document that can be written.
    if (properties.flag('ValueIsReadOnly') === false) return 'edit';
  }
  if (role === 'window' && properties.flag('WindowIsModal')) return 'dialog';
  // A data item is a row, or in a sheet a cell.
  if ((role ?? 'row') === 'row' && properties.number('GridItemColumn') !== undefined && !isWeb(properties))
    return 'cell';
  return role ?? (properties.flag('IsScrollPatternAvailable') ? 'scrollarea' : 'group');
}
